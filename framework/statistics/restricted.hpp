#pragma once

#include <span>
#include <vector>

#include "core/aligned.hpp"
#include "statistics/tally.hpp"

namespace entrosim {

/// Tallies value·1[level ≤ t] for each threshold t of a grid, at a cost that hardly grows with the
/// grid. No bit of a tally depends on the other thresholds.
///
/// Below the typical level few values are in, and above it few are out. So it sums whichever are
/// the fewer, and finds them among those of the threshold before.
class RestrictedTallies {
 public:
  /// `thresholds` ascend, and outlive it.
  explicit RestrictedTallies(std::span<const double> thresholds) : thresholds_(thresholds) {}

  /// Adds a block of finite values to variable 0 of each threshold's tally, and the number left out
  /// to its counter 0. `all` are their power sums about zero. A tally that is not wanted is null.
  void add(std::span<const double> values, const PowerSums& all, const double* levels,
           std::span<Tally* const> tallies);

 private:
  std::span<const double> thresholds_;
  AlignedVector<double> values_;
  AlignedVector<double> levels_;
  std::vector<double> restricted_;
};

}  // namespace entrosim
