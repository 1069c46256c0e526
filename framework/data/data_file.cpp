#include "data/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <unordered_map>

#include "core/input.hpp"
#include "core/limits.hpp"
#include "core/machine.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "data/delimited.hpp"
#include "data/written_number.hpp"
#include "storage/hdf5.hpp"

namespace entrosim {
namespace {

std::vector<std::size_t> chosen_columns(const DataRequest& request,
                                        std::span<const std::string> names, std::size_t width,
                                        const Location& file) {
  std::vector<std::size_t> chosen;
  for (const std::string& wanted : request.columns) {
    std::size_t index = index_in(names, wanted);
    if (std::ranges::count(names, wanted) > 1)
      throw InputError(file, fmt::format("two columns are named '{}'; choose by number", wanted));
    if (index == names.size()) {
      index = plain_number<std::size_t>(wanted).value_or(0) - 1;
      if (index >= width) {
        throw InputError(
            file, fmt::format("there is no column '{}'; {}", wanted,
                              names.empty() ? fmt::format("give a number from 1 to {}", width)
                                            : suggestion(wanted, names)));
      }
    }
    if (contains(chosen, index))
      throw InputError(file, fmt::format("the column '{}' is chosen twice; leave one out", wanted));
    chosen.push_back(index);
  }
  if (request.columns.empty() && width > 1 && std::ranges::any_of(names, &std::string::empty)) {
    throw InputError(
        file,
        "a column has no name, and may only number the rows; choose the columns with --columns");
  }
  while (request.columns.empty() && chosen.size() < width) chosen.push_back(chosen.size());
  if (std::ssize(chosen) > limit::dimension) {
    throw InputError(file,
                     fmt::format("there are {} columns; use at most {}, with a row for each point",
                                 chosen.size(), limit::dimension));
  }
  return chosen;
}

/// Drops the rows that have a NaN.
void keep_complete_rows(DataTable& table) {
  auto out = table.values.begin();
  for (auto row = out; row != table.values.end(); row += std::ssize(table.names)) {
    const auto end = row + std::ssize(table.names);
    if (std::any_of(row, end, [](double x) { return std::isnan(x); })) {
      ++table.skipped;
    } else {
      out = std::move(row, end, out);
    }
  }
  table.values.erase(out, table.values.end());
}

/// The text of the chosen columns, row after row, in one buffer.
class Fields {
 public:
  Fields(std::string_view text, const TableLayout& layout, std::span<const std::size_t> chosen,
         const Location& file)
      : file_(file), width_(chosen.size()) {
    std::string label;
    for_each_row(text, layout.delimiter, [&](int line, std::span<const std::string> fields) {
      if (line < layout.first_line || (fields[0].starts_with('#') && fields.size() != layout.width))
        return true;
      if (fields.size() < layout.width ||
          !std::ranges::all_of(fields.subspan(layout.width), &std::string::empty)) {
        throw InputError({file.source, line, 1},
                         fmt::format("this row has {}, and the table {}; mend or remove it, and "
                                     "write NA for a missing value",
                                     counted(std::ssize(fields), "field"), layout.width));
      }
      lines_.push_back(line);
      label = fields[0];
      for (const std::size_t column : chosen) ends_.push_back((text_ += fields[column]).size());
      return true;
    });
    const auto summarises = [&](const char* word) {
      return boost::iequals(label, word) || boost::iequals(label, word + std::string(":"));
    };
    if (layout.width > 1 &&
        std::ranges::any_of(std::array{"total", "totals", "grand total", "sum", "mean", "average"},
                            summarises)) {
      throw InputError(
          where(size() - 1),
          fmt::format("the last row, '{}', looks like a summary of the others; remove it", label));
    }
  }

  std::size_t size() const { return ends_.size(); }
  std::string_view operator[](std::size_t i) const {
    const std::size_t begin = i == 0 ? 0 : ends_[i - 1];
    return std::string_view(text_).substr(begin, ends_[i] - begin);
  }
  Location where(std::size_t i) const { return {file_.source, lines_[i / width_], 1}; }

