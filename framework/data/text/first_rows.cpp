#include "data/text/first_rows.hpp"

#include <algorithm>
#include <map>

#include "data/missing_values.hpp"
#include "data/written_number.hpp"

namespace entrosim {

std::size_t TextRow::filled() const {
  const auto last = std::find_if_not(fields.rbegin(), fields.rend(), std::mem_fn(&Field::empty));
  return static_cast<std::size_t>(fields.rend() - last);
}

bool TextRow::has_number() const {
  return std::ranges::any_of(fields, is_written_number, &Field::text);
}

bool TextRow::starts_with_hash() const {
  return fields[0].text.starts_with('#') && !is_usual_token(fields[0].text);
}

std::vector<TextRow> first_rows(std::string_view text, Dialect dialect) {
  constexpr std::size_t most = 1000;  // comments aside
  std::vector<TextRow> rows;
  std::size_t plain = 0;
  const RowVisitor keep = [&](std::int64_t line, std::span<const Field> fields) {
    rows.push_back({line, {fields.begin(), fields.end()}});
    return rows.back().starts_with_hash() || ++plain < most;
  };
  const Lines left = for_each_row({text}, dialect, keep);
  // A quote that is left open must not hide the layout, or reading the data could not report it.
  if (plain < most) for_each_row(left, {dialect.delimiter, false}, keep);
  return rows;
}

std::vector<Field> fields_in_column(std::span<const TextRow> rows, std::size_t column) {
  std::vector<Field> fields;
  for (const TextRow& row : rows) {
    if (column < row.fields.size()) fields.push_back(row.fields[column]);
  }
  return fields;
}

UsualWidth UsualWidth::of(std::span<const TextRow> rows) {
  // Where every row starts with #, they are colours or tags rather than comments.
  const bool has_comments = !std::ranges::all_of(rows, &TextRow::starts_with_hash);
  std::map<std::size_t, double> counts;
  std::size_t usual = 0;
  double total = 0;
  for (const TextRow& row : rows) {
    if (has_comments && row.starts_with_hash()) continue;
    ++total;
    const double count = ++counts[row.fields.size()];
    if (count >= counts[usual]) usual = row.fields.size();  // the later rows win a draw
  }
  return {usual, rows.empty() ? 0 : counts[usual] / total};
}

}  // namespace entrosim
