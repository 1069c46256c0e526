#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/numbers.hpp"
#include "information/count_limits.hpp"

/// The event Ω_η = { |k_j/n − p_j| ≤ η·p_j for every j }.
namespace entrosim::histogram {

/// Equality is inside Ω, whichever way n·p was rounded: this share of n·p is allowed for that.
inline constexpr double rounding_allowance = 16 * 0x1p-52;

/// The least η that admits the count k, in a bin that expects `mean`. An empty bin is never inside.
/// All three methods rest on this one expression, so they agree on every count.
inline double level_of(double k, double mean) {
  return k == 0 ? infinity : std::abs(k - mean) * (1 / mean) - rounding_allowance;
}

/// For each bin, the counts whose level is at most η.
inline CountLimits omega_limits(std::int64_t n, std::span<const double> probabilities, double eta) {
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
