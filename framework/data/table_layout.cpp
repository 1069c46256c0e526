#include "data/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "data/delimited.hpp"
#include "data/written_number.hpp"

namespace entrosim {
namespace {

struct Row {
  int line;
  std::vector<std::string> fields;

  /// The fields up to the last that has anything in it.
  std::size_t filled() const {
    return static_cast<std::size_t>(
        std::find_if_not(fields.rbegin(), fields.rend(), std::mem_fn(&std::string::empty)).base() -
        fields.begin());
  }
  bool has_number() const { return std::ranges::any_of(fields, is_written_number); }
  bool is_comment() const { return fields[0].starts_with('#') && !is_missing(fields[0], false); }
};

std::vector<Row> first_rows(std::string_view text, char delimiter) {
  std::vector<Row> rows;
  try {
    for_each_row(text, delimiter, [&](int line, std::span<const std::string> fields) {
      rows.push_back({line, {fields.begin(), fields.end()}});
      return rows.size() < 1000;
    });
  } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch): reading the data reports it, if
                                 // this is the delimiter
  }
  return rows;
}

/// The most frequent number of fields, and the share of rows that have it.
std::pair<std::size_t, double> usual_width(std::span<const Row> rows) {
  std::map<std::size_t, double> counts;
  double total = 0;
  for (const Row& row : rows) {
    if (!row.is_comment())
      counts[row.fields.size()] += 1 + 1e-9 * ++total;  // the later rows win a draw
  }
  if (counts.empty()) return {0, 0};
  const auto [width, count] =
      *std::ranges::max_element(counts, {}, &std::pair<const std::size_t, double>::second);
  return {width, count / total};
}

/// Lines such as 39,1 are two whole numbers, or one with a decimal comma.
bool commas_are_decimal(std::string_view text, const LayoutHints& hints, const Location& file) {
  std::vector<Row> lines = first_rows(text, one_field);
  const auto data = std::ranges::find_if(lines, &Row::has_number);
  if (data - lines.begin() > std::max<std::ptrdiff_t>(2, lines.end() - data))
    return false;  // a stray short row
  const bool named = data != lines.begin() && contains((data - 1)->fields[0], ',');
  bool evident = hints.decimal == ',';
  for (const Row& row : std::span(data, lines.end())) {
    const std::string& field = row.fields[0];
    if (!written_number(field, ',') && !is_missing(field, true)) return false;
    const std::size_t comma = field.find(',');
    evident = evident || comma == std::string::npos ||
              (field.size() > comma + 2 && field[comma + 1] == '0');
  }
  if (data == lines.end() || hints.decimal == '.' || (named && !evident)) return false;
  if (evident) return true;
  if (data == lines.begin() && hints.columns_chosen) return false;
  throw InputError({file.source, data->line, 1},
                   fmt::format("'{}' is either two columns or a number with a decimal comma; say "
                               "which with --delimiter , or --decimal comma",
                               data->fields[0]));
}

char find_delimiter(std::string_view text, const LayoutHints& hints, const Location& file) {
  for (const char delimiter : {'\t', ';', '|', ',', any_blanks}) {
    if (!contains(text.substr(0, 1 << 20), delimiter)) continue;
    if (delimiter == ',' && commas_are_decimal(text, hints, file)) return one_field;
    const std::vector<Row> rows = first_rows(text, delimiter);
    const auto [width, share] = usual_width(rows);
    if (width < 2 || share < 0.5) continue;
    // Blanks also occur within a column of words, and in 1,5 2,5 the commas are decimal.
    if (delimiter == any_blanks && (std::ranges::none_of(rows, &Row::has_number) ||
                                    is_written_number(join(rows.back().fields, " ")))) {
      if (rows.back().has_number())
        throw InputError({file.source, rows.back().line, 1},
                         "blanks either part columns or group digits; say which with --delimiter "
                         "space or --delimiter none");
      continue;
    }
    if (delimiter == ',' && rows.back().fields.size() > 1 && contains(rows.back().fields[1], ' ') &&
        std::ranges::all_of(first_rows(text, any_blanks).back().fields, is_written_number)) {
      continue;
    }
    return delimiter;
  }
  return one_field;
}

