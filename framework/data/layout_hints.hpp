#pragma once

#include <optional>

namespace entrosim {

/// Stand for the delimiter of fields between runs of blanks, and of one field to a line.
inline constexpr char any_blanks = ' ';
inline constexpr char one_field = '\n';

/// What the user has said of a text file; the rest is taken from its first rows.
struct LayoutHints {
  std::optional<char> delimiter;
  std::optional<char> decimal;
  std::optional<bool> header;
};

}  // namespace entrosim
