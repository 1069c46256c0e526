#include "histogram/omega.hpp"

#include <algorithm>

namespace entrosim::histogram {

CountLimits omega_limits(std::int64_t n, std::span<const double> probabilities, double eta) {
  CountLimits limits{n, probabilities, {}};
  for (const double p : probabilities) {
    const double mean = as_real(n) * p;
    const auto outside = [&](std::int64_t k) { return level_of(as_real(k), mean) > eta; };
    CountRange range{std::max<std::int64_t>(1, static_cast<std::int64_t>(mean * (1 - eta)) - 1),
                     std::min(n, static_cast<std::int64_t>(mean * (1 + eta)) + 1)};
    while (as_real(range.least) < mean && outside(range.least)) ++range.least;
    while (range.most >= range.least && outside(range.most)) --range.most;
    limits.ranges.push_back(range);
  }
  return limits;
}

}  // namespace entrosim::histogram
