#pragma once

#include <string>
#include <vector>

#include "binning/counts.hpp"
#include "geometry/kd_tree.hpp"

namespace entrosim {

/// How a sample becomes counts: by its distinct points, by fixed bins, or by bins that follow the
/// sample. Only occupied bins are listed, so any number of bins in any dimension will do.
class Binner {
 public:
  /// Without a partition each distinct point is a bin. `law` is null for a user's data, whose own
  /// range and quantiles then stand in for the law's.
  Binner(const Node* partition, const Distribution* law, std::int64_t n, std::size_t dimension);

  const std::string& identity() const { return identity_; }

  /// Whether the edges follow the sample.
  bool moves() const;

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
  enum class Rule : std::uint8_t {
    distinct,
    fixed,
    equal,
    quantiles,
    sturges,
    scott,
    freedman_diaconis,
    sqrt
  };
  struct AxisRule {
    Rule rule = Rule::distinct;
    std::vector<double> edges;
    std::int64_t bins = 0;
    std::optional<Interval> range;
  };

  static AxisRule read_axis(Arguments& arguments, const Distribution* law, std::size_t axis);
  /// Puts the edges for these values, or their distinct values, into the workspace.
  static void find_edges(const AxisRule& rule, Workspace& work);
  static double rule_width(Rule rule, std::span<const double> sorted);

  std::vector<AxisRule> axes_;
  bool has_widths_;
  double alphabet_ = 0;  // of a discrete law without a partition
  std::string identity_ = "none";
};

/// Whether the partition names a rule, or the sample's range.
bool follows_sample(const Node& partition);

}  // namespace entrosim
