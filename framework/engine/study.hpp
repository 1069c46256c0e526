#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <ranges>
#include <string>
#include <vector>

#include "config/cases.hpp"
#include "config/reuse.hpp"
#include "engine/experiment.hpp"
#include "engine/planned_task.hpp"
#include "engine/threads.hpp"
#include "engine/work.hpp"

namespace entrosim {

class Outside;

struct PlannedCell : CellRequest {
  std::size_t series = 0;
  std::vector<PlannedTask> tasks{};
  std::string refusal{};
};

/// A series with the key of its settings.
struct OpenSeries {
  std::unique_ptr<Series> series;
  Key key;
};

/// A cell with the tasks that refer to it.
struct OpenCell {
  std::shared_ptr<const OpenSeries> series;
  Plan plan;
  std::unique_ptr<Cell> cell{};
};

struct PlannedSeries {
  std::size_t in_case;
  std::size_t point;  // of the case's sweep
  std::size_t first_cell = 0;
  std::size_t cells = 0;  // of its grid
  std::int64_t cap = 0;   // on the realizations, if its cells stop at a precision
  bool searches = false;
  /// The experiment's own. Neighbouring series share equal ones.
  std::shared_ptr<const std::vector<Axis>> axes{};
  std::shared_ptr<const OpenSeries> kept{};  // if it would take long to make again
};

/// A config that has been validated to the last cell, with the list of all its work.
class Study {
 public:
  /// Throws InputError.
  Study(Node config, const Threads& threads);

  /// With a record of what its laws took from outside.
  const Node& config() const { return config_; }
  const Outside& outside() const { return *outside_; }
  const Experiment& experiment() const { return *experiment_; }
  const std::string& units() const { return units_; }
  const std::vector<Case>& cases() const { return cases_; }
  const std::vector<PlannedSeries>& series() const { return series_; }
  /// By the point of its sweep.
  std::span<const PlannedSeries> series_of(std::size_t in_case) const {
    return std::ranges::equal_range(series_, in_case, {}, &PlannedSeries::in_case);
  }
  /// Those of the grids; then those of earlier rounds and of searches.
  const std::vector<PlannedCell>& cells() const { return cells_; }
  std::span<const PlannedCell> grid_cells() const {
    return std::span(cells_).first(series_.back().first_cell + series_.back().cells);
  }

  std::span<const PlannedCell> grid_of(const PlannedSeries& series) const {
    return std::span(cells_).subspan(series.first_cell, series.cells);
  }
  /// Of all the cells.
  auto tasks() const {
    return cells_ | std::views::transform(&PlannedCell::tasks) | std::views::join;
  }

  /// Whether some of its work depends on the results of other work; see engine/rounds.hpp.
  bool has_rounds() const { return !first_round_.empty(); }
  bool is_past_first_round() const { return cells_.size() > grid_cells().size(); }
  /// Shares what is equal with the task in that place of `neighbour`, if there is one.
  PlannedCell plan_cell(std::size_t series, const CellRequest& request,
                        const PlannedCell* neighbour = nullptr) const;
  /// Adds the cells that it lacks, and returns whether there were any. One without a focus takes
  /// the place of the grid's, which stays on as an earlier round.
  bool add_cells(std::vector<PlannedCell> cells);

  /// A sweep's series would outweigh its results, so most are made again when they are needed.
  std::shared_ptr<const OpenSeries> open(std::size_t series) const;
  /// The series at any n, which need not be one of its own.
  OpenCell open(const std::shared_ptr<const OpenSeries>& series, const CellRequest& request) const;
  OpenCell open(const PlannedCell& cell) const { return open(open(cell.series), cell); }
  /// "case TN, distribution.sd=0.1, n=50", without what goes without saying.
  std::string describe(const PlannedSeries& series, std::int64_t n = 0) const;
  /// Equal for two studies exactly when they ask for the same work. After the first of several
  /// rounds, it is that round's, a "+" and its own.
  std::string fingerprint() const;
  /// Throws InputError if this program cannot do the work that `done` lacks, or should not.
  void require_runnable(const WorkStore& done) const;
  /// Throws InputError if a run on so many threads would not fit in memory.
  void require_room(int threads) const;
  /// Bytes that a run needs, roughly.
  double memory(int threads) const;

 private:
  struct ByThread;
  /// A slot of the cache `recent_`. The series with index i goes to slot i mod its size.
  struct Recent {
    std::mutex making;
    std::size_t index = SIZE_MAX;
    std::shared_ptr<const OpenSeries> series;
  };

  /// The calling thread's; null in a small study, which makes each series only once.
  RecentComponents* recent_components() const;
  OpenSeries make_series(const PlannedSeries& planned) const;
  void require_plan_fits(const Threads& threads);
  void plan_cells(const Threads& threads);
  void share_work();

  Node config_;
  const Experiment* experiment_;
  std::shared_ptr<Outside> outside_;
  std::string units_;
  std::vector<Case> cases_;
  std::vector<PlannedSeries> series_;
  std::vector<PlannedCell> cells_;
  DemandLists demands_;
  std::string first_round_;  // its fingerprint, if more may follow
  mutable std::vector<Recent> recent_;
  std::shared_ptr<ByThread> components_;
};

/// Of any round's fingerprint.
inline std::string_view first_round_of(std::string_view fingerprint) {
  return fingerprint.substr(0, fingerprint.find('+'));
}

}  // namespace entrosim
