#pragma once

#include <cstdint>

#include "core/results.hpp"
#include "statistics/tally.hpp"

namespace entrosim {

/// −ln 0.025. An event that R realizations never showed may still have probability 3.69/R.
inline constexpr double unseen_events = 3.6888794541139363;

/// The sample moments of one variable of a tally, formed exactly and rounded once.
/// With a single realization the limits are infinite; with none, everything is missing.
class Moments {
 public:
  explicit Moments(const Tally& tally, std::size_t variable = 0);

  [[nodiscard]] double count() const { return count_; }
  /// With Student's limits.
  [[nodiscard]] Estimate mean() const;
  /// Unbiased. Limits are symmetric in the logarithm, as for the two below, and so never negative.
  [[nodiscard]] Estimate variance() const;
  /// The mean of (x − about)², and its root.
  [[nodiscard]] Estimate mean_square(double about = 0) const;
  [[nodiscard]] Estimate root_mean_square(double about = 0) const;

 private:
  [[nodiscard]] Estimate positive_estimate(long double value, long double variance,
                                           long double second_order = 0) const;

  double count_;
  long double mean_ = 0;
  long double second_ = 0;  // the central moments, with divisor R
  long double third_ = 0;
  long double fourth_ = 0;
};

Estimate root_of(const Estimate& square);

/// hits/trials, with Clopper–Pearson limits.
Estimate proportion(std::int64_t hits, std::int64_t trials);

/// log₁₀ of `estimate`·exp(`log_scale`), for probabilities below the range of doubles.
Estimate log10_of(const Estimate& estimate, double log_scale = 0);

}  // namespace entrosim
