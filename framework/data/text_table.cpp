#include "data/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "data/census.hpp"
#include "data/column_choice.hpp"
#include "data/column_names.hpp"
#include "data/column_reader.hpp"
#include "data/summaries.hpp"
#include "data/text_rows.hpp"

namespace entrosim {
namespace {

/// A vector that grows holds its old values and room for twice as many.
constexpr double bytes_per_value = 3 * sizeof(double);
constexpr double bytes_per_column = 600;
constexpr std::size_t values_between_reports = 1 << 18;

class TextTable {
 public:
  TextTable(const DataRequest& request, const Location& file)
      : request_(request),
        stream_(request.path, file),
        layout_(find_layout(stream_.lines(), request, file)),
        context_{file,
                 MissingValues(request.missing),
                 {request.hints.decimal, layout_.dialect.delimiter, file}} {}

  DataTable read() {
    if (layout_.dialect.delimiter == after_count) {
      table_.reading.emplace_back("counts as uniq -c prints them");
    } else {
      table_.reading.emplace_back(layout_.names.empty() ? "no header" : "a header");
    }
    if (layout_.title_lines > 0)
      table_.reading.push_back(counted(layout_.title_lines, "line") +
                               " above the table passed over");
    refuse_summary_column(layout_, request_, context_.file);

    request_.transpose ? read_rows_as_columns() : read_columns();
    context_.decimal.require_settled();
    refuse_summary_row(last_row_, table_, layout_.width, request_, context_.file);

    if (context_.decimal.is_comma()) table_.reading.emplace_back("decimal commas");
    std::ranges::move(context_.missing.phrases(), std::back_inserter(table_.reading));
    return std::move(table_);
  }

 private:
  /// Whether the header says that a column of a table of counts holds symbols, be they numbers.
  bool is_headed_as_symbols(std::size_t c) const {
    const std::vector<std::string>& names = layout_.names;
    if (layout_.dialect.delimiter == after_count) return c == 1;
    if (c + 1 >= names.size()) return false;
    return c < layout_.row_names || (c == 0 && is_identifier_name(names[0])) ||
           (request_.columns.empty() && is_count_name(names.back()) && !is_count_name(names[c]));
  }

  Role usual_role() const {
    if (request_.as_counts) return Role::counts_or_symbols;
    return request_.as_labels ? Role::labels : Role::numbers_or_labels;
  }

  Role role_of(std::size_t c) const {
    if (!request_.as_counts) return usual_role();
    if (is_headed_as_symbols(c)) return Role::symbols;
    return c == 0 && layout_.width > 1 ? Role::symbols_or_counts : usual_role();
  }

  void read_columns() {
    const std::vector<std::string> names = names_or_numbers(layout_.names, layout_.width);
    const std::size_t left_out =
        request_.as_counts || !request_.columns.empty() ? 0 : layout_.row_names;
    const ColumnChoice choice(request_, names, left_out, context_.file);
    if (left_out > 0) table_.reading.emplace_back("the row names left out");
    require_room(choice.columns.size());

    std::vector<std::pair<std::size_t, ColumnReader>> readers;
    const auto open = [&](std::size_t c, Role role) {
      readers.emplace_back(
          c, ColumnReader(names[c], role, fields_in_column(layout_.first_rows, c), context_));
    };
    readers.reserve(choice.columns.size() + 1);
    for (const std::size_t c : choice.columns) open(c, role_of(c));
    if (choice.groups) open(*choice.groups, Role::labels);
    layout_.first_rows.clear();  // the window is about to move

    std::size_t rows = 0;
    for_each_data_row(stream_, layout_, context_.file,
                      [&](std::int64_t line, std::span<const Field> fields) {
                        for (auto& [c, reader] : readers) reader.add(fields[c], line);
                        note_row(line, fields);
                        report(++rows, readers.size(), readers.size());
                      });

    if (choice.groups) table_.groups = readers.back().second.finish();
    for (auto& [c, reader] : std::span(readers).first(choice.columns.size())) {
      Column column = reader.finish();
      const bool is_unnamed = layout_.names.empty() || layout_.names[c].empty();
      const bool is_margin = is_unnamed && request_.columns.empty() && is_all_missing(column);
      if (!is_margin) table_.columns.push_back(std::move(column));
    }
    if (table_.columns.empty())
      throw InputError(context_.file,
                       "every value is missing; give a table with a row for each point");
  }

