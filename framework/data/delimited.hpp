#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace entrosim {

/// A row's fields, and the line on which it starts. Returns whether to go on.
using RowVisitor = std::function<bool(int line, std::span<const std::string> fields)>;

/// Stand for the delimiter of fields between runs of blanks, and of one field to a line.
inline constexpr char any_blanks = ' ';
inline constexpr char one_field = '\n';

/// Visits each row that has anything in it. Fields are unquoted and trimmed. Throws ValueError for
/// a quote that is never closed.
void for_each_row(std::string_view text, char delimiter, const RowVisitor& visit);

}  // namespace entrosim
