#pragma once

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
CountLimits omega_limits(std::int64_t n, std::span<const double> probabilities, double eta);

}  // namespace entrosim::histogram
