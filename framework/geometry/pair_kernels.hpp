#pragma once

#include <cstddef>
#include <span>

/// The vector kernels behind Gaussian pair sums.
namespace entrosim {

/// Σe^(−u), Σu·e^(−u) and Σu²·e^(−u).
struct GaussianSums {
  double plain = 0;
  double first = 0;
  double second = 0;
};

/// Points axis by axis, `stride` apart. Each column can be read 7 places past its end.
struct Columns {
  const double* values;
  std::size_t stride;
  std::size_t dimension;
};

/// Adds the terms of point i with the points from `from` up to `to`, where u = (scale·distance)².
void add_gaussians(const Columns& points, std::size_t i, std::size_t from, std::size_t to,
                   double scale, GaussianSums& sums);

/// power[m] = |Σ exp(i·(m + 1)·step·(x − centre))|², where step·|x − centre| ≤ π.
void power_spectrum(std::span<const double> values, double centre, double step,
                    std::span<double> power);

}  // namespace entrosim
