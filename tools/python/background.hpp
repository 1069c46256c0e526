#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "entrosim.hpp"

/// Long work runs on a thread of its own, while the thread that Python called waits and attends to
/// signals. On Ctrl-C that thread returns at once, and the work winds down behind it.
namespace entrosim::python {

/// An interpreter that shuts down ends any other thread that wants the GIL by unwinding it, and C++
/// code would abort on that. A thread that catches abi::__forced_unwind calls this instead.
[[noreturn]] void wait_for_exit();

/// Lets other Python threads run meanwhile.
void without_gil(const std::function<void()>& action);

/// Calls `attend` with the GIL some twenty times a second until `work` is done, and rethrows what
/// the work throws. If a signal handler or `attend` raises, `stop` is called, the
/// work is abandoned, and the exception goes on. So `work` must own all that it uses, or see
/// `keep_for_abandoned_work`.
void run_attended(std::function<void()> work, const std::function<void()>& attend,
                  const std::function<void()>& stop);

/// The same, with the result of `work`.
template <class Work>
auto attended(
    Work&& work, const std::function<void()>& attend = [] {},
    const std::function<void()>& stop = [] {}) {
  const auto result = std::make_shared<std::optional<decltype(work())>>();
  run_attended([result, work = std::forward<Work>(work)]() mutable { *result = work(); }, attend,
               stop);
  return std::move(**result);
}

/// Holds `object` at least as long as the work holds `token`. Such a thread cannot let go of it
/// itself, since the interpreter may have ended by then.
void keep_for_abandoned_work(nanobind::handle object, std::weak_ptr<const void> token);

/// The latest stage of work on another thread. Copies share it.
class Stages {
 public:
  explicit Stages(const std::string& first) { set(first); }

  void set(const std::string& text) const;

  /// As `attended`, with the stages told to a Progress of progress.py.
  template <class Work>
  auto shown_during(Work&& work, nanobind::handle progress) const {
    auto result = attended(std::forward<Work>(work), [&] { show(progress); });
    progress.attr("clear")();
    return result;
  }

  void show(nanobind::handle progress) const;

 private:
  struct Shared {
    std::mutex mutex;
    std::string text;
  };
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

inline OptionNames option_names() {
  return {"output=", "output='NEW.h5'", "overwrite=True", "", "=", "=True"};
}

/// While one lives, a signal that would end the process is only noted. The last to go delivers it.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  static int caught();
};

}  // namespace entrosim::python
