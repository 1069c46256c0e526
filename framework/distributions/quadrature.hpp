#pragma once

#include <optional>

#include "distributions/distribution.hpp"
#include "statistics/calculus.hpp"

/// Entropies without a closed form. Each is right to eight digits, or refused with a ValueError.
namespace entrosim {

/// A function of the point x and of ln f(x), times exp(`log_weight`).
using DensityTerm = std::function<double(Point x, double log_density, double log_weight)>;

/// The integral of a term where the density is positive, in up to three dimensions. Throws
/// ValueError unless the same rule integrates the density to 1. If the term involves another law,
/// its knots count too.
Integral resolved_integral(const Density& law, const DensityTerm& term,
                           const Density* other = nullptr);
/// As `resolved_integral`, by the trapezoidal rule in t, where each coordinate is centre +
/// scale·sinh t. For a smooth density its error falls exponentially with 1/step, so that in three
/// dimensions it needs a hundredth of the points. Empty unless it soon settles and integrates both
/// laws to 1.
std::optional<Integral> smooth_integral_of(const Density& law, const DensityTerm& term,
                                           const Density* other);

/// Whether it is finite, and right to eight digits.
bool is_accepted(const Integral& found);

/// ln of an `integral` of exponentials that may be beyond doubles. It takes them through `exp`, and
/// is repeated in units of the largest, until that is in range.
Integral log_of_integral(const std::function<Integral(const RealFunction& exp)>& integral);

/// A function of ln p and ln q at a point, times exp(`log_weight`).
using PairTerm = std::function<double(double log_p, double log_q, double log_weight)>;

/// ln(p^α·q^(1−α)).
double log_blend(double log_p, double log_q, double order);

/// ln(∫p^α·q^(1−α))/(α − 1), or ∫p·ln(p/q) at α = 1, where `total` sums or integrates a term over
/// the points at which p is positive. If `is_near_one`, it first tries a form that keeps its digits
/// there; α = 1 needs that.
Integral renyi_integral(double order, bool is_near_one,
                        const std::function<Integral(const PairTerm&)>& total);

/// The result of `integrate`; or nothing if a law has over three dimensions, or its adaptive
/// quadratures in three would need too many evaluations. Those are counted, never timed, so that a
/// truth is the same everywhere.
std::optional<double> within_quadrature_budget(const std::function<double()>& integrate);

/// Rényi's entropy from `mean_log_density`(a), the mean of ln f under the density f^a/∫f^a. That is
/// the slope of ln ∫f^a, so the entropy is minus its average from a = 1 to the order. Unlike
/// ln ∫f^α/(1 − α), this loses no digits as α nears 1.
double renyi_by_slope(const RealFunction& mean_log_density, double order);

/// Whether ∫ x^(−exponent) dx diverges at infinity, allowing for the rounding of a typed order. A
/// pole x^(−e) at 0 is the same with 2 − e.
inline bool tail_diverges(double exponent) { return exponent <= 1 + 1e-12; }

/// Rényi's entropy when ∫f^α diverges.
inline double divergent_renyi(double order) { return order < 1 ? infinity : -infinity; }

}  // namespace entrosim
