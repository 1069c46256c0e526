#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace entrosim {

/// As many as the CPU affinity and any Slurm allocation allow.
int default_threads();

/// A oneTBB arena of a fixed number of threads.
class Threads {
 public:
  explicit Threads(int count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  [[nodiscard]] int count() const { return count_; }

  /// Calls `body` with each index below `size`, in parallel; calls may nest. If some throw, the
  /// exception of the lowest index is rethrown, so that an error does not depend on timing.
  void for_each(std::size_t size, const std::function<void(std::size_t)>& body) const;

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace entrosim
