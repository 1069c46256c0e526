#pragma once

#include <string>
#include <vector>

#include "config/formula.hpp"
#include "geometry/box.hpp"

namespace entrosim {

struct FormulaKnots {
  std::vector<double> knots;  // ascending and finite
  double unresolved = 0;      // the mass of features too narrow for doubles, at most
};

/// Knots that lead quadrature to every feature of a formula in x. A scan alone would step over a
/// narrow spike. But a spike sits where an inner expression, such as x − 0.3, crosses zero or
/// turns; so those places are found, and knots close in on each from both sides.
FormulaKnots find_formula_knots(const std::string& text, const Formula& f, Interval support);

}  // namespace entrosim