bool is_header(std::span<const Row> rows, const Location& file) {
  const Row& first = rows[0];
  const std::span<const Row> rest = rows.subspan(1);
  bool any_numbers = false;
  bool repeats = false;
  for (std::size_t c = 0; c < first.fields.size(); ++c) {
    const auto count = [&](const auto& test) {
      return std::ranges::count_if(
          rest, [&](const Row& row) { return c < row.fields.size() && test(row.fields[c]); });
    };
    const bool numbers =
        2 * count(is_written_number) >
        std::ssize(rest) - count([](const std::string& f) { return is_missing(f, true); });
    if (numbers && !is_written_number(first.fields[c]) && !is_missing(first.fields[c], true))
      return true;
    any_numbers = any_numbers || numbers;
    repeats =
        repeats || count([&](const std::string& field) { return field == first.fields[c]; }) > 0;
  }
  if (!any_numbers) return !repeats && !first.has_number();
  // pandas numbers its columns 0, 1, …, and years head many tables.
  bool numbered = first.fields.size() > 1 && rest.size() > 5;
  for (std::size_t c = 1; numbered && c < first.fields.size(); ++c) {
    const auto before = written_number(first.fields[c - 1], '.');
    numbered = first.fields[c - 1].empty() ||
               (before &&
                first.fields[c] ==
                    std::to_string(static_cast<std::int64_t>(std::clamp(*before, -1e9, 1e9)) + 1));
  }
  if (numbered)
    throw InputError(
        {file.source, first.line, 1},
        "this row is either data or numbered columns; say which with --header or --no-header");
  return false;
}

}  // namespace

TableLayout find_layout(std::string_view text, const LayoutHints& hints, const Location& file) {
  TableLayout layout{
      hints.delimiter ? *hints.delimiter : find_delimiter(text, hints, file), 0, 0, 0, {}};
  const std::vector<Row> all = first_rows(text, layout.delimiter);
  const std::size_t usual = usual_width(all).first;
  if (usual == 0)
    throw InputError(file, "there are no data in it; give a table with a row for each point");
  for (const Row& row : all) {
    if (row.fields.size() == usual) layout.width = std::max(layout.width, row.filled());
  }

  // Above the table there may be comments and a title, which a spreadsheet pads with empty fields.
  std::span<const Row> rows = all;
  const auto numeric = [](const Row& row) { return is_written_number(row.fields[0]); };
  const auto is_title = [&](const Row& row, const Row& next) {
    if (row.is_comment())
      return row.fields.size() != usual || next.is_comment() || !next.has_number() || usual == 1;
    if (layout.width == 1)
      return !row.has_number() && !is_missing(row.fields[0], true) && !next.has_number() &&
             !is_missing(next.fields[0], true) &&
             2 * std::ranges::count_if(all, numeric) > std::ssize(all);
    if (row.filled() > layout.width || row.fields.size() < layout.width) return !numeric(row);
    return row.filled() < layout.width && !numeric(row) && !(row.has_number() && next.has_number());
  };
  for (; rows.size() > 1 && is_title(rows[0], rows[1]); rows = rows.subspan(1))
    ++layout.title_lines;

  if (hints.header ? *hints.header : is_header(rows, file)) {
    layout.names = rows[0].fields;
    layout.names.resize(layout.width);
    if (layout.names[0].starts_with('#'))
      layout.names[0].erase(0, layout.names[0].find_first_not_of("# "));
    rows = rows.subspan(1);
  } else if (layout.title_lines > 0 && !hints.header) {
    const Row& above = all[static_cast<std::size_t>(layout.title_lines) - 1];
    if (above.fields[0] == "#" &&
        above.fields.size() == layout.width + 1) {  // as numpy.savetxt writes
      layout.names.assign(above.fields.begin() + 1, above.fields.end());
      --layout.title_lines;
    } else if (!above.is_comment() && above.filled() + 1 == layout.width &&
               (layout.width > 2 ||
                (rows.size() > 1 && rows[0].fields[0] == "1" && rows[1].fields[0] == "2"))) {
      throw InputError({file.source, above.line, 1},
                       "this header has one name too few, as when rows have names; add a name for "
                       "the first column, or give --no-header and --columns by number");
    }
  }
  if (rows.empty())
    throw InputError(file, "there is a header but no data; add a row for each point");
  layout.first_line = rows[0].line;
  return layout;
}

}  // namespace entrosim
