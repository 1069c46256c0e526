#pragma once

#include <optional>

#include "engine/recorder.hpp"
#include "statistics/estimates.hpp"
#include "statistics/weighted.hpp"

namespace entrosim {

/// One probability, by each method that ran.
struct ProbabilityByMethod {
  Share plain;
  std::optional<Weighted> importance{};
  std::optional<double> log_exact{};

  bool any() const { return plain || importance || log_exact; }

  /// Puts NAME, NAME_importance and NAME_exact with their log10 twins, and judges their agreement.
  void put(const Recorder& out, const Quantity& quantity) const;
  /// Puts −ln(probability)/n by each method, as `rate`, `rate_importance` and `rate_exact`.
  void put_rates(const Recorder& out, double n) const;

  /// By the sharpest method. The margin is a share of the bound, so that it does not underflow.
  Comparison at_most(double log_bound) const { return compare(log_bound, true); }
  Comparison at_least(double log_bound) const { return compare(log_bound, false); }

  /// The rate by the sharpest method.
  Estimate best_rate(double n) const;

 private:
  Comparison compare(double log_bound, bool upper) const;
};

}  // namespace entrosim
