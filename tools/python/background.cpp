#include "background.hpp"

#include <cxxabi.h>
#include <nanobind/stl/string.h>
#include <pthread.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <utility>
#include <vector>

namespace nb = nanobind;

namespace entrosim::python {
namespace {

using namespace std::chrono_literals;

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGXCPU};

std::atomic<int> workers = 0;  // background threads that have not ended
std::atomic<int> caught_signal = 0;
std::mutex deferring;
int deferrers = 0;

void note_signal(int signal) { caught_signal = signal; }

void replace_handlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : ending_signals) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

/// A forked child has none of its parent's threads, and so none of its runs.
void forget_runs_after_fork() {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] {
    workers = caught_signal = deferrers = 0;
    replace_handlers(note_signal, SIG_DFL);
  });
}

/// Abandoned work must not see the library's static objects destroyed. Exit handlers run last to
/// first, so this one comes before those of every object that exists by now.
void skip_destructors_if_busy() {
  on_exit(
      [](int status, void* /*unused*/) {
        if (workers == 0) return;
        static_cast<void>(std::fflush(nullptr));
        _exit(status);
      },
      nullptr);
}

}  // namespace

void wait_for_exit() {
  skip_destructors_if_busy();
  while (true) pause();
}

void without_gil(const std::function<void()>& action) {
  PyThreadState* const state = PyEval_SaveThread();
  std::exception_ptr failure;
  try {
    action();
  } catch (...) {
    failure = std::current_exception();
  }
  try {
    PyEval_RestoreThread(state);
  } catch (const abi::__forced_unwind&) {
    wait_for_exit();
  }
  if (failure) std::rethrow_exception(failure);
}

void run_attended(std::function<void()> work, const std::function<void()>& attend,
                  const std::function<void()>& stop) {
  forget_runs_after_fork();
  const Interruption interruption;
  const auto task = std::make_shared<std::packaged_task<void()>>(std::move(work));
  std::future<void> done = task->get_future();
  std::jthread thread = start_thread([task] {
    ++workers;
    (*task)();
    --workers;
  });
  try {
    for (bool ended = false; !ended;) {
      without_gil([&] { ended = done.wait_for(50ms) == std::future_status::ready; });
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      attend();
    }
  } catch (const abi::__forced_unwind&) {
    wait_for_exit();
  } catch (...) {
    stop();
    interruption.request();
    thread.detach();
    skip_destructors_if_busy();
    throw;
  }
  done.get();
}

void keep_for_abandoned_work(nb::handle object, std::weak_ptr<const void> token) {
  static std::vector<std::pair<nb::handle, std::weak_ptr<const void>>> kept;  // the GIL guards it
  for (auto& [own, holder] : std::exchange(kept, {})) {
    if (holder.expired()) {
      own.dec_ref();
    } else {
      kept.emplace_back(own, std::move(holder));
    }
  }
  kept.emplace_back(object.inc_ref(), std::move(token));
}

void Stages::set(const std::string& text) const {
  const std::scoped_lock lock(shared_->mutex);
  shared_->text = text;
}

void Stages::show(nb::handle progress) const {
  std::unique_lock lock(shared_->mutex);
  const std::string text = shared_->text;
  lock.unlock();
  progress(text);
}

DeferredSignals::DeferredSignals() {
  const std::scoped_lock lock(deferring);
  ++deferrers;
  replace_handlers(SIG_DFL, note_signal);
}

DeferredSignals::~DeferredSignals() {
  const std::scoped_lock lock(deferring);
  if (--deferrers > 0) return;
  replace_handlers(note_signal, SIG_DFL);
  if (const int signal = caught_signal.exchange(0); signal != 0) kill(getpid(), signal);
}

int DeferredSignals::caught() { return caught_signal; }

}  // namespace entrosim::python
