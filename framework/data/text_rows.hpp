#pragma once

#include "data/table_layout.hpp"
#include "data/text_stream.hpp"

namespace entrosim {

/// A row of the table's width, and the line on which it starts.
using DataRowVisitor = std::function<void(std::int64_t line, std::span<const Field> fields)>;

/// Visits the rows of data from the stream's window to its end, and leaves the last window in
/// place. Throws InputError for a ragged row or an unclosed quote.
void for_each_data_row(TextStream& stream, const TableLayout& layout, const Location& file,
                       const DataRowVisitor& visit);

}  // namespace entrosim
