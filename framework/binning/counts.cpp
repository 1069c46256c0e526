#include "binning/counts.hpp"

#include "core/allowed.hpp"

namespace entrosim {

double Counts::width_term() const {
  double total = 0;
  for (const Occupied& bin : occupied) total += as_real(bin.count) * log_widths[bin.bin];
  return total / n;
}

double Counts::plugin() const {
  double total = 0;
  for (const Occupied& bin : occupied) total += tabulated<x_log_x>(bin.count);
  return (x_log_x(n) - total) / n + width_term();
}

double Counts::smoothed(double lambda) const {
  const double floor = lambda / bins;
  const double empty = bins - seen();
  const double filled = sum([&](double k) { return x_log_x(floor + (1 - lambda) * k / n); });
  return -filled - empty * x_log_x(floor) + lambda * mean_log_width + (1 - lambda) * width_term();
}

CountTable::CountTable(const std::vector<std::int64_t>& counts, double alphabet)
    : alphabet_(alphabet == 0 ? as_real(counts.size()) : alphabet) {
  for (const std::int64_t count : counts) {
    n_ += checked("counts", as_real(count), Allowed::at_least(0));
    if (count > 0) occupied_.push_back({0, count});
  }
  checked("the sum of the counts", n_, Allowed::from_to(1, 0x1p53));
  checked("alphabet", alphabet_, Allowed::at_least(as_real(occupied_.size())));
}

}  // namespace entrosim
