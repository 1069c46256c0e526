#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace entrosim {

/// As many as the CPU affinity, a CPU quota and any Slurm allocation allow.
int default_threads();

/// A oneTBB arena of a fixed number of threads. They are its own, not the process's pool, so runs
/// side by side or in a forked child each get what they ask for.
class Threads {
 public:
  /// Throws RunError if the system does not allow so many.
  explicit Threads(int count);
  /// For commands that draw no samples, and so may run on a login node: a few, or as many of those
  /// as the system allows.
  Threads();
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  int count() const;

  /// Calls `body` with each index below `size`, in parallel; calls may nest. If some throw, the
  /// exception of the lowest index is rethrown, so that an error does not depend on timing.
  void for_each(std::size_t size, const std::function<void(std::size_t)>& body) const;

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace entrosim
