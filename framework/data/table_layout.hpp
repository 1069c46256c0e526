#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace entrosim {

/// Stand for the delimiter of fields between runs of blanks, and of one field to a line.
inline constexpr char any_blanks = ' ';
inline constexpr char one_field = '\n';

/// What the user has said of a text file; the rest is taken from its first rows.
struct LayoutHints {
  std::optional<char> delimiter;
  std::optional<char> decimal;
  std::optional<bool> header;
  bool columns_chosen = false;
};

struct TableLayout {
  char delimiter;
  std::size_t width = 0;
  int first_line = 0;  // of the data, below any title and header
  int title_lines = 0;
  std::vector<std::string> names;  // empty without a header
};

/// Throws InputError where the file could be read in two ways.
TableLayout find_layout(std::string_view text, const LayoutHints& hints, const Location& file);

}  // namespace entrosim
