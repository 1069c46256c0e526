#pragma once

#include <functional>
#include <span>

/// Integrals, roots and minima of functions of one variable.
namespace entrosim {

using RealFunction = std::function<double(double)>;

struct Integral {
  double value = 0;
  double error = 0;  // an estimate, which the caller must look at; infinite if f was not finite
};

/// Adaptive Gauss–Kronrod over the pieces between ascending `knots`, until the error is below
/// `tolerance`·∫|f| or no more can be gained. The outer knots may be infinite, and f may be
/// singular at any knot. A narrow feature is seen only if knots lead to it.
Integral integrate(const RealFunction& f, std::span<const double> knots, double tolerance = 1e-12);

/// A root between a and b, where f has opposite signs, to the last bit or two.
double find_root(const RealFunction& f, double a, double b);

struct Minimum {
  double at;
  double value;
};

/// A local minimum between a and b, by Brent's method.
Minimum find_minimum(const RealFunction& f, double a, double b);

}  // namespace entrosim
