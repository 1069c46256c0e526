#pragma once

#include <cmath>
#include <concepts>
#include <limits>
#include <span>
#include <vector>

namespace entrosim {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// A count, for use in a formula.
constexpr double as_real(std::integral auto count) { return static_cast<double>(count); }

constexpr double square(double x) { return x * x; }

/// x·ln x, which is 0 at 0.
inline double x_log_x(double x) { return x > 0 ? x * std::log(x) : 0; }

/// A sum with the rounding of extended precision, for lists as long as the number of bins.
inline double sum_of(std::span<const double> values) {
  long double sum = 0;
  for (const double value : values) sum += value;
  return static_cast<double>(sum);
}

/// One list after the other.
inline std::vector<double> joined(std::span<const double> first, std::span<const double> second) {
  std::vector<double> both(first.begin(), first.end());
  both.insert(both.end(), second.begin(), second.end());
  return both;
}

/// ln Σ exp(x), without overflow; −∞ for an empty list.
inline double log_sum_exp(std::span<const double> logs) {
  double largest = -infinity;
  for (const double x : logs) largest = std::fmax(largest, x);
  if (std::isinf(largest)) return largest;
  long double sum = 0;
  for (const double x : logs) sum += std::exp(x - largest);
  return largest + static_cast<double>(std::log(sum));
}

}  // namespace entrosim
