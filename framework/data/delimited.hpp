#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "data/table_layout.hpp"

namespace entrosim {

/// A row's fields, and the line on which it starts. Returns whether to go on.
using RowVisitor = std::function<bool(int line, std::span<const std::string> fields)>;

/// Visits each row that has anything in it. Fields are unquoted and trimmed. Throws ValueError for
/// a quote that is never closed.
void for_each_row(std::string_view text, char delimiter, const RowVisitor& visit);

}  // namespace entrosim
