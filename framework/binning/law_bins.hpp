#pragma once

#include <optional>
#include <string>
#include <vector>

#include "distributions/distribution.hpp"
#include "geometry/partition.hpp"

namespace entrosim {

/// What `partition` takes.
const std::vector<Parameter>& partition_parameters();

/// The settings that a partition gives for one of its axes: a map with `edges`, `bins` (and perhaps
/// `range`) or `quantiles`, none of them per axis any more.
Node partition_axis(const Node& partition, std::size_t axis, std::size_t dimension);

/// Which of "edges", "bins" and "quantiles" the settings of an axis have.
std::string partition_rule(const Arguments& arguments);

/// Reads the fixed edges of an axis. `law` may be null if they do not depend on it.
std::vector<double> axis_edges(Arguments& arguments, const Distribution* law, std::size_t axis);

/// Throws ValueError, giving the mass, if the law has any outside the range.
void require_cover(const Distribution& law, BoxView range);

struct NamedPartition {
  Partition partition;
  std::string identity;
};

/// Reads a partition that covers all of the law's mass.
NamedPartition read_partition(const Node& node, const Distribution& law,
                              const Variables& variables);

/// The bins of positive probability.
struct Bins {
  std::vector<double> probabilities;
  std::vector<double> log_widths;  // log volumes in several dimensions; zeros for a discrete law
  std::size_t total = 0;           // with the bins of probability zero
  double mean_log_width = 0;       // likewise
  Interval log_width_range{0, 0};  // likewise
};

/// Without a partition the law is discrete, and each of its points is a bin.
Bins bin_law(const Distribution& law, const Partition* partition);

}  // namespace entrosim
