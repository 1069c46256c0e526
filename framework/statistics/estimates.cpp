#include "statistics/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "statistics/special.hpp"

namespace entrosim {

Moments::Moments(const Tally& tally, std::size_t variable)
    : count_(static_cast<double>(tally.successes())) {
  if (count_ == 0) return;
  const ExactSum r(count_);
  const ExactSum s1 = tally.sum(variable, 1);
  const ExactSum s11 = s1 * s1;
  const ExactSum rs2 = r * tally.sum(variable, 2);
  const ExactSum rr = r * r;
  const ExactSum rrs3 = rr * tally.sum(variable, 3);
  const auto times = [](double factor, const ExactSum& sum) { return ExactSum(factor) * sum; };
  const long double size = count_;
  mean_ = s1.value() / size;
  second_ = std::max(0.0L, (rs2 - s11).value() / (size * size));
  third_ = (rrs3 - s1 * (times(3, rs2) - times(2, s11))).value() / (size * size * size);
  const ExactSum fourth =
      rr * r * tally.sum(variable, 4) - times(4, s1 * rrs3) + s11 * (times(6, rs2) - times(3, s11));
  fourth_ = std::max(second_ * second_, fourth.value() / (size * size * size * size));
}

Estimate Moments::mean() const {
  if (count_ == 0) return {};
  const auto value = static_cast<double>(mean_);
  if (count_ == 1) return {value, infinity, -infinity, infinity};
  const auto se = static_cast<double>(std::sqrt(second_ / (count_ - 1)));
  return Estimate{value, se, value, value}.widened(student_95(count_ - 1) * se);
}

Estimate Moments::positive_estimate(long double value, long double variance,
                                    long double second_order) const {
  const auto rounded = static_cast<double>(value);
  if (count_ == 1) return {rounded, infinity, 0, infinity};
  const auto se = static_cast<double>(std::sqrt(std::max(0.0L, variance)));
  const double reach = std::hypot(se, static_cast<double>(second_order));
  const double factor = rounded > 0 ? std::exp(student_95(count_ - 1) * reach / rounded) : 1;
  return {rounded, se, rounded / factor, rounded * factor};
}

Estimate Moments::variance() const {
  if (count_ < 2) return {};
  const long double r = count_;
  const long double s2 = second_ * r / (r - 1);
  // Where the first-order variance vanishes, as for a fair coin, the error is a skewed χ² of order
  // 1/R.
  return positive_estimate(s2, std::max(fourth_ - s2 * s2 * (r - 3) / (r - 1), 2 * s2 * s2 / r) / r,
                           2 * s2 / r);
}

Estimate Moments::mean_square(double about) const {
  if (count_ == 0) return {};
  const long double m = mean_ - about;
  const long double spread = fourth_ - second_ * second_ + 4 * m * (third_ + m * second_);
  return positive_estimate(second_ + m * m, spread / std::max(1.0, count_ - 1));
}

Estimate root_of(const Estimate& square) {
  const double root = std::sqrt(square.value);
  return {root, root > 0 ? square.se / (2 * root) : square.se, std::sqrt(square.low),
          std::sqrt(square.high)};
}

Estimate Moments::root_mean_square(double about) const {
  // In units of a nearby power of two, since the square may be beyond doubles where its root is
  // not.
  const long double size = std::sqrt(second_) + std::abs(mean_ - about);
  const long double unit = std::isnormal(size) ? std::exp2(std::logb(size)) : 1;
  Moments own = *this;
  own.mean_ = (mean_ - about) / unit;
  own.second_ /= unit * unit;
  own.third_ /= unit * unit * unit;
  own.fourth_ /= unit * unit * unit * unit;
  return root_of(own.mean_square(0)).scaled(static_cast<double>(unit));
}

namespace {

/// The p at which `hits` or more have probability 2.5%.
double clopper_pearson_low(double hits, double trials) {
  if (hits == 0) return 0;
  if (hits == trials) return std::exp(-unseen_events / trials);
  if (std::min(hits, trials - hits) < 1e7)
    return beta_lower_inverse(hits, trials - hits + 1, 0.025);
  // The incomplete beta function grows slow here, and two Cornish–Fisher terms are within 10⁻⁷σ.
  const double mean = hits / (trials + 1);
  const double sd = std::sqrt(mean * (1 - mean) / (trials + 2));
  return mean - z_95 * sd + (square(z_95) - 1) * (1 - 2 * mean) / (3 * (trials + 3));
}

}  // namespace

Estimate proportion(std::int64_t hits, std::int64_t trials) {
  if (trials == 0) return {};
  const auto h = static_cast<double>(hits);
  const auto r = static_cast<double>(trials);
  // 1 − low would cancel for a rare event; its upper limit has a form of its own.
  const double high = hits == 0              ? -std::expm1(-unseen_events / r)
                      : h < 1e7 && 2 * h < r ? beta_lower_inverse(h + 1, r - h, 0.975)
                                             : 1 - clopper_pearson_low(r - h, r);
  return {h / r, std::sqrt(h * (r - h) / r) / r, clopper_pearson_low(h, r), high};
}

Estimate log10_of(const Estimate& estimate, double log_scale) {
  const auto log10 = [&](double x) { return (std::log(x) + log_scale) / std::numbers::ln10; };
  return {log10(estimate.value), estimate.se / estimate.value / std::numbers::ln10,
          log10(estimate.low), log10(estimate.high)};
}

}  // namespace entrosim
