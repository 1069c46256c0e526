#include "data/table_layout.hpp"

#include <algorithm>

#include "core/lists.hpp"
#include "data/census.hpp"
#include "data/column_names.hpp"
#include "data/find_dialect.hpp"
#include "data/find_header.hpp"

namespace entrosim {
namespace {

/// Above the table there may be comments and a title, which a spreadsheet pads with empty fields.
std::size_t count_title_lines(std::span<const TextRow> rows, std::size_t usual, std::size_t width,
                              const DataRequest& request) {
  const MissingValues tokens(request.missing);
  const auto is_words = [&](const TextRow& row) {
    return Census::of(row.fields, tokens).words > 0;
  };
  const bool of_numbers = Census::of(fields_in_column(rows, 0), tokens).mostly_numbers();
  const auto is_comment = [&](const TextRow& row, const TextRow& next) {
    if (row.fields.size() != usual || (usual == 1 && of_numbers)) return true;
    if (usual == 1) return contains(row.fields[0].text, ' ');  // not a tag or a colour
    if (request.as_counts && row.has_number()) return false;
    return !next.has_number() || next.starts_with_hash();  // or else it is the header
  };
  const auto is_title = [&](const TextRow& row, const TextRow& next) {
    if (row.starts_with_hash()) return is_comment(row, next);
    if (width == 1)
      return of_numbers && is_words(row) && is_words(next) &&
             !(request.as_labels && !contains(row.fields[0].text, ' '));
    const bool starts_with_word = !is_written_number(row.fields[0].text);
    if (row.filled() > width) return starts_with_word;
    if (row.fields.size() < width) return starts_with_word || row.fields[0].quoted;
    const bool lacks_last_field = next.has_number() && (row.has_number() || row.filled() > 1);
    return row.filled() < width && starts_with_word && !lacks_last_field;
  };
  std::size_t count = 0;
  while (count + 1 < rows.size() && is_title(rows[count], rows[count + 1])) ++count;
  return count;
}

std::vector<std::string> names_in(const TextRow& header, std::size_t width) {
  std::vector<std::string> names = mapped(header.fields, &Field::label);
  names.resize(width);
  if (names[0].starts_with('#')) names[0].erase(0, names[0].find_first_not_of("# "));
  return names;
}

/// The names in the last line above the data, if it is a header that has not their width.
std::vector<std::string> names_above(const TextRow& above, std::span<const TextRow> rows,
                                     std::size_t width, const DataRequest& request,
                                     const Location& file) {
  std::vector<std::string> names = mapped(above.fields, &Field::label);
  if (heads_named_rows(above, rows, request, file) && names.size() + 1 == width) {
    names.insert(names.begin(), "");
    return names;
  }
  const bool as_numpy_writes = names[0] == "#" && names.size() == width + 1;
  if (as_numpy_writes && request.hints.header != false && rows[0].has_number() &&
      (request.hints.header || !starts_with_header(rows, request, file)))
    return {names.begin() + 1, names.end()};
  return {};
}

}  // namespace

TableLayout find_layout(std::string_view text, const DataRequest& request, const Location& file) {
  TableLayout layout{find_dialect(text, request, file)};
  std::vector<TextRow> all = first_rows(text, layout.dialect);
  if (all.empty())
    throw InputError(file, "there are no data in it; give a table with a row for each point");
  std::span<TextRow> rows = all;

  if (layout.dialect.delimiter == after_count) {
    layout.width = 2;
    layout.names = {"count", "symbol"};
  } else {
    const std::size_t usual = UsualWidth::of(rows).fields;
    layout.width = 1;
    for (const TextRow& row : rows) {
      if (row.fields.size() == usual) layout.width = std::max(layout.width, row.filled());
    }
    layout.title_lines = count_title_lines(rows, usual, layout.width, request);
    rows = rows.subspan(layout.title_lines);
    if (layout.title_lines > 0)
      layout.names = names_above(all[layout.title_lines - 1], rows, layout.width, request, file);
    if (!layout.names.empty()) {
      --layout.title_lines;
    } else if (starts_with_header(rows, request, file)) {
      layout.names = names_in(rows[0], layout.width);
      rows = rows.subspan(1);
    }
  }
  if (rows.empty())
    throw InputError(file, "there is a header but no data; add a row for each point");

  while (layout.row_names + 1 < layout.names.size() &&
         is_index_name(layout.names[layout.row_names]))
    ++layout.row_names;
  layout.first_line = rows[0].line;
  layout.first_rows = {std::move_iterator(rows.begin()), std::move_iterator(rows.end())};
  return layout;
}

}  // namespace entrosim
