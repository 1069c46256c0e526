#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "engine/task.hpp"

namespace entrosim {

/// Gathers a block's numbers, realization by realization, for the tallies of its parts.
class ScoreSheet {
 public:
  void begin(std::span<Tally* const> tallies);
  bool wants(std::size_t part) const { return tallies_[part] != nullptr; }

  /// One realization's variables and events for a part, which may be unwanted. If a variable is not
  /// finite the realization is a failure, and nothing else of it counts.
  void put(std::size_t part, std::int64_t realization, std::span<const double> variables,
           std::initializer_list<bool> events = {});
  void put(std::size_t part, std::int64_t realization, std::initializer_list<double> variables,
           std::initializer_list<bool> events = {}) {
    put(part, realization, std::span(variables.begin(), variables.size()), events);
  }
  /// For a part that has only events.
  void put_events(std::size_t part, std::int64_t realization, bool succeeded,
                  std::initializer_list<bool> events);
  void end();

 private:
  std::span<Tally* const> tallies_;
  std::vector<std::vector<std::vector<double>>> values_;  // by part and variable
};

/// Scores one realization. Each thread has its own, which may keep buffers.
using Scorer = std::function<void(std::int64_t realization, ScoreSheet& sheet)>;

/// A simulator that calls the scorer for each realization of a block in turn.
std::unique_ptr<Simulator> simulator_of(Scorer scorer);

}  // namespace entrosim
