// entrosim._core: the C++ library as the Python package uses it. _core.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <utility>

#include "background.hpp"
#include "bindings.hpp"
#include "entrosim.hpp"
#include "supplied.hpp"

namespace nb = nanobind;

namespace entrosim {
namespace {

/// What a study that runs in the background shares with the waiting thread.
class RunLink {
 public:
  const python::Stages stages{""};

  /// For the study's thread.
  RunOutcome run(const Config& settings, const RunOptions& options) {
    RunHooks hooks;
    hooks.progress = [this](const Progress& progress) { stages.set(progress.text()); };
    hooks.stage = [this](const std::string& stage) { stages.set(stage); };
    hooks.warn = [this](const std::string& message) {
      const std::scoped_lock lock(warning_);
      warnings_.push_back(message);
    };
    hooks.stop_signal = [this] {
      if (!started_.exchange(true)) signals_.emplace();
      return stopping_ ? SIGINT : python::DeferredSignals::caught();
    };
    hooks.released = [this](int /*signal*/) { release(); };
    try {
      return run_study(settings, options, hooks);
    } catch (...) {
      release();
      throw;
    }
  }

  std::vector<std::string> take_warnings() {
    const std::scoped_lock lock(warning_);
    return std::exchange(warnings_, {});
  }

  /// Returns once nothing unsaved is left. Each side sets its flag before it reads the other's. So
  /// either the run sees the request before it touches a file, or this waits for it.
  void stop() {
    stopping_ = true;
    if (started_) released_.wait(false);
  }

 private:
  void release() {
    signals_.reset();
    released_ = true;
    released_.notify_all();
  }

  std::atomic<bool> stopping_ = false;
  std::atomic<bool> started_ = false;  // it may have touched its file
  std::atomic<bool> released_ = false;
  std::optional<python::DeferredSignals> signals_;
  std::mutex warning_;
  std::vector<std::string> warnings_;
};

OpenedResults run(const std::string& config, bool is_path,
                  const std::vector<std::string>& overrides,
                  const std::optional<std::string>& output, const std::string& shard,
                  const std::string& after, int threads, bool overwrite, double checkpoint_every,
                  const nb::list& estimators, const nb::list& distributions,
                  const nb::callable& progress, const nb::callable& warn) {
  Config settings = is_path ? Config::file(config) : Config::yaml(config);
  settings.overrides = overrides;
  RunOptions options{"", shard.empty() ? Shard{} : Shard::parse(shard), threads, overwrite,
                     checkpoint_every};
  options.output = output    ? std::filesystem::path(*output)
                   : is_path ? settings.default_output(options.shard)
                             : "";
  options.after = after;
  options.names = python::option_names();
  std::deque<python::Callee> functions;
  for (const nb::handle supplied : estimators)
    options.estimators.push_back(functions.emplace_back(supplied).as_estimator());
  for (const nb::handle supplied : distributions)
    options.distributions.push_back(functions.emplace_back(supplied).as_distribution());

  const auto link = std::make_shared<RunLink>();
  const auto attend = [&] {
    for (const std::string& message : link->take_warnings()) warn(message);
    link->stages.show(progress);
  };
  const auto stop = [&] {
    for (const python::Callee& supplied : functions) supplied.withdraw();
    python::without_gil([&] { link->stop(); });
  };
  RunOutcome outcome = python::attended([=] { return link->run(settings, options); }, attend, stop);
  if (outcome.results) return OpenedResults(std::move(*outcome.results));
  return python::attended([path = options.output] { return OpenedResults(path); });
}

int main_of(const std::vector<std::string>& arguments) {
  const auto pointers = mapped(arguments, [](const std::string& word) { return word.c_str(); });
  return run_command_line(static_cast<int>(pointers.size()), pointers.data());
}

}  // namespace
}  // namespace entrosim

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's signature
NB_MODULE(_core, module) {
  using namespace entrosim;
  if (std::getenv("ENTROSIM_NO_AVX512")) build::forgo_avx512();
  // A daemon thread never lets go of its objects, which nanobind would report at exit.
  nb::set_leak_warnings(false);
  module.attr("version") = build::version;
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<RunError> run_error(module, "RunError", PyExc_RuntimeError);

  python::bind_results(module);
  module.def("run", &run, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg());
  python::bind_columns(module);
  python::bind_estimates(module);
  module.def("main", &main_of);
}
