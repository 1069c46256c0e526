#include "statistics/stirling.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/numbers.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// From here on, seven terms of either series are within 10⁻¹⁵ of its sum.
constexpr double series_start = 10;
/// The Bernoulli numbers B₂, B₄, ….
constexpr std::array bernoulli{1.0 / 6,  -1.0 / 30,     1.0 / 42, -1.0 / 30,
                               5.0 / 66, -691.0 / 2730, 7.0 / 6};

/// Σ c_j·y^j, in pairs that do not wait for each other.
double seven_terms(const std::array<double, 7>& c, double y) {
  const double y2 = y * y;
  return (c[0] + c[1] * y) + y2 * (c[2] + c[3] * y) + y2 * y2 * ((c[4] + c[5] * y) + y2 * c[6]);
}

/// ln Γ(x + step) − ln Γ(x), for x > 0 and step ≥ 0.
double log_rise(double x, double step) {
  if (x < series_start) return log_gamma(x + step) - log_gamma(x);
  return (x - 0.5) * std::log1p(step / x) + step * (std::log(x + step) - 1) +
         (stirling_remainder(x + step) - stirling_remainder(x));
}

}  // namespace

// It is Σ B₂ⱼ/(2j·(2j − 1)·x^(2j−1)).
double stirling_remainder(double x) {
  static constexpr std::array coefficients = [] {
    std::array own = bernoulli;
    for (int order = 0; double& c : own) order += 2, c /= order * (order - 1);
    return own;
  }();
  const double inverse = 1 / x;
  return inverse * seven_terms(coefficients, square(inverse));
}

// ψ′(x) = ψ′(x + 1) + 1/x², and for a large x it is (1 + 1/(2x) + Σ B₂ⱼ/x^(2j))/x.
double trigamma_excess(double x) {
  double far = x;
  double skipped = 0;
  for (; far < series_start; ++far) skipped += 1 / square(far);
  const double inverse = 1 / far;
  const double excess = inverse * (0.5 + inverse * seven_terms(bernoulli, square(inverse)));
  return far == x ? excess : x * (skipped + (1 + excess) * inverse) - 1;
}

double log_beta(double a, double b) {
  const auto [small, large] = std::minmax(a, b);
  if (small < series_start) return log_gamma(small) - log_rise(large, small);
  const double sum = a + b;
  return (small - 0.5) * std::log(small / sum) - (large - 0.5) * std::log1p(small / large) -
         std::log(sum / (2 * std::numbers::pi)) / 2 +
         (stirling_remainder(a) + stirling_remainder(b) - stirling_remainder(sum));
}

}  // namespace entrosim
