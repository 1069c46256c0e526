#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/cases.hpp"
#include "engine/experiment.hpp"
#include "engine/threads.hpp"
#include "engine/work.hpp"

namespace entrosim {

/// A part of a task, for one number of realizations.
struct Demand {
  std::size_t part;
  std::int64_t target;

  friend auto operator<=>(Demand, Demand) = default;
};

/// A task as the study keeps it: without its functions, and with its whole key.
struct PlannedTask : Task {
  /// What this cell does. The first cell with a key and part does it for every target.
  std::vector<Demand> demands{};
  bool lacks_function = false;  // that one of its estimators rests on

  Slot slot(Demand demand) const {
    return {parts[demand.part].name, parts[demand.part].revision, demand.target};
  }
};

struct PlannedCell {
  std::size_t series;
  std::int64_t n;
  std::vector<PlannedTask> tasks{};
  std::string refusal{};
};

/// A cell with the tasks that refer to it.
struct OpenCell {
  Plan plan;
  std::unique_ptr<Cell> cell{};
};

struct PlannedSeries {
  std::size_t in_case;
  std::size_t point;  // of the case's sweep
  std::unique_ptr<Series> series{};
  Key key{};
  std::size_t first_cell = 0;
  std::size_t cells = 0;
};

/// A config that has been validated to the last cell, with the list of all its work.
class Study {
 public:
  /// Throws InputError.
  Study(Node config, const Threads& threads);

  const Node& config() const { return config_; }
  const Experiment& experiment() const { return *experiment_; }
  const std::string& units() const { return units_; }
  const std::vector<Case>& cases() const { return cases_; }
  const std::vector<PlannedSeries>& series() const { return series_; }
  const std::vector<PlannedCell>& cells() const { return cells_; }

  /// The series at any n, which need not be one of its own.
  OpenCell open(std::size_t series, std::int64_t n) const;
  /// Calls `visit` with each task and slot that the study asks for.
  void for_each_slot(const std::function<void(const PlannedTask&, const Slot&)>& visit) const;
  /// "case TN, distribution.sd=0.1, n=50", without what goes without saying.
  std::string describe(const PlannedSeries& series, std::int64_t n = 0) const;
  /// Equal for two studies exactly when they ask for the same work.
  std::string fingerprint() const;
  /// Throws InputError if this program cannot do the work that `done` lacks, or should not.
  void require_runnable(const WorkStore& done) const;
  /// Likewise if the machine is too small for that. Only what draws samples needs to ask.
  void require_room(int threads) const;
  /// Bytes that a run needs, roughly.
  double memory(int threads) const;

 private:
  void make_series(const Threads& threads);
  void plan_cells(const Threads& threads);
  void share_tasks();

  Node config_;
  const Experiment* experiment_;
  std::string units_;
  std::vector<Case> cases_;
  std::vector<PlannedSeries> series_;
  std::vector<PlannedCell> cells_;
};

}  // namespace entrosim
