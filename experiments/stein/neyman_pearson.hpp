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
  double log_ratio(std::span<const double> counts) const;

  std::vector<double> p0;
  std::vector<double> p1;
  std::vector<double> log_ratios;
  double divergence;    // D(P₀‖P₁)
  double variance = 0;  // of ln(P₁/P₀) under P₀; NaN if the divergence is infinite
};

/// Rejects P₀ above the threshold of the log ratio, and at it with probability `share`. A smoothed
/// test first adds normal noise to the log ratio.
struct Test {
  double threshold;
  double share;
  double tolerance;  // ratios that differ by no more are one
  double noise = 0;  // its standard deviation
  double log_beta = 0;

  /// The chance that it rejects.
  double rejection(double log_ratio) const;
  /// About the most by which the noise raises β, as a share of β.
  double loss() const { return noise / 4; }
};

/// The most powerful test of each level, from the law of the log ratio under P₀. Only its bulk
/// matters, even for a β far below the range of doubles: β = E₀[ratio; accepted], and no accepted
/// sample has a ratio above the threshold's.
class NeymanPearson {
 public:
  NeymanPearson(const Hypotheses& hypotheses, std::int64_t n);

  /// Infinite where the log ratio has too many values to list.
  double operations() const;
  /// There, the test is a smoothed one. Its level and β are still exact.
  Test test(double level) const;
  Test smoothed_test(double level) const;

 private:
  std::vector<std::pair<double, double>> law_of_ratio() const;
  double log_floor() const;

  const Hypotheses* hypotheses_;
  std::int64_t n_;
  std::optional<Lattice> lattice_;
};

}  // namespace entrosim::stein
