#pragma once

#include <string>
#include <vector>

#include "config/formula.hpp"
#include "geometry/box.hpp"

/// What must be found out about a formula before it can be integrated as a density.
namespace entrosim {

struct FormulaKnots {
  std::vector<double> knots;  // ascending and finite
  double unresolved = 0;      // the mass of features too narrow for doubles, at most
};

/// Knots that lead quadrature to every feature of a formula in x. A scan alone would step over a
/// narrow spike. But a spike sits where an inner expression, such as x − 0.3, crosses zero or
/// turns; so those places are found, and knots close in on each from both sides.
FormulaKnots find_formula_knots(const std::string& text, const Formula& f, Interval support);

/// A stretch on which a formula is positive, but out of the reach of doubles: it underflows or
/// cancels to zero there, or x is too large. A low power of the density may still have mass there.
struct FormulaGap {
  Interval span;
  double edge;    // the last x with a sound value
  double height;  // that value, which bounds those in the gap
  /// In a tail the formula falls at least like |x|^(−exponent), and if it is a `power`, just so.
  double exponent = 0;
  bool power = false;

  /// ln of the formula in a tail that is a power.
  double log_height(double x) const;
  /// ln of a bound on the integral of its power `order` over a part of the gap.
  double log_bound(double order, Interval part) const;
};

/// `f` is `text`, compiled.
std::vector<FormulaGap> find_formula_gaps(const std::string& text, const Formula& f,
                                          std::span<const double> knots, Interval support);

}  // namespace entrosim
