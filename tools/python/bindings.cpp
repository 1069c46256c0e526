// entrosim._core: the C++ library as the Python package uses it. _core.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <csignal>
#include <deque>
#include <sstream>

#include "app/cli.hpp"
#include "app/commands.hpp"
#include "app/estimation.hpp"
#include "app/loading.hpp"
#include "app/progress.hpp"
#include "app/runner.hpp"
#include "config/overrides.hpp"
#include "config/yaml.hpp"
#include "core/build.hpp"
#include "estimators/external.hpp"

namespace nb = nanobind;

namespace entrosim {
namespace {

using Floats = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
/// Name, version, digest of the source, order, and the function.
using Supplied = std::tuple<std::string, std::string, std::string, double, nb::callable>;

/// The function gets a copy of the samples, which it may change or keep.
ExternalFunction::Call call_of(nb::handle function) {
  return [function](const PointSet& samples, std::size_t n, std::span<double> estimates) {
    const nb::gil_scoped_acquire python;
    const nb::ndarray<nb::numpy, const double> view(samples.coordinates.data(),
                                                    {estimates.size(), n, samples.dimension});
    const auto found = nb::cast<Floats>(function(nb::cast(view, nb::rv_policy::reference)));
    std::copy_n(found.data(), std::min(found.size(), estimates.size()), estimates.begin());
  };
}

Loaded run(const std::string& config, bool is_path, const std::vector<std::string>& overrides,
           const std::optional<std::string>& output, const std::string& shard, int threads,
           bool overwrite, double checkpoint_every, const std::vector<Supplied>& estimators,
           const nb::callable& progress) {
  std::deque<ExternalFunction> functions;
  for (const auto& [name, version, source, order, function] : estimators) {
    functions.emplace_back(ExternalFunction::Description{name, version, source, order},
                           call_of(function));
  }
  RunOptions options{"", shard.empty() ? Shard{} : Shard::parse(shard), threads, overwrite,
                     checkpoint_every};
  options.output = output    ? std::filesystem::path(*output)
                   : is_path ? default_output(config, options.shard)
                             : "";
  if (options.output.empty() && options.shard.count > 1)
    throw InputError("a shard is merged from its file; give output=");
  options.superseded = [&](const std::string& part) {
    return std::ranges::any_of(
        functions, [&](const ExternalFunction& function) { return function.supersedes(part); });
  };
  const auto read_config = [&] {
    Node node = is_path ? load_config(config, {}) : parse_yaml_value(config, "the config");
    for (const std::string& assignment : overrides) apply_override(node, assignment);
    for (const ExternalFunction& function : functions) function.add_to(node);
    return node;
  };

  // Ctrl-C surfaces in the progress hook. The run then stops as it does on a signal, saving its
  // work.
  std::atomic<int> stop = 0;
  std::exception_ptr interruption;
  const ProgressDisplay clock;
  RunHooks hooks;
  hooks.stop_signal = [&] { return stop.load(); };
  hooks.progress = [&](const Effort& done, const Effort& total) {
    const nb::gil_scoped_acquire python;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      progress(progress_text(done, total, clock.seconds()));
    } catch (const nb::python_error&) {
      interruption = std::current_exception();
      stop = SIGINT;
    }
  };
  const nb::gil_scoped_release others_may_run;
  Team alone;
  RunOutcome outcome = run_study(read_config, options, alone, hooks);
  if (interruption) std::rethrow_exception(interruption);
  return outcome.file.results
             ? Loaded{std::move(outcome.file.config), std::move(*outcome.file.results), "",
                      options.output.string()}
             : load_results(options.output);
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
  const nb::gil_scoped_release others_may_run;
  const DataEstimate found = estimate_from(table, parse_yaml_value(estimator, "estimate"),
                                           {discrete, resolution, seed, units, with_error, ""})
                                 .at(0);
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
             nb::arg(), nb::arg(), nb::arg(), nb::arg());
  module.def(
      "load", [](const std::string& path) { return load_results(path); },
      nb::call_guard<nb::gil_scoped_release>());
  module.def("estimate", &estimate);
  module.def("main", &main_of);
}
