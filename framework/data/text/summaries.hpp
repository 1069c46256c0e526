#pragma once

#include "data/text/table_layout.hpp"

/// The totals in the margins of a table, which would pass for data.
namespace entrosim {

/// The latest row of a file, as its rows go by.
struct LastRow {
  std::int64_t line = 0;
  std::string label;
  std::int64_t statistics = 0;  // how many rows so far had a label such as "Average"

  void move_to(std::int64_t next_line, std::string_view next_label);
};

/// Throws InputError if the last row of a file, of `width` fields, sums up the others.
void refuse_summary_row(const LastRow& last, const DataTable& table, std::size_t width,
                        const DataRequest& request, const Location& file);

/// Throws InputError if a last column of counts sums up the others, and would be used.
void refuse_summary_column(const TableLayout& layout, const DataRequest& request,
                           const Location& file);

}  // namespace entrosim
