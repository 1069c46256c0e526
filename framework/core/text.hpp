#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/lists.hpp"
#include "core/numbers.hpp"

namespace entrosim {

/// The number that the whole text spells, if it does.
template <class Number>
std::optional<Number> plain_number(std::string_view text) {
  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The shortest text that reads back as the same double.
std::string number_text(double value);

/// "[1, 2.5]". A long list is cut short and ends in a digest, so that it still identifies itself.
std::string list_text(std::span<const double> values);

/// "1,000,000".
std::string grouped_text(std::int64_t value);
std::string grouped_text(double value);

/// "1 cell", "9 cells".
std::string counted(double count, std::string_view noun);
std::string counted(std::integral auto count, std::string_view noun) {
  return counted(as_real(count), noun);
}

/// "40 ms", "3.2 s", "12 min", "1.5 h".
std::string duration_text(double seconds);

/// "48 MB", "1.2 GB".
std::string bytes_text(double bytes);

/// "0-3,7", as Slurm reads it and people do.
std::string index_ranges(const std::vector<std::int64_t>& ascending);

std::string join(std::span<const std::string> words, std::string_view separator);

/// The first `most` words joined by commas, then how many more there are.
std::string join_some(std::span<const std::string> words, std::size_t most);

std::vector<std::string> split(std::string_view text, std::string_view separator);

/// One word for a POSIX shell, whatever it holds.
std::string shell_word(const std::string& text);

std::string shell_line(const std::vector<std::string>& words);

/// "did you mean 'x'?" if a valid word is close to `typed`; otherwise the valid words.
std::string suggestion(std::string_view typed, std::span<const std::string> valid);

/// XXH3. Keys and random streams rest on it, so it must never change.
std::uint64_t digest(std::string_view bytes);

}  // namespace entrosim
