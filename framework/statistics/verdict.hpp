#pragma once

#include <cstdint>

#include "core/results.hpp"

namespace entrosim {

/// The chance that a true claim is called violated anywhere in a case.
inline constexpr double verdict_level = 0.01;

/// The evidence on one claim in one cell. An estimate without a standard error counts as exact.
class Comparison {
 public:
  /// `rounding` is allowed on top of a relative 10⁻⁹. The margin is the distance from the bound.
  static Comparison at_most(const Estimate& value, const Estimate& bound, double rounding = 1e-14);
  static Comparison at_least(const Estimate& value, const Estimate& bound, double rounding = 1e-14);
  /// Holds unless rejected. The margin is how much further apart the two could be.
  static Comparison equal(const Estimate& a, const Estimate& b, double rounding = 1e-14);

  /// The same for a simulated probability, by the exact binomial test.
  static Comparison share_at_most(std::int64_t hits, std::int64_t trials, double bound);
  static Comparison share_at_least(std::int64_t hits, std::int64_t trials, double bound);
  static Comparison share_equal(std::int64_t hits, std::int64_t trials, double probability);

  [[nodiscard]] Comparison assuming(bool met) const;
  [[nodiscard]] Comparison vacuous_if(bool says_nothing) const;
  /// For estimates whose error bar cannot be trusted.
  [[nodiscard]] Comparison inconclusive_if(bool unreliable) const;
  /// For error bars that are sound but for their far tails: a violation is then inconclusive.
  [[nodiscard]] Comparison doubted_if(bool few_realizations) const;
  /// Multiplies the margin by a positive factor.
  [[nodiscard]] Comparison scaled(double factor) const;

  struct Decision {
    Verdict verdict;
    double margin;
  };
  /// Decides as one of `comparisons` that share `verdict_level`, by Bonferroni's rule.
  [[nodiscard]] Decision decide(std::size_t comparisons) const;

 private:
  bool equality_ = false;
  bool doubted_ = false;
  double margin_ = 0;   // of an equality: before the Monte Carlo error is allowed for
  double error_ = 0;    // the margin's standard error
  double p_value_ = 0;  // of a margin this far from zero, were it truly zero
  Verdict overruled_ = Verdict::none;
};

}  // namespace entrosim
