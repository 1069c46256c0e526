#include "core/interruption.hpp"

#include <fmt/format.h>

#include <atomic>
#include <system_error>

#include "core/error.hpp"

namespace entrosim {

struct Interruption::Flag : std::enable_shared_from_this<Flag> {
  std::shared_ptr<Flag> outer;
  std::atomic<bool> raised = false;
};

namespace {

thread_local Interruption::Flag* innermost = nullptr;

std::shared_ptr<Interruption::Flag> shared_innermost() {
  return innermost ? innermost->shared_from_this() : nullptr;
}

}  // namespace

Interruption::Interruption() : flag_(std::make_shared<Flag>()) {
  flag_->outer = shared_innermost();
  innermost = flag_.get();
}

Interruption::~Interruption() { innermost = flag_->outer.get(); }

void Interruption::request() const { flag_->raised = true; }

void check_interruption() {
  for (const Interruption::Flag* flag = innermost; flag; flag = flag->outer.get()) {
    if (flag->raised.load(std::memory_order_relaxed)) throw Interrupted();
  }
}

std::jthread start_thread(std::function<void()> work) {
  try {
    return std::jthread([flag = shared_innermost(), work = std::move(work)] {
      innermost = flag.get();
      work();
    });
  } catch (const std::system_error& error) {
    throw RunError(
        fmt::format("the system allows no more threads ({}); use fewer threads, or raise 'ulimit "
                    "-u' or 'ulimit -v'",
                    error.code().message()));
  }
}

}  // namespace entrosim
