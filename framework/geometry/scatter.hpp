#pragma once

#include <span>
#include <vector>

#include "geometry/point_set.hpp"

namespace entrosim {

/// W = Σ (x − x̄)(x − x̄)ᵀ, for some axes of each of some samples. It keeps its buffers for the next.
class Scatter {
 public:
  using Axes = std::span<const std::size_t>;

  /// The samples lie one after another. They and the list outlive its use.
  void assign(const SampleGroup& samples, Axes axes);
  /// For each sample, ln det of the block of W at those places in that list. It is NaN if the block
  /// is singular to rounding. Valid until the next call.
  std::span<const double> log_determinants(Axes places);

 private:
  double by_whitening(std::size_t sample, Axes places) const;

  SampleGroup samples_;
  Axes axes_;
  /// Σ u·uᵀ over the points, for u = (1, x − c) and a central point c. The entry (i, j) of sample r
  /// is at (i·stride + j)·count + r, for i ≤ j.
  std::vector<double> products_;
  std::size_t stride_ = 0;
  std::vector<double> pivots_, logs_;  // interleaved likewise
};

/// Σ (x − x̄)² for each of 8 or more interleaved samples in ascending order; see line_kernels.hpp.
void sums_of_squares(std::span<const double> sorted, std::span<double> sums);

}  // namespace entrosim
