#pragma once

#include <optional>
#include <span>
#include <vector>

#include "information/types.hpp"

namespace entrosim::stein {

/// Two laws on one alphabet. Letters with the same likelihood ratio are one, and so are those that
/// P₀ never gives: a test rejects on any of them for free.
struct Hypotheses {
  Hypotheses(std::span<const double> null, std::span<const double> alternative);

  /// ln(P₁ⁿ/P₀ⁿ) of a sample; a letter that only one law gives counts as ±10²⁸⁰.
  [[nodiscard]] double log_ratio(std::span<const double> counts) const;

  std::vector<double> p0;
  std::vector<double> p1;
  std::vector<double> log_ratios;
  double divergence;  // D(P₀‖P₁)
  /// The central moments of ln(P₁/P₀) under P₀; NaN if the divergence is infinite.
  double variance = 0;
  double third = 0;
  double fourth = 0;
};

/// Rejects P₀ above the threshold of the log ratio, and at it with probability `share`.
struct Test {
  double threshold;
  double share;
  double tolerance;  // ratios that differ by no more are one
  double doubt = 0;  // of an approximate threshold
  double log_beta = 0;

  [[nodiscard]] double rejection(double log_ratio) const {
    return log_ratio > threshold + tolerance ? 1 : log_ratio < threshold - tolerance ? 0 : share;
  }
};

/// The most powerful test of each level, from the law of the log ratio under P₀. Only its bulk
/// matters, even for a β far below the range of doubles: β = E₀[ratio; accepted], and no accepted
/// sample has a ratio above the threshold's.
class NeymanPearson {
 public:
  NeymanPearson(const Hypotheses& hypotheses, std::int64_t n);

  /// Infinite where the exact test is out of reach.
  [[nodiscard]] double operations() const;
  /// Whether an expansion about the normal law may stand in for the exact test.
  [[nodiscard]] bool nearly_normal() const;
  /// There, the threshold comes from a Cornish–Fisher expansion, and log_beta is NaN.
  [[nodiscard]] Test test(double level) const;

 private:
  [[nodiscard]] std::vector<std::pair<double, double>> law_of_ratio() const;
  [[nodiscard]] double log_floor() const;

  const Hypotheses* hypotheses_;
  std::int64_t n_;
  std::optional<Lattice> lattice_;
};

}  // namespace entrosim::stein
