#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/cases.hpp"
#include "engine/experiment.hpp"
#include "engine/threads.hpp"
#include "engine/work.hpp"

namespace entrosim {

/// A task as the study plans it: without its functions, and with the key that it is stored under.
struct PlannedTask : Task {
  std::string stored_key;
  /// Which parts this cell does. An earlier cell with the same key does the others.
  std::vector<bool> owned;
  bool lacks_function = false;  // for its `supplied_parts`
};

struct PlannedCell {
  std::size_t series;
  std::int64_t n;
  std::vector<PlannedTask> tasks;
};

struct PlannedSeries {
  std::size_t in_case;
  std::size_t point;  // of the case's sweep
  std::unique_ptr<Series> series;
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

  std::unique_ptr<Cell> open(const PlannedCell& cell) const {
    return series_[cell.series].series->cell(cell.n);
  }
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
  void assign_keys();

  Node config_;
  const Experiment* experiment_;
  std::string units_;
  std::vector<Case> cases_;
  std::vector<PlannedSeries> series_;
  std::vector<PlannedCell> cells_;
};

}  // namespace entrosim