 private:
  Location file_;
  std::size_t width_;
  std::string text_;
  std::vector<std::size_t> ends_;
  std::vector<int> lines_;
};

/// Any field that reads in only one way settles it. Failing that, 1.234 is taken at face value
/// except between semicolons, and 1,234 never is.
char find_decimal(const Fields& fields, const std::vector<bool>& categorical, char delimiter) {
  std::optional<std::size_t> doubtful;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (categorical[i % categorical.size()] || is_missing(fields[i], true)) continue;
    const auto with_point = written_number(fields[i], '.');
    const auto with_comma = written_number(fields[i], ',');
    if (with_point.has_value() != with_comma.has_value()) return with_point ? '.' : ',';
    if (!doubtful && with_point != with_comma &&
        (delimiter == ';' || fields[i].find(',') != std::string_view::npos))
      doubtful = i;
  }
  if (!doubtful) return '.';
  throw InputError(fields.where(*doubtful),
                   fmt::format("in '{}' the mark is either decimal or groups thousands; say which "
                               "is decimal with --decimal point or --decimal comma",
                               fields[*doubtful]));
}

DataTable read_text(std::string text, const DataRequest& request, const Location& file) {
  if (text.starts_with("PK\3\4") || text.starts_with("\x1f\x8b"))
    throw InputError(file, "this is a workbook or an archive; save or unpack it as CSV");
  if (text.find('\0') != std::string::npos)
    throw InputError(file, "this is not UTF-8 text; save it as CSV in UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  if (text.ends_with('\x1a')) text.pop_back();
  LayoutHints hints = request.hints;
  hints.columns_chosen = request.columns.size() > 1;
  const TableLayout layout = find_layout(text, hints, file);
  const std::vector<std::size_t> chosen = chosen_columns(request, layout.names, layout.width, file);
  const Fields fields(std::string(std::move(text)), layout, chosen, file);

  DataTable table;
  const std::size_t width = chosen.size();
  for (std::size_t c = 0; c < width; ++c) {
    table.names.push_back(layout.names.empty() ? std::to_string(chosen[c] + 1)
                                               : layout.names[chosen[c]]);
    std::int64_t balance = 0;  // numbers less words, among the first
    for (std::size_t i = c; i < std::min(fields.size(), 10'000 * width); i += width) {
      balance += is_missing(fields[i], true) ? 0 : is_written_number(fields[i]) ? 1 : -1;
    }
    table.categorical.push_back(balance < 0);
  }
  const char decimal =
      hints.decimal ? *hints.decimal : find_decimal(fields, table.categorical, layout.delimiter);
  std::unordered_map<std::string_view, double> categories;
  table.values.reserve(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view field = fields[i];
    if (is_missing(field, !table.categorical[i % width])) {
      table.values.push_back(missing);
    } else if (table.categorical[i % width]) {
      table.values.push_back(
          categories.try_emplace(field, as_real(categories.size())).first->second);
    } else if (const auto number = written_number(field, decimal);
               number && std::isfinite(*number)) {
      table.values.push_back(*number);
    } else {
      throw InputError(
          fields.where(i),
          fmt::format("'{}' in the column '{}' is not a finite number with a decimal {}, as the "
                      "others are; mend it, or write NA",
                      field, table.names[i % width], decimal == '.' ? "point" : "comma"));
    }
  }
  table.reading = layout.names.empty() ? "no header" : "a header";
  if (layout.title_lines > 0)
    table.reading += ", " + counted(layout.title_lines, "line") + " above it passed over";
  if (decimal == ',') table.reading += ", decimal commas";
  return table;
}

DataTable read_dataset(const DataRequest& request, const Location& file) {
  const hdf5::Object root = hdf5::Object::open_file(request.path);
  const std::vector<std::string> all = root.datasets();
  const std::string wanted = request.dataset.substr(request.dataset.starts_with('/') ? 1 : 0);
  if (wanted.empty() ? all.size() != 1 : !contains(all, wanted)) {
    throw InputError(
        file, wanted.empty()
                  ? fmt::format("it has {}; choose one with --dataset: {}",
                                counted(std::ssize(all), "dataset"), join_some(all, 20))
                  : fmt::format("there is no dataset '{}'; {}", wanted, suggestion(wanted, all)));
  }
  const hdf5::Object dataset = root.child(wanted.empty() ? all[0] : wanted);
  const hdf5::Shape shape = dataset.shape();
  const bool numeric =
      dataset.kind() == hdf5::Object::Kind::integer || dataset.kind() == hdf5::Object::Kind::real;
  if (!numeric || shape.empty() || shape.size() > 2 || shape.back() == 0) {
    throw InputError(
        file, "the dataset is not a list or table of numbers; give one with a row for each point");
  }
  const std::size_t width = shape.size() == 2 ? shape[1] : 1;
  const std::vector<std::size_t> chosen = chosen_columns(request, {}, width, file);
  require_memory(16 * as_real(shape[0]) * as_real(width), file, "use a smaller dataset");
  const std::vector<double> values = dataset.read<double>();
  if (std::ranges::any_of(values, [](double x) { return std::isinf(x); }))
    throw InputError(file, "the dataset holds an infinity; remove it, or write NaN");

  DataTable table{{}, std::vector<bool>(chosen.size()), {}, 0, "an HDF5 dataset"};
  for (const std::size_t column : chosen) table.names.push_back(std::to_string(column + 1));
  for (std::size_t row = 0; row < shape[0]; ++row) {
    for (const std::size_t column : chosen) table.values.push_back(values[row * width + column]);
  }
  return table;
}

}  // namespace

DataTable DataTable::of(std::span<const double> coordinates, std::size_t dimension) {
  if (coordinates.empty() || dimension == 0 || coordinates.size() % dimension != 0) {
    throw InputError(
        fmt::format("{} do not make points of dimension {}; give whole points, one after another",
                    counted(coordinates.size(), "number"), dimension));
  }
  if (!std::ranges::all_of(coordinates, [](double x) { return std::isfinite(x); }))
    throw InputError("the data hold a NaN or an infinity; remove those points");
  DataTable table{
      {}, std::vector<bool>(dimension), {coordinates.begin(), coordinates.end()}, 0, ""};
  while (table.names.size() < dimension) table.names.push_back(std::to_string(table.names.size()));
  return table;
}

DataTable read_data(const DataRequest& request) {
  const bool piped = request.path == "-";
  const Location file = Location::in(piped ? "standard input" : request.path);
  DataTable table;
  try {
    const bool is_hdf5 =
        std::filesystem::is_regular_file(request.path) && read_bytes(request.path, 4) == "\x89HDF";
    table = is_hdf5 ? read_dataset(request, file)
                    : read_text(read_bytes(piped ? "/dev/stdin" : request.path), request, file);
  } catch (const hdf5::Error& error) {
    throw InputError(file, fmt::format("{}; restore the file from a copy", error.what()));
  } catch (const ValueError& error) {
    throw InputError(file, error.what());
  }
  keep_complete_rows(table);
  if (table.values.empty())
    throw InputError(file,
                     "no row has a value in every chosen column; choose others with --columns");
  return table;
}

}  // namespace entrosim
