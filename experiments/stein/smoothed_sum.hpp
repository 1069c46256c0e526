#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers.hpp"

namespace entrosim::stein {

/// S = X₁ + … + Xₙ + s·Z, for independent X on finitely many values and a standard normal Z.
///
/// Its upper tail comes from inverting M(z) = E exp(z·S) along the line z = θ + it, for any θ > 0:
///   P[S > c] = (1/2π)·∫ M(z)·exp(−z·c)/z dt.
/// That is as right on or near a lattice, where |M| returns to its peak again and again, as far
/// from one; the noise s·Z ends the integral near t = 8/s. With θ at the saddle point of
/// M(θ)·exp(−θ·c), the tail keeps its relative accuracy at any depth.
class SmoothedSum {
 public:
  /// `law` is positive, and sums to 1.
  SmoothedSum(std::span<const double> values, std::span<const double> law, std::int64_t n,
              double noise)
      : values_(values), law_(law), n_(as_real(n)), noise_(noise) {}

  /// ln P[S > c].
  double log_tail(double c) const;
  /// The c with P[S > c] = `chance`, which is at most ½.
  double upper_quantile(double chance) const;

 private:
  /// The law of one X after weighting by exp(θ·X), and ln M(θ).
  struct Tilt {
    std::vector<long double> law;
    long double log_generating;
    double mean;      // of S
    double variance;  // of one X
  };
  /// The terms of the trapezoid rule that are not negligible, without their factor exp(−z·c).
  struct Contour {
    double theta;
    Tilt tilt;
    std::vector<std::pair<double, std::complex<double>>> terms;  // each with its t

    double log_tail(double c) const;
  };

  Tilt tilted(double theta) const;
  /// The θ at which an increasing `excess` is zero, but no nearer to the pole at 0 than 1/sd(S).
  double tilt_where(const auto& excess) const;
  double period(double theta, const Tilt& tilt) const;
  Contour contour(double theta) const;

  std::span<const double> values_;
  std::span<const double> law_;
  double n_;
  double noise_;
};

}  // namespace entrosim::stein
