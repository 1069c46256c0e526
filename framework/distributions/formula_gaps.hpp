#pragma once

#include <vector>

#include "config/formula.hpp"
#include "geometry/box.hpp"

namespace entrosim {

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
