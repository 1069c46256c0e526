#include "data/text_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/interruption.hpp"
#include "core/text.hpp"

namespace entrosim {

void for_each_data_row(TextStream& stream, const TableLayout& layout, const Location& file,
                       const DataRowVisitor& visit) {
  const RowVisitor visit_if_data = [&](std::int64_t line, std::span<const Field> fields) {
    check_interruption();
    if (line < layout.first_line) return true;
    if (fields.size() >= layout.width &&
        std::ranges::all_of(fields.subspan(layout.width), &Field::empty)) {
      visit(line, fields.first(layout.width));
    } else if (!fields[0].text.starts_with('#')) {
      throw InputError(on_line(file, line),
                       fmt::format("this row has {}, and the table {}; mend or remove it, and "
                                   "write NA for a missing value",
                                   counted(fields.size(), "field"), layout.width));
    }
    return true;
  };
  Lines left = for_each_row({stream.lines()}, layout.dialect, visit_if_data);
  while (!stream.reaches_end()) {
    stream.advance(stream.lines().size() - left.text.size());
    left = for_each_row({stream.lines(), left.number}, layout.dialect, visit_if_data);
  }
  if (!left.text.empty())
    throw InputError(on_line(file, left.number),
                     "a quote in this row is never closed; close or remove it");
}

}  // namespace entrosim
