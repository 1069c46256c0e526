#pragma once

#include "statistics/calculus.hpp"

namespace entrosim {

/// g(x)·exp(`log_weight`), which can be in the range of doubles where neither factor is.
using WeightedFunction = std::function<double(double x, double log_weight)>;

/// As `integrate`, for a g whose mass may lie at any distance from a knot, however small or large.
///
/// A tail, and any end of a piece at which g is steep, is integrated in t = ln(distance), as far as
/// doubles go. A power of the distance is an exponential in t, so what lies beyond is extrapolated
/// as one, and counts towards the error as far as g is no pure power.
Integral integrate_improper(const WeightedFunction& g, std::span<const double> knots,
                            double tolerance);

}  // namespace entrosim
