#include "inference/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "data/column_names.hpp"

namespace entrosim {
namespace {

using Kind = DataSample::Kind;

bool could_be_counts(const Column& column) {
  return column.has_labels() ||
         std::ranges::none_of(column.values, [](double x) { return x < 0 || x > std::floor(x); });
}

void require_one_kind(const DataTable& table, const OptionNames& names) {
  const auto text = std::ranges::find_if(table.columns, &Column::has_labels);
  if (text == table.columns.end() || std::ranges::all_of(table.columns, &Column::has_labels))
    return;
  if (std::ranges::all_of(table.columns, could_be_counts)) {
    throw InputError(
        fmt::format("the column '{}' is text and others are whole numbers; give {} if they say how "
                    "often each symbol was seen, or else choose columns of one kind with {}",
                    text->name, names.flag("counts"), names.option("columns")));
  }
  throw InputError(fmt::format(
      "the column '{}' is text and others are numbers; choose columns of one kind with {}, give {} "
      "for an estimate in each of its groups, or {} for one from each column",
      text->name, names.option("columns"), names.option("by"), names.flag("each")));
}

void refuse_total(const DataTable& table) {
  for (const Column& column : table.columns) {
    if (!column.has_labels() || std::isnan(column.values.back())) continue;
    const std::string& last = column.labels[static_cast<std::size_t>(column.values.back())];
    if (!(is_total_name(last) || last == "All") ||
        std::ranges::none_of(table.columns, ends_with_its_sum))
      continue;
    throw InputError(fmt::format("the last row, '{}', is the sum of the others; remove it", last));
  }
}

/// Takes the labels out of a table of counts. Returns the number of each row's symbol, which is its
/// labels together; a row with no label is a symbol of its own.
std::vector<double> take_symbols(DataTable& table) {
  std::map<std::vector<double>, double> known;
  std::vector<double> symbols;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    std::vector<double> labels;
    for (const Column& column : table.columns) {
      if (column.has_labels())
        labels.push_back(std::isnan(column.values[row]) ? -1 : column.values[row]);
    }
    const bool named = std::ranges::any_of(labels, [](double label) { return label >= 0; });
    symbols.push_back(named ? known.try_emplace(labels, as_real(row)).first->second : as_real(row));
  }
  std::erase_if(table.columns, std::mem_fn(&Column::has_labels));
  return symbols;
}

/// From a column of counts and one of their symbols to a count for each symbol.
void add_up_symbols(DataSample& sample) {
  std::unordered_map<double, std::size_t> places;
  std::vector<double> totals;
  for (std::size_t row = 0; row < sample.rows(); ++row) {
    const double count = sample.columns[0][row];
    if (count < 0) {
      throw InputError(fmt::format(
          "the column '{}' holds {}, which is no count; mend it, or leave the column out",
          sample.names[0], count));
    }
    const auto [place, fresh] = places.try_emplace(sample.columns[1][row], totals.size());
    if (fresh) totals.push_back(0);
    totals[place->second] += count;
  }
  sample.merged = totals.size() < sample.rows();
  sample.columns = {std::move(totals)};
}

void keep_complete_rows(DataSample& sample) {
  const std::size_t rows = sample.rows();
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto lacks = [row](const std::vector<double>& column) { return std::isnan(column[row]); };
    if (std::ranges::any_of(sample.columns, lacks)) continue;
    for (std::vector<double>& column : sample.columns) column[kept] = column[row];
    ++kept;
  }
  for (std::vector<double>& column : sample.columns) column.resize(kept);
  sample.skipped = static_cast<std::int64_t>(rows - kept);
}

DataSample joint_sample(std::span<Column> columns, const EstimateOptions& options) {
  const Kind kind = options.counts                                ? Kind::counts
                    : options.discrete || columns[0].has_labels() ? Kind::labels
                                                                  : Kind::measurements;
  DataSample sample{kind, "", mapped(columns, &Column::name), {}, 0, 1};
  for (Column& column : columns) {
    sample.columns.push_back(std::move(column.values));
    sample.alphabet *= column.alphabet;
  }
  if (options.alphabet > 0) sample.alphabet = options.alphabet;
  return sample;
}

/// A sample for each label that some row has. Rows without one are a group too.
std::vector<DataSample> split_by(const Column& groups, DataSample whole) {
  const auto columns = std::exchange(whole.columns, decltype(whole.columns)(whole.columns.size()));
  std::vector<DataSample> parts(groups.labels.size() + 1, whole);
  for (std::size_t row = 0; row < groups.values.size(); ++row) {
    const double label = groups.values[row];
    DataSample& part = std::isnan(label) ? parts.back() : parts[static_cast<std::size_t>(label)];
    for (std::size_t c = 0; c < columns.size(); ++c) part.columns[c].push_back(columns[c][row]);
  }
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i].group = i < groups.labels.size() ? groups.labels[i] : "(missing)";
  std::erase_if(parts, [](const DataSample& part) { return part.rows() == 0; });
  return parts;
}

}  // namespace

std::vector<DataSample> samples_of(DataTable table, const EstimateOptions& options) {
  const OptionNames& names = options.names;
  if (options.counts && options.discrete) {
    throw InputError(fmt::format("numbers cannot be both counts and labels; leave out {} or {}",
                                 names.flag("counts"), names.flag("discrete")));
  }
  if (options.counts) refuse_total(table);
  const std::vector<double> symbols = options.counts ? take_symbols(table) : std::vector<double>{};
  if (table.columns.empty()) {
    throw InputError(fmt::format(
        "no column holds numbers, so none holds counts; leave out {} if each row is an observation",
        names.flag("counts")));
  }
  const bool apart = options.counts || options.each;
  if (!apart && !options.discrete) require_one_kind(table, names);
  const std::size_t width = apart ? 1 : table.columns.size();
  if (width > limit::dimension || (width > 1 && table.rows() == 1)) {
    throw InputError(fmt::format(
        "the data are {} of {} columns{}; give a row for each point, or {} if each column is one",
        table.rows() == 1 ? "one row" : counted(table.rows(), "row"), grouped_text(as_real(width)),
        width > limit::dimension ? fmt::format(", and a point has at most {}", limit::dimension)
                                 : "",
        names.flag("transpose")));
  }

  std::vector<DataSample> samples;
  for (std::size_t first = 0; first < table.columns.size(); first += width) {
    DataSample whole = joint_sample(std::span(table.columns).subspan(first, width), options);
    if (options.counts) whole.columns.push_back(symbols);
    if (!table.groups) {
      if (apart) whole.group = whole.names[0];
      samples.push_back(std::move(whole));
      continue;
    }
    for (DataSample& part : split_by(*table.groups, std::move(whole))) {
      if (width < table.columns.size()) part.group += ": " + part.names[0];
      samples.push_back(std::move(part));
    }
  }
  for (DataSample& sample : samples) {
    keep_complete_rows(sample);
    if (options.counts) add_up_symbols(sample);
  }
  return samples;
}

void interleave(const std::vector<std::vector<double>>& columns, std::span<double> points) {
  auto out = points.begin();
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    for (const std::vector<double>& column : columns) *out++ = column[row];
  }
}

}  // namespace entrosim
