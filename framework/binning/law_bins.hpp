#pragma once

#include <vector>

#include "distributions/distribution.hpp"
#include "geometry/partition.hpp"

namespace entrosim {

/// Throws ValueError, giving the mass, if the law has any outside the range.
void require_cover(const Distribution& law, BoxView range);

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
