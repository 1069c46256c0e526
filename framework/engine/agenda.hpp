#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/shard.hpp"
#include "engine/study.hpp"

namespace entrosim {

/// Realizations that the same parts of a task lack.
struct MissingRange {
  Range range;
  std::vector<bool> wanted;
};

/// What is missing of one task of a cell.
struct Job {
  std::size_t task;
  std::vector<MissingRange> missing_ranges;  // of a simulation
  std::vector<std::size_t> computed;         // the parts of a computation
};

/// An amount of work.
struct Effort {
  double realizations = 0;
  double computations = 0;
  double nanoseconds = 0;  // by the tasks' rough costs

  bool none() const { return realizations == 0 && computations == 0; }
  friend Effort operator+(const Effort& a, const Effort& b) {
    return {a.realizations + b.realizations, a.computations + b.computations,
            a.nanoseconds + b.nanoseconds};
  }
};

/// The work of a shard that a store lacks.
struct Agenda {
  Agenda(const Study& study, const WorkStore& done, Shard shard = {});

  std::vector<std::pair<std::size_t, std::vector<Job>>> cells;  // with their indices in the study
  Effort effort;
};

/// The first piece of stored work that the study would drop or could not continue, in words.
std::optional<std::string> work_at_risk(const Study& study, const WorkStore& stored);

}  // namespace entrosim
