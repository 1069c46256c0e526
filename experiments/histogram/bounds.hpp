#pragma once

#include <string>

#include "histogram/model.hpp"

/// The assumptions and bounds of Giurcăneanu, Luosto and Kontkanen, "On the Performance of
/// Histogram-Based Entropy Estimators". docs/histogram.md states them.
namespace entrosim::histogram {

/// Each is empty if the assumption holds, and otherwise says why it does not.
struct Assumptions {
  Assumptions(const Distribution& law, const Partition* partition, const Model& model);

  std::string a1;  // the bins cover exactly a bounded support
  std::string a2;  // the density is bounded away from zero
  std::string a3;  // the edges lie on a grid that is coarse beside n

  /// The least density and width, with the bins rescaled to unit volume. NaN for a discrete law.
  double rho = missing;
  double delta = missing;
};

/// Lemma 3.1: on Ω_η, c₋·χ²/2 ≤ KL(ŝ‖s_M) ≤ c₊·χ²/2.
constexpr double c_plus(double eta) { return (1 + eta) / square(1 - eta); }
constexpr double c_minus(double eta) { return (1 - eta) / square(1 + eta); }

class Bounds {
 public:
  Bounds(const Model& model, double rho, double delta);

  /// The logarithms of the bounds on P[Ω^c], of Eq. (7) and of Remark 3.2.
  double log_probability(double eta) const { return log_bernstein(eta, delta_); }
  double log_probability_on_grid(double eta) const {
    return log_bernstein(eta, square(std::log(n_)) / n_);
  }

  /// Proposition 3.1, given P[Ω^c].
  double restricted_bias_lower(double eta, double outside) const {
    return c_plus(eta) * miller_bias() - a_ * std::sqrt(outside);
  }
  double restricted_bias_upper(double eta, double outside) const {
    return c_minus(eta) * miller_bias() +
           (c_minus(eta) / (rho_ * delta_) + a_) * std::sqrt(outside);
  }

  /// −(D − 1)/(2n), to which the sampling bias tends.
  double miller_bias() const { return -(bins_ - 1) / (2 * n_); }
  /// Proposition 4.1, and Remark 4.1.
  double variance() const { return 9 * square(std::log(n_)) / (4 * n_); }
  double variance_sharp() const { return n_ * square(largest_step()) / 4; }
  /// The most that moving one point can change Ĥ.
  double largest_step() const { return (2 * std::log(n_) + log_width_ratio_) / n_; }
  /// E (χ²)², exactly.
  double chi4() const {
    return (square(bins_) - 1 + (inverse_sum_ - square(bins_) - 2 * bins_ + 2) / n_) / square(n_);
  }
  /// Proposition 4.2, with that moment in place of its unknown constants.
  double restricted_variance(double eta) const {
    return square(a_ + c_plus(eta) / 2 * std::sqrt(chi4()));
  }

 private:
  double log_bernstein(double eta, double width) const {
    return std::log(2 / width) - n_ * rho_ * width * square(eta) / (2 * (1 + eta / 3));
  }

  double n_;
  double bins_;
  double rho_;
  double delta_;
  double a_;  // −ln min(ρ, δ)/√n
  double log_width_ratio_;
  double inverse_sum_ = 0;  // Σ 1/p_j
};

}  // namespace entrosim::histogram
