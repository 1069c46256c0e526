#include "statistics/weighted.hpp"

#include <cmath>

#include "statistics/estimates.hpp"
#include "statistics/special.hpp"

namespace entrosim {

Weighted weighted_probability(const Tally& scores, double log_bound) {
  // The sample variance can be 0 while a different score comes too seldom to have been seen.
  const double one_draw = 1 / static_cast<double>(scores.realizations());
  Estimate mean = Moments(scores).mean().widened(3.7 * one_draw);
  if (mean.value > 0) mean.se = std::hypot(mean.se, one_draw);
  return {mean.clamped(0, std::exp(-log_bound)), log_bound};
}

void conditional_variables(double score, std::span<const double> values,
                           std::vector<double>& variables) {
  variables.assign(1, score);
  for (const double y : values) variables.insert(variables.end(), {score * y, score * (y + 1)});
}

Estimate conditional_mean(const Tally& tally, std::size_t index) {
  const long double weight = tally.sum(0, 1).value();
  if (weight == 0) return {};
  const long double ratio = tally.sum(1 + 2 * index, 1).value() / weight;
  // Σ w²·(y − ratio)², where the second variable of the pair supplies Σ w²·y.
  const ExactSum ww = tally.sum(0, 2);
  const ExactSum wwyy = tally.sum(1 + 2 * index, 2);
  const long double twice_wwy = (tally.sum(2 + 2 * index, 2) - wwyy - ww).value();
  const long double residual =
      std::max(0.0L, wwyy.value() - ratio * twice_wwy + ratio * ratio * ww.value());
  const auto value = static_cast<double>(ratio);
  const auto effective =
      static_cast<double>(weight * weight / ww.value());  // the hits that it is worth
  if (effective < 2) return {value, infinity, -infinity, infinity};
  const double se =
      static_cast<double>(std::sqrt(residual) / weight) * std::sqrt(effective / (effective - 1));
  return Estimate{value, se, value, value}.widened(student_95(effective - 1) * se);
}

}  // namespace entrosim
