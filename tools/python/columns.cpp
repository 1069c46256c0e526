#include "columns.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "background.hpp"
#include "bindings.hpp"

namespace nb = nanobind;

namespace entrosim::python {
namespace {

/// These three are the named tuples of tables.py.
using ColumnView = std::tuple<std::string, Array<double>, std::vector<std::string>, double, bool>;
using TableView =
    std::tuple<std::vector<ColumnView>, std::optional<ColumnView>, std::vector<std::string>, bool>;
using TallyView = std::tuple<std::string, nb::bytes, std::int64_t, std::int64_t, double>;

Column column_from(ColumnView& view) {
  auto& [name, floats, labels, alphabet, discrete] = view;
  return {std::move(name), Values::borrowed({floats.data(), floats.size()}), std::move(labels),
          alphabet, discrete};
}

nb::tuple for_python(const Column& column) {
  return nb::make_tuple(column.name, handed_over(column.values), column.labels, column.alphabet);
}

nb::tuple read(const std::string& path, const std::vector<std::string>& columns,
               const std::string& by, const std::optional<std::vector<std::string>>& missing,
               bool transpose, bool discrete, const std::vector<std::string>& labelled, bool counts,
               const std::string& dataset, std::optional<char> delimiter,
               std::optional<char> decimal, std::optional<bool> header, nb::handle progress) {
  DataRequest request{or_shipped(path), columns,   by,       dataset, {delimiter, decimal, header},
                      missing,          transpose, discrete, counts};
  request.labelled = labelled;
  const Stages stages("reading");
  request.on_progress = [stages](std::size_t rows) {
    stages.set("reading, " + counted(rows, "row"));
  };
  const DataTable table = stages.shown_during([request] { return read_data(request); }, progress);
  nb::list found;
  for (const Column& column : table.columns) found.append(for_python(column));
  return nb::make_tuple(found, table.groups ? nb::object(for_python(*table.groups)) : nb::none(),
                        table.reading);
}

/// Equal items are one, as in a dict.
nb::tuple factorise(nb::handle items, std::size_t size) {
  constexpr std::size_t between_signals = 1 << 20;
  const nb::dict places;
  std::vector<double> codes;
  codes.reserve(size);
  for (const nb::handle item : items) {
    PyObject* const known = PyDict_GetItemWithError(places.ptr(), item.ptr());
    if (PyErr_Occurred() && !known) throw nb::python_error();
    codes.push_back(known ? PyFloat_AS_DOUBLE(known) : as_real(places.size()));
    if (!known) places[item] = nb::float_(codes.back());
    if (codes.size() % between_signals == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return nb::make_tuple(handed_over(std::move(codes)), places.keys());
}

/// Bytes cost a microsecond less than an array.
nb::tuple for_python(const LabelTally& tally) {
  return nb::make_tuple(nb::bytes(tally.counts.data(), std::span(tally.counts).size_bytes()),
                        tally.runs);
}

template <class Integer>
nb::tuple tally(const Array<Integer>& labels) {
  LabelTally found;
  without_gil([&] { found = LabelTally::of<Integer>({labels.data(), labels.size()}); });
  return for_python(found);
}

/// None unless all are plain strings. A word's key is the hash that Python keeps for it, or the
/// next number if another word has that.
nb::object tally_words(const nb::list& items) {
  std::vector<PyObject*> words;
  std::vector<std::uint64_t> counts;
  Numbering numbering;
  numbering.reset(0);
  std::int64_t runs = 0;
  std::uint32_t before = UINT32_MAX;
  for (PyObject* const item : std::span(PySequence_Fast_ITEMS(items.ptr()), items.size())) {
    if (!PyUnicode_CheckExact(item)) return nb::none();
    auto key = static_cast<std::uint64_t>(PyObject_Hash(item));
    std::uint32_t number = numbering(key);
    while (number < words.size() && words[number] != item &&
           PyUnicode_Compare(words[number], item) != 0)
      number = numbering(++key);
    if (number == words.size()) {
      words.push_back(item);
      counts.push_back(0);
    }
    ++counts[number];
    runs += std::exchange(before, number) != number ? 1 : 0;
  }
  return for_python(LabelTally::of_counts(std::move(counts), runs));
}

}  // namespace

DataTable table_from(nb::handle table) {
  // With no conversion, which would leave nothing to borrow from.
  if (!nb::isinstance<nb::tuple>(table)) {
    const auto points =
        nb::cast<nb::ndarray<const double, nb::c_contig, nb::device::cpu>>(table, false);
    return DataTable::borrowing({points.data(), points.size()}, points.size() / points.shape(0));
  }
  auto [columns, groups, reading, may_number_rows] = nb::cast<TableView>(table, false);
  DataTable own{{}, std::nullopt, std::move(reading)};
  for (ColumnView& column : columns) own.columns.push_back(column_from(column));
  if (groups) own.groups = column_from(*groups);
  if (may_number_rows) leave_out_row_numbers(own);
  return own;
}

DataSample sample_from(nb::handle tally) {
  const auto [name, counts, runs, skipped, alphabet] = nb::cast<TallyView>(tally);
  DataSample sample{DataSample::Kind::labels, "", {name}, {Values()}, skipped, alphabet};
  sample.tally = {std::vector<std::int64_t>(counts.size() / sizeof(std::int64_t)), runs};
  std::ranges::copy_n(counts.c_str(), static_cast<std::ptrdiff_t>(counts.size()),
                      reinterpret_cast<char*>(sample.tally->counts.data()));
  return sample;
}

void bind_columns(nb::module_& module) {
  module.def("read", &read, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg());
  module.def("factorise", &factorise);
  module.def("tally_words", &tally_words);
  module.def("tally", &tally<std::int64_t>, nb::arg().noconvert());
  module.def("tally", &tally<std::int32_t>, nb::arg().noconvert());
  module.def("tally", &tally<std::int16_t>, nb::arg().noconvert());
  module.def("tally", &tally<std::int8_t>, nb::arg().noconvert());
}

}  // namespace entrosim::python
