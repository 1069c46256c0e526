#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace entrosim {

/// Where a column's values lie, whatever their few outliers.
struct Extent {
  double median;
  double spread;  // holds nine in ten of the values that are not the median; 0 if none
};

/// The values that were rounded to one, relative to it.
struct Catchment {
  double width = 0;
  double centre = 0;
};

/// A column's distinct values. Those that differ only in their last bits, as the differences of
/// rounded numbers do, are one.
struct Levels {
  explicit Levels(std::span<const double> column);

  std::size_t size() const { return values.size(); }
  bool has_repeats() const { return !of_row.empty(); }
  /// From a level to the next.
  double gap(std::size_t level) const { return values[level + 1] - values[level]; }

  /// For each level. It needs repeats, and two levels.
  std::vector<Catchment> catchments() const;
  /// The entropy, in nats, that spreading adds at the two ends if the support ends inside their
  /// catchments. The next levels show how full those would otherwise be.
  double added_at_ends() const;

  Extent extent{};
  std::vector<double> values;         // ascending
  std::vector<std::uint32_t> counts;  // these two are empty if no value repeats
  std::vector<std::uint32_t> of_row;
};

}  // namespace entrosim
