#include "estimates.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "background.hpp"

namespace nb = nanobind;

namespace entrosim::python {
namespace {

/// Up to so many numbers, an estimate is not worth a thread.
constexpr std::size_t brief = 10'000;

using Floats = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
/// These three are the named tuples of tables.py and estimates.py.
using ColumnView = std::tuple<std::string, Floats, std::vector<std::string>, double>;
using TableView =
    std::tuple<std::vector<ColumnView>, std::optional<ColumnView>, std::vector<std::string>, bool>;
using Settings = std::tuple<std::string, bool, bool, bool, double, std::vector<double>,
                            std::int64_t, std::string>;

Column copy_of(const ColumnView& view) {
  const auto& [name, floats, labels, alphabet] = view;
  Column column{name, std::vector<double>(floats.size()), labels, alphabet};
  const auto values = floats.view();
  for (std::size_t i = 0; i < column.values.size(); ++i) column.values[i] = values(i);
  return column;
}

nb::tuple handed_over(Column&& column) {
  auto* const values = new std::vector<double>(std::move(column.values));
  const nb::capsule owner(
      values, [](void* own) noexcept { delete static_cast<std::vector<double>*>(own); });
  return nb::make_tuple(column.name,
                        nb::ndarray<nb::numpy, double>(values->data(), {values->size()}, owner),
                        column.labels, column.alphabet);
}

nb::tuple read(const std::string& path, const std::vector<std::string>& columns,
               const std::string& by, const std::optional<std::vector<std::string>>& missing,
               bool transpose, bool discrete, bool counts, const std::string& dataset,
               std::optional<char> delimiter, std::optional<char> decimal,
               std::optional<bool> header) {
  const DataRequest request{
      or_shipped(path), columns,   by,       dataset, {delimiter, decimal, header},
      missing,          transpose, discrete, counts};
  DataTable table = attended([request] { return read_data(request); });
  nb::list found;
  for (Column& column : table.columns) found.append(handed_over(std::move(column)));
  return nb::make_tuple(
      found, table.groups ? nb::object(handed_over(std::move(*table.groups))) : nb::none(),
      table.reading);
}

/// The latest stage of work on another thread.
class Stage {
 public:
  void set(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    text_ = text;
  }
  std::string get() {
    const std::scoped_lock lock(mutex_);
    return text_;
  }

 private:
  std::mutex mutex_;
  std::string text_;
};

std::vector<DataEstimate> estimate_table(const TableView& view, const Settings& settings,
                                         bool with_error, const nb::callable& make_progress) {
  const auto& [columns, groups, reading, may_number_rows] = view;
  const auto& [estimator, discrete, counts, each, alphabet, resolution, seed, units] = settings;
  DataTable table{mapped(columns, copy_of), std::nullopt, reading};
  if (groups) table.groups = copy_of(*groups);
  if (may_number_rows) leave_out_row_numbers(table);
  const bool is_brief =
      !with_error && table.columns.size() <= 3 && table.rows() * table.columns.size() <= brief;
  const auto stage = std::make_shared<Stage>();
  EstimateOptions options{discrete,       counts,
                          each,           alphabet,
                          resolution,     seed,
                          units,          with_error,
                          option_names(), [stage](const std::string& text) { stage->set(text); }};
  auto work = [table = std::make_shared<DataTable>(std::move(table)), estimator = estimator,
               options = std::move(options)] {
    return estimate(
        estimator.empty() ? Node::list("estimate", {}) : parse_yaml_value(estimator, "estimate"),
        std::move(*table), options);
  };
  std::vector<DataEstimate> found;
  if (is_brief) {
    without_gil([&] { found = work(); });
    return found;
  }
  const nb::object progress = make_progress();
  found = attended(std::move(work), [&] { progress(stage->get()); });
  progress.attr("clear")();
  return found;
}

/// The fields of an Answer in estimates.py.
nb::list answers(const TableView& table, const Settings& settings, bool with_error,
                 const nb::callable& make_progress) {
  nb::list all;
  for (const DataEstimate& own : estimate_table(table, settings, with_error, make_progress)) {
    all.append(nb::make_tuple(own.group, own.label, own.n, own.value, own.se, own.low, own.high,
                              own.unit, own.kind(), own.target, join(own.reading, "; "),
                              own.cautions, own.rows_used, own.rows_skipped, own.details));
  }
  return all;
}

}  // namespace

void bind_estimates(nb::module_& module) {
  module.def("read", &read, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none());
  module.def("estimate", &answers);
}

}  // namespace entrosim::python
