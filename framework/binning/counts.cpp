#include "binning/counts.hpp"

#include <cmath>

namespace entrosim {

double Counts::width_term() const {
  double total = 0;
  for (const Occupied& bin : occupied)
    total += static_cast<double>(bin.count) * log_widths[bin.bin];
  return total / n;
}

double Counts::plugin() const { return (x_log_x(n) - sum(tabulated<x_log_x>)) / n + width_term(); }

double Counts::smoothed(double lambda) const {
  const double floor = lambda / bins;
  const double empty = bins - static_cast<double>(occupied.size());
  const double filled = sum(
      [&](std::int64_t k) { return x_log_x(floor + (1 - lambda) * static_cast<double>(k) / n); });
  return -filled - empty * x_log_x(floor) + lambda * mean_log_width + (1 - lambda) * width_term();
}

}  // namespace entrosim
