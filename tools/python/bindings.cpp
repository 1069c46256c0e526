// entrosim._core: the C++ library as the Python package uses it. _core.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <deque>
#include <sstream>

#include "api/estimate.hpp"
#include "api/loading.hpp"
#include "app/cli.hpp"
#include "app/commands.hpp"
#include "background.hpp"
#include "config/overrides.hpp"
#include "config/yaml.hpp"
#include "core/build.hpp"
#include "supplied.hpp"

namespace nb = nanobind;

namespace entrosim {
namespace {

using Floats = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;

/// The result of `work`, which Ctrl-C can interrupt.
template <class Work>
auto attended(Work&& work) {
  const auto result = std::make_shared<std::optional<decltype(work())>>();
  python::run_attended([result, work = std::forward<Work>(work)] { *result = work(); });
  return std::move(**result);
}

Loaded run(const std::string& config, bool is_path, const std::vector<std::string>& overrides,
           const std::optional<std::string>& output, const std::string& shard, int threads,
           bool overwrite, double checkpoint_every, const nb::list& estimators,
           const nb::callable& progress, const nb::callable& warn) {
  std::deque<python::SuppliedFunction> functions;
  for (const nb::handle supplied : estimators) functions.emplace_back(supplied);
  RunOptions options{"", shard.empty() ? Shard{} : Shard::parse(shard), threads, overwrite,
                     checkpoint_every};
  options.output = output    ? std::filesystem::path(*output)
                   : is_path ? default_output(config, options.shard)
                             : "";
  if (options.output.empty() && options.shard.count > 1)
    throw InputError("a shard is merged from its file; give output=");
  Node settings = is_path ? load_config(config, {}) : parse_yaml_value(config, "the config");
  for (const std::string& assignment : overrides) apply_override(settings, assignment);
  std::vector<decltype(options.superseded)> tests;
  for (const python::SuppliedFunction& supplied : functions) {
    supplied.function().add_to(settings);
    tests.push_back(supplied.function().supersedes());
  }
  options.superseded = [tests](const std::string& part) {
    return std::ranges::any_of(tests, [&](const auto& supersedes) { return supersedes(part); });
  };

  const auto link = std::make_shared<python::RunLink>();
  const auto file = std::make_shared<StudyFile>();
  const auto work = [link, file, options, settings] {
    Communicator alone;
    try {
      *file = run_study([&] { return settings; }, options, alone, link->hooks()).file;
    } catch (...) {
      link->release();
      throw;
    }
  };
  const auto attend = [&] {
    for (const std::string& message : link->take_warnings()) warn(message);
    progress(link->progress());
  };
  python::run_attended(work, attend, [&] {
    for (const python::SuppliedFunction& supplied : functions) supplied.withdraw();
    python::without_gil([&] { link->stop(); });
  });
  if (!file->results) return attended([path = options.output] { return load_results(path); });
  return {std::move(file->config), std::move(*file->results), "", options.output.string()};
}

auto estimate(const Floats& points, const std::string& estimator, bool discrete,
              const std::vector<double>& resolution, std::int64_t seed, const std::string& units,
              bool with_error) {
  DataTable table{{},
                  std::vector<bool>(points.shape(1)),
                  {points.data(), points.data() + points.size()},
                  0,
                  ""};
  for (std::size_t column = 0; column < points.shape(1); ++column)
    table.names.push_back(std::to_string(column));
  const bool brief = points.size() <= 10'000 && points.shape(1) <= 3;  // not worth a thread
  auto work = [table = std::move(table), estimator,
               options = EstimationOptions{discrete, resolution, seed, units, with_error, ""}] {
    return estimate_from(table, parse_yaml_value(estimator, "estimate"), options).at(0);
  };
  DataEstimate found;
  if (brief) {
    python::without_gil([&] { found = work(); });
  } else {
    found = attended(std::move(work));
  }
  return std::tuple(found.estimate.value, found.estimate.se, found.unit, found.target,
                    found.details, found.caution);
}

int main_of(const std::vector<std::string>& arguments) {
  std::vector<const char*> pointers;
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  return run_command_line(static_cast<int>(pointers.size()), pointers.data());
}

}  // namespace
}  // namespace entrosim

NB_MODULE(_core, module) {
  using namespace entrosim;
  module.attr("version") = build::version;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);

  nb::class_<Loaded>(module, "Loaded")
      .def_ro("config", &Loaded::config)
      .def_ro("unfinished", &Loaded::unfinished)
      .def_ro("caution", &Loaded::caution)
      .def_ro("file", &Loaded::file)
      .def("summary",
           [](const Loaded& loaded) {
             std::ostringstream text;
             print_summary(text, loaded.results, loaded.file.empty() ? "FILE" : loaded.file);
             return text.str();
           })
      .def("image", [](const Loaded& loaded) {
        const std::string bytes = encode_results(loaded.results);
        return nb::bytes(bytes.data(), bytes.size());
      });
  module.def("run", &run, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def("load", [](const std::string& path) {
    return attended([path] { return load_results(path); });
  });
  module.def("estimate", &estimate);
  module.def("main", &main_of);
}
