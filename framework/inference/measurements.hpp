#pragma once

#include "estimators/observation.hpp"
#include "inference/rounding.hpp"
#include "inference/samples.hpp"

namespace entrosim {

inline constexpr Interval everywhere{-infinity, infinity}, nowhere{infinity, -infinity};

/// A sample of numbers, with what its values show of their rounding.
class Measurements {
 public:
  /// Whether a single column may be sorted, which it may not if its rows go with others.
  enum class Rows : std::uint8_t { in_any_order, as_given };
  /// `options` outlives it. Throws InputError for a bad `resolution`. A single column is sorted
  /// into `room`, if that is given.
  Measurements(DataSample sample, const EstimateOptions& options, std::span<double> room = {},
               Rows rows = Rows::in_any_order);
  /// For an estimate that rare ties do not move: a large sample as some random rows
  /// show it, with no sort of the rest. Empty unless they show no fault, and at most rare ties.
  static std::optional<Measurements> at_a_glance(const DataSample& sample,
                                                 const EstimateOptions& options);

  /// For rows as given, of which so many from the `first` are a sample of their own. The others may
  /// hide that those are copies, or are rounded more coarsely.
  void look_at_part(std::size_t first, std::size_t count, const std::string& name);

  const DataSample& sample() const { return sample_; }
  std::size_t dimension() const { return sample_.columns.size(); }
  const Extent& extent(std::size_t column) const { return extents_[column]; }
  const ColumnRounding& rounding(std::size_t column) const { return roundings_[column]; }

  /// Throws InputError unless the data could come from a density. With a resolution of 0 that asks
  /// only that no column is constant.
  void require_density() const;
  /// Whether that throws.
  bool lacks_density() const { return !refusal().empty(); }
  /// Whether over 1% of the rows share a value that neither rounding nor a stated step explains.
  bool has_large_atom() const;
  /// Why they could not, whatever the resolution; empty if they could.
  const std::string& fault() const { return fault_; }
  enum class Cause : std::uint8_t { none, atoms, flat, other };
  Cause cause() const { return cause_; }

  /// Which rounding is undone: the one that the user states; failing that, the one that the values
  /// show; or the coarser of the two.
  enum class Step : std::uint8_t { stated, stated_or_shown, coarser };
  bool is_rounded(std::size_t column, Step step) const;
  bool is_rounded(Step step) const;
  /// The median width over which a column's values are spread, which may be 0.
  double typical_width(std::size_t column, Step step) const;

  /// The values that estimators get. If one column is sorted, `rows` below are places in that
  /// order.
  const Values& column(std::size_t index) const { return columns_[index]; }
  /// Puts the chosen rows in `observation`, or all of them.
  std::span<double> copy_to(Observation& observation,
                            std::span<const std::uint32_t> rows = {}) const;
  /// Moves each value of those rows at random within its width. None leaves its column's
  /// interval in `room`, if that is given, or moves at all if it lies outside.
  void spread(std::span<double> points, std::span<const std::uint32_t> rows, Step step,
              RandomEngine& engine, BoxView room = {}) const;
  /// The one column, spread likewise and in ascending order. Not for data taken at a glance.
  void spread_in_order(std::span<double> sorted, Step step, Stream noise) const;

 private:
  const std::string& refusal() const;
  double stated(std::size_t column) const;
  bool uses_shown(std::size_t column, Step step) const;

  DataSample sample_;
  std::vector<Values> columns_;
  const EstimateOptions* options_;
  std::vector<Extent> extents_;
  std::vector<ColumnRounding> roundings_;
  std::string constant_;  // why a constant column has no density, if there is one
  std::string fault_;
  Cause cause_ = Cause::none;
};

}  // namespace entrosim
