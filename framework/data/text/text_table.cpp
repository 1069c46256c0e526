#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/column_choice.hpp"
#include "data/column_names.hpp"
#include "data/text/census.hpp"
#include "data/text/text_file.hpp"

namespace entrosim {
namespace {

/// Whether the header says that a column of a table of counts holds symbols, be they numbers.
bool is_headed_as_symbols(std::size_t c, const TextLayout& layout, const DataRequest& request) {
  const std::vector<std::string>& names = layout.names;
  if (layout.dialect.delimiter == after_count) return c == 1;
  if (c + 1 >= names.size()) return false;
  return c < layout.row_names || (c == 0 && is_identifier_name(names[0])) ||
         (request.columns.empty() && is_count_name(names.back()) && !is_count_name(names[c]));
}

Role role_of(std::size_t c, const TextLayout& layout, const DataRequest& request) {
  if (request.as_counts && is_headed_as_symbols(c, layout, request)) return Role::symbols;
  if (request.as_counts && c == 0 && layout.width > 1) return Role::symbols_or_counts;
  return usual_role(request);
}

bool is_all_missing(const Column& column) {
  return std::ranges::all_of(column.values, [](double x) { return std::isnan(x); });
}

DataTable read_columns(TextFile& text, const DataRequest& request) {
  const TextLayout& layout = text.layout();
  const std::vector<std::string> names = names_or_numbers(layout.names, layout.width);
  const std::size_t left_out = request.as_counts || !request.columns.empty() ? 0 : layout.row_names;
  const ColumnChoice choice(request, names, left_out, text.context().file);
  text.expect_columns(choice.columns.size());

  std::vector<std::pair<std::size_t, ColumnReader>> readers;
  const auto open = [&](std::size_t c, Role role) {
    const std::vector<Field> first = fields_in_column(layout.first_rows, c);
    readers.emplace_back(c, ColumnReader(names[c], role, first, text.context()));
  };
  for (const std::size_t c : choice.columns)
    open(c, choice.is_labelled[c] ? Role::labels : role_of(c, layout, request));
  if (choice.groups) open(*choice.groups, Role::labels);
  // This spares the copies of growing lists. A bad guess must not take much room.
  constexpr std::size_t most_expected = 1 << 23;
  for (auto& [c, reader] : readers)
    reader.expect(std::min(text.likely_rows(), most_expected / readers.size()));
  text.for_each_data_row([&](std::int64_t line, std::span<const Field> fields) {
    for (auto& [c, reader] : readers) reader.add(fields[c], line);
    text.count_values(readers.size());
  });

  DataTable table;
  if (left_out > 0) table.reading.emplace_back("the row names left out");
  if (choice.groups) table.groups = readers.back().second.finish();
  for (auto& [c, reader] : std::span(readers).first(choice.columns.size())) {
    Column column = reader.finish();
    const bool is_unnamed = layout.names.empty() || layout.names[c].empty();
    const bool is_margin = is_unnamed && request.columns.empty() &&
                           table.columns.size() >= request.leading.size() && is_all_missing(column);
    if (!is_margin) table.columns.push_back(std::move(column));
  }
  if (table.columns.empty())
    throw InputError(text.context().file,
                     "every value is missing; give a table with a row for each point");
  return table;
}

/// "All" is how pandas names the margins of a table of counts.
bool names_a_summary(std::string_view name, const DataRequest& request) {
  return is_total_name(name) || is_statistic_name(name) || (request.as_counts && name == "All");
}

/// The totals in the margins of a table would pass for data.
void refuse_summary_row(const LastRow& last, const DataTable& table, std::size_t width,
                        const DataRequest& request, const Location& file) {
  if (width == 1 || !names_a_summary(last.label, request)) return;
  if (is_statistic_name(last.label) && last.statistics > 1) return;  // a category, as ratings have
  // A list of words and their counts may well end with "total" or "mean".
  const bool may_be_a_word = request.as_counts && width == 2 && last.label[0] >= 'a';
  if (may_be_a_word && std::ranges::none_of(table.columns, ends_with_its_sum)) return;
  throw InputError(on_line(file, last.line),
                   fmt::format("the last row, '{}', looks like a summary of the others; remove it, "
                               "or move it up if it is data",
                               last.label));
}

/// A last column of counts does no harm unless it is used.
void refuse_summary_column(const TextLayout& layout, const DataRequest& request,
                           const Location& file) {
  if (!request.as_counts || layout.width < 3 || layout.names.empty() ||
      !names_a_summary(layout.names.back(), request))
    return;
  if (!request.transpose && !request.columns.empty()) return;
  const auto holds_counts = [&](std::size_t c) {
    return Census::of(fields_in_column(layout.first_rows, c), MissingValues(request.missing))
        .mostly_numbers();
  };
  if (!holds_counts(layout.width - 2)) return;
  throw InputError(
      file, fmt::format("the last column, '{}', looks like a summary of the others; remove it{}",
                        layout.names.back(),
                        request.transpose ? "" : ", or choose the columns with --columns"));
}

std::vector<std::string> layout_phrases(const TextLayout& layout) {
  if (layout.dialect.delimiter == after_count) return {"counts as uniq -c prints them"};
  std::vector<std::string> phrases{layout.names.empty() ? "no header" : "a header"};
  if (layout.title_lines > 0)
    phrases.push_back(counted(layout.title_lines, "line") + " above the table passed over");
  return phrases;
}

}  // namespace

DataTable read_text_table(const DataRequest& request, const Location& file) {
  TextFile text(request, file);
  refuse_summary_column(text.layout(), request, file);
  DataTable table =
      request.transpose ? read_rows_as_columns(text, request) : read_columns(text, request);
  text.context().decimal.require_settled();
  refuse_summary_row(text.last_row(), table, text.layout().width, request, file);

  std::ranges::copy(layout_phrases(text.layout()),
                    std::inserter(table.reading, table.reading.begin()));
  if (text.context().decimal.is_comma()) table.reading.emplace_back("decimal commas");
  std::ranges::copy(text.context().missing.phrases(), std::back_inserter(table.reading));
  std::ranges::copy(text.context().remarks, std::back_inserter(table.reading));
  return table;
}

}  // namespace entrosim
