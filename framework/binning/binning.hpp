#pragma once

#include "binning/bin_rule.hpp"
#include "binning/counts.hpp"
#include "geometry/kd_tree.hpp"

namespace entrosim {

/// The bins of one axis: fixed edges, or else a rule. With neither, each distinct value is a bin.
struct AxisBins {
  std::vector<double> edges{};
  BinRulePtr rule{};
  std::optional<Interval> range{};  // for the rule to cover; by default the sample's
};

/// How a sample becomes counts. Only occupied bins are listed, so any number of bins in any
/// dimension will do.
class Binning {
 public:
  /// Each distinct point is a symbol, of `alphabet` possible ones; by default those seen.
  explicit Binning(double alphabet = 0) : axes_(1), alphabet_(alphabet) {}
  /// An entry for each axis, or one for all. Without widths, the bins are only symbols.
  explicit Binning(std::vector<AxisBins> axes, bool has_widths = true);

  bool by_distinct_points() const { return axes_[0].edges.empty() && !axes_[0].rule; }
  bool depends_on_sample() const;
  bool has_widths() const { return has_widths_; }
  const AxisBins& axis(std::size_t index) const { return axes_[index % axes_.size()]; }

  /// One thread's buffers.
  struct Workspace {
    std::vector<double> edges;
    std::vector<double> values;
    std::vector<std::uint64_t> cells;
    std::vector<std::uint64_t> ranks;
    std::vector<double> log_widths;  // by point
    std::vector<double> axis_log_widths;
    std::vector<std::uint32_t> places;
    std::vector<Occupied> occupied;
  };

  /// The counts refer to the workspace. Throws ValueError if points lie outside the bins.
  Counts count(const PointSet& points, Workspace& work) const;

 private:
  std::vector<AxisBins> axes_;
  bool has_widths_ = false;
  double alphabet_ = 0;
};

using BinningPtr = std::shared_ptr<const Binning>;

}  // namespace entrosim
