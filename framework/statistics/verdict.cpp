#include "statistics/verdict.hpp"

#include <algorithm>
#include <cmath>

#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// The standard error that the 95% limit on the side of `other` implies. It takes in Student's
/// factor, and any widening for what the simulation may have missed.
double error_towards(const Estimate& estimate, double other) {
  if (std::isnan(estimate.se)) return 0;
  const double reach =
      other > estimate.value ? estimate.high - estimate.value : estimate.value - estimate.low;
  return std::max(estimate.se, reach / z_95);
}

double tolerance(double a, double b, double rounding) {
  const double size = std::min(std::abs(a), std::abs(b));
  return rounding + (std::isfinite(size) ? 1e-9 * size : 0);
}

/// The chance of `hits` or a count further out on the same side of the mean.
double binomial_p_value(std::int64_t hits, std::int64_t trials, double probability) {
  const auto h = static_cast<double>(hits);
  const auto r = static_cast<double>(trials);
  const double p = std::clamp(probability, 0.0, 1.0);
  const double variance = r * p * (1 - p);
  if (variance > 1e7) return normal_cdf(-(std::abs(h - r * p) - 0.5) / std::sqrt(variance));
  if (h > r * p) return beta_lower(h, r - h + 1, p);
  return hits == trials ? 1 : beta_upper(h + 1, r - h, p);
}

}  // namespace

Comparison Comparison::at_most(const Estimate& value, const Estimate& bound, double rounding) {
  Comparison result;
  result.margin_ = bound.value - value.value;
  if (result.margin_ < 0 && -result.margin_ <= tolerance(value.value, bound.value, rounding)) {
    result.margin_ = 0;
  }
  result.error_ = std::hypot(error_towards(value, bound.value), error_towards(bound, value.value));
  if (result.error_ > 0) result.p_value_ = normal_cdf(-std::abs(result.margin_) / result.error_);
  return result;
}

Comparison Comparison::at_least(const Estimate& value, const Estimate& bound, double rounding) {
  const Estimate& smaller = bound;
  const Estimate& larger = value;
  return at_most(smaller, larger, rounding);
}

Comparison Comparison::equal(const Estimate& a, const Estimate& b, double rounding) {
  Comparison result;
  result.equality_ = true;
  result.margin_ = tolerance(a.value, b.value, rounding) - std::abs(a.value - b.value);
  result.error_ = std::hypot(error_towards(a, b.value), error_towards(b, a.value));
  return result;
}

Comparison Comparison::share_at_most(std::int64_t hits, std::int64_t trials, double bound) {
  Comparison result;
  result.margin_ = bound - static_cast<double>(hits) / static_cast<double>(trials);
  result.p_value_ = bound >= 1 ? 0 : binomial_p_value(hits, trials, bound);
  return result;
}

Comparison Comparison::share_at_least(std::int64_t hits, std::int64_t trials, double bound) {
  return share_at_most(trials - hits, trials, 1 - bound);
}

Comparison Comparison::share_equal(std::int64_t hits, std::int64_t trials, double probability) {
  const auto r = static_cast<double>(trials);
  Comparison result;
  result.equality_ = true;
  result.margin_ = -std::abs(static_cast<double>(hits) / r - probability);
  // The standard error with which the normal test has the exact test's p-value.
  const double z = -normal_quantile(std::max(binomial_p_value(hits, trials, probability), 1e-300));
  result.error_ =
      z > 1 ? -result.margin_ / z
            : std::max(-result.margin_, std::sqrt((probability * (1 - probability) + 1 / r) / r));
  return result;
}

Comparison Comparison::assuming(bool met) const {
  Comparison result = *this;
  if (!met) result.overruled_ = Verdict::assumption_not_met;
  return result;
}

Comparison Comparison::vacuous_if(bool says_nothing) const {
  Comparison result = *this;
  if (says_nothing) result.overruled_ = std::max(overruled_, Verdict::vacuous);
  return result;
}

Comparison Comparison::inconclusive_if(bool unreliable) const {
  Comparison result = *this;
  if (unreliable) result.overruled_ = std::max(overruled_, Verdict::inconclusive);
  return result;
}

Comparison Comparison::doubted_if(bool few_realizations) const {
  Comparison result = *this;
  result.doubted_ = doubted_ || few_realizations;
  return result;
}

Comparison Comparison::scaled(double factor) const {
  Comparison result = *this;
  result.margin_ *= factor;
  result.error_ *= factor;
  return result;
}

Comparison::Decision Comparison::decide(std::size_t comparisons) const {
  const double level = verdict_level / static_cast<double>(comparisons);
  const double margin = equality_ ? margin_ - normal_quantile(level / 2) * error_ : margin_;
  if (overruled_ != Verdict::none) return {overruled_, margin};
  const bool decided = !std::isnan(margin) && std::isfinite(error_) && p_value_ < level;
  if (!decided || (doubted_ && margin < 0)) return {Verdict::inconclusive, margin};
  return {margin >= 0 ? Verdict::holds : Verdict::violated, margin};
}

}  // namespace entrosim
