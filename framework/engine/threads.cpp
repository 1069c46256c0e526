#include "engine/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace entrosim {

int default_threads() {
  const int allowed = tbb::info::default_concurrency();
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    int allocated = 0;
    if (const char* text = std::getenv(name))
      std::from_chars(text, text + std::strlen(text), allocated);
    if (allocated > 0) return std::min(allowed, allocated);
  }
  return allowed;
}

struct Threads::Arena {
  explicit Arena(int count)
      : limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(count)),
        arena(count) {}

  tbb::global_control limit;
  tbb::task_arena arena;
};

Threads::Threads(int count) : count_(count), arena_(std::make_unique<Arena>(count)) {}

Threads::~Threads() = default;

void Threads::for_each(std::size_t size, const std::function<void(std::size_t)>& body) const {
  std::mutex failing;
  std::exception_ptr failure;
  std::atomic<std::size_t> failed_at = size;
  const auto guarded = [&](std::size_t index) {
    try {
      if (index < failed_at) body(index);
    } catch (...) {
      const std::scoped_lock lock(failing);
      if (index >= failed_at) return;
      failed_at = index;
      failure = std::current_exception();
    }
  };
  // Isolated, a thread that waits for an inner loop starts no outer item, so few cells are open.
  arena_->arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, size, guarded, tbb::simple_partitioner()); });
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace entrosim
