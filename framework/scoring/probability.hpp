#pragma once

#include <optional>

#include "engine/recorder.hpp"
#include "statistics/weighted.hpp"

namespace entrosim {

/// One probability, by each method that ran.
struct ProbabilityByMethod {
  const Tally* plain = nullptr;  // its counter 0 has the hits
  std::optional<Weighted> importance{};
  std::optional<double> log_exact{};

  bool any() const { return plain || importance || log_exact; }

  /// Puts NAME, NAME_importance and NAME_exact with their log10 twins, and judges their agreement.
  void put(const Recorder& out, const Quantity& measure) const;
  /// Puts −ln(probability)/n by each method, as `rate`, `rate_importance` and `rate_exact`.
  void put_rates(const Recorder& out, double n) const;

  /// By the sharpest method. The margin is a share of the bound, so that it does not underflow.
  Comparison at_most(double log_bound) const { return compare(log_bound, true); }
  Comparison at_least(double log_bound) const { return compare(log_bound, false); }

  /// The rate by the sharpest method.
  Estimate best_rate(double n) const;

 private:
  Estimate simulated() const;
  Comparison compare(double log_bound, bool upper) const;
};

/// A limit theorem says nothing of any one n. Its verdict is that the distance from the limit is no
/// greater at the largest n than at the smallest; a failure of that is only inconclusive.
void judge_approach(const Recorder& out, const Quantity& claim, const Estimate& first,
                    const Estimate& last, bool assumptions_met);

/// The distance of an estimate from a limit.
Estimate distance_from(const Estimate& estimate, double limit);

}  // namespace entrosim
