#pragma once

#include <functional>

#include "core/numbers.hpp"
#include "information/count_limits.hpp"

/// Exact laws of multinomial counts, by convolutions of Poisson laws across the bins.
namespace entrosim {

/// ln P[some count is out of its range], however small; −∞ if that cannot happen.
double log_probability_outside(const CountLimits& limits);

struct RestrictedMoments {
  double log_probability;  // that every count is in its range
  double mean;             // given that; 0 if it cannot happen
  double variance;
};

/// Of the statistic Σ_j term(j, k_j).
RestrictedMoments moments_inside(const CountLimits& limits,
                                 const std::function<double(std::size_t, std::int64_t)>& term);

/// About how many multiplications either of the two takes, whatever the ranges.
double exact_operations(std::int64_t n, std::span<const double> probabilities);
/// And how much memory: each bin has a window of some 20σ.
inline double exact_bytes(std::int64_t n, std::span<const double> probabilities) {
  double bytes = 0;
  for (const double p : probabilities) bytes += 1000 * std::sqrt(as_real(n) * p) + 600;
  return bytes;
}

}  // namespace entrosim