  static bool is_all_missing(const Column& column) {
    return std::ranges::all_of(column.values, [](double x) { return std::isnan(x); });
  }

  /// The text is held whole, since columns can be chosen only once every row's name is known.
  void read_rows_as_columns() {
    layout_.first_rows.clear();  // the window is about to move
    stream_.extend_to_end();
    std::vector<Field> first_column;
    for_each_data_row(
        stream_, layout_, context_.file, [&](std::int64_t line, std::span<const Field> fields) {
          first_column.push_back(fields[std::max<std::size_t>(layout_.row_names, 1) - 1]);
          note_row(line, fields);
        });
    const std::size_t skipped =
        are_row_names(first_column) ? std::max<std::size_t>(layout_.row_names, 1) : 0;
    std::vector<std::string> names = names_or_numbers(
        skipped > 0 ? mapped(first_column, &Field::label) : std::vector<std::string>{},
        first_column.size());
    const bool keeps_header = request_.as_counts && !layout_.names.empty();
    if (keeps_header) names.insert(names.begin(), "symbol");

    const ColumnChoice choice(request_, names, 0, context_.file);
    require_room(choice.columns.size());
    std::vector<Column*> places(names.size());
    table_.columns.resize(choice.columns.size());
    for (std::size_t i = 0; i < choice.columns.size(); ++i)
      places[choice.columns[i]] = &table_.columns[i];

    std::size_t c = 0;
    const auto add_column = [&](std::int64_t line, std::span<const Field> fields, Role role) {
      const auto read_as = [&](Role own) {
        ColumnReader reader(names[c], own, fields.subspan(skipped), context_);
        for (const Field& field : fields.subspan(skipped)) reader.add(field, line);
        report(c + 1, fields.size(), choice.columns.size());
        return reader.finish();
      };
      if (places[c]) *places[c] = read_as(role);
      if (c == choice.groups) table_.groups = read_as(Role::labels);
      ++c;
    };
    if (keeps_header)
      add_column(0, mapped(layout_.names, [](const std::string& name) { return Field{name}; }),
                 Role::symbols);
    for_each_data_row(stream_, layout_, context_.file,
                      [&](std::int64_t line, std::span<const Field> fields) {
                        add_column(line, fields, usual_role());
                      });
  }

  bool are_row_names(std::span<const Field> first_column) const {
    if (layout_.width == 1) return false;
    if (layout_.row_names > 0 || (!layout_.names.empty() && is_identifier_name(layout_.names[0])))
      return true;
    const Census census = Census::of(first_column, context_.missing);
    return census.words > (request_.as_counts ? 0 : census.numbers);
  }

  void note_row(std::int64_t line, std::span<const Field> fields) {
    const bool label_is_second =
        fields.size() > 1 && (fields[0].empty() || layout_.dialect.delimiter == after_count);
    last_row_.line = line;
    last_row_.label = fields[label_is_second ? 1 : 0].text;
  }

  /// Counts more values as read. Now and then it checks the memory, and tells of the progress.
  void report(std::size_t rows, std::size_t more_values, std::size_t columns) {
    values_ += more_values;
    if (values_ % values_between_reports >= more_values) return;
    require_room(columns);
    if (request_.on_progress) request_.on_progress(rows);
  }

  void require_room(std::size_t columns) const {
    require_memory(bytes_per_value * as_real(values_) + bytes_per_column * as_real(columns) +
                       context_.label_bytes + as_real(stream_.lines().size()),
                   context_.file, "use fewer rows, or choose fewer columns with --columns");
  }

  const DataRequest& request_;
  TextStream stream_;
  TableLayout layout_;
  FileContext context_;
  DataTable table_;
  LastRow last_row_;
  std::size_t values_ = 0;
};

}  // namespace

DataTable read_text_table(const DataRequest& request, const Location& file) {
  return TextTable(request, file).read();
}

}  // namespace entrosim
