#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "statistics/probe.hpp"
#include "statistics/tally.hpp"

namespace entrosim {

/// Consecutive realizations. Blocks are aligned to the realization index; only the last is short.
struct Block {
  std::int64_t first;
  int size;
};

/// Turns blocks into tallies. Each thread has its own, so it may keep buffers.
class Simulator {
 public:
  Simulator() = default;
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  virtual ~Simulator() = default;

  /// Adds the block to the tally of each part; one that is not wanted is null. What a part gets
  /// must depend on nothing but the task's key, the part and the block.
  virtual void run(Block block, std::span<Tally* const> tallies) = 0;
};

/// A piece of a cell's work: a simulation, or a computation such as an exact value. It is stored
/// under its name, key and part, so tasks that agree in those are done only once.
struct Task {
  std::string name;
  /// Every setting that the work depends on, as "field=value; field=value".
  std::string key;
  /// Results that can be added to a study one by one, such as "eta=0.6" or an estimator.
  std::vector<std::string> parts;
  /// Raise it when the draws, the block size or the arithmetic change: here for shared code.
  int version = 2;
  /// Nanoseconds a realization, or a computed part, roughly. It only weights progress.
  double cost = 0;
  /// Bytes a thread, roughly.
  double memory = 0;

  /// Why the task must not be run, as a located message. Work stored for it can still be read.
  std::string refusal{};
  /// The parts that rest on a function which the calling program supplies, and what that function
  /// returns on a fixed sample. Without the function, `probe` is null.
  std::vector<std::size_t> supplied_parts{};
  std::function<Probe(std::size_t part)> probe{};

  // A simulation sets these.
  std::int64_t realizations = 0;
  int block_size = 1;  // follows from the key alone
  std::function<std::unique_ptr<Simulator>()> make_simulator{};

  // A computation sets this.
  std::function<std::vector<double>(std::size_t part)> compute{};

  bool simulated() const { return realizations > 0; }
};

}  // namespace entrosim
