#pragma once

#include <cmath>
#include <optional>

namespace entrosim {

/// Whole numbers, held as doubles.
struct Fraction {
  double numerator;
  double denominator;
};

/// The first continued-fraction convergent within `tolerance` of x, if its denominator is at most
/// `largest`. It recovers the 2/7 or 0.05 that a user typed.
inline std::optional<Fraction> as_fraction(double x, double largest, double tolerance) {
  Fraction previous{1, 0};
  Fraction current{std::floor(x), 1};
  long double rest = static_cast<long double>(x) - current.numerator;
  while (current.denominator <= largest) {
    if (std::abs(current.numerator / current.denominator - x) <= tolerance) return current;
    if (rest <= 0) break;
    const auto whole = static_cast<double>(std::floor(1 / rest));
    rest = 1 / rest - whole;
    const Fraction next{whole * current.numerator + previous.numerator,
                        whole * current.denominator + previous.denominator};
    previous = current;
    current = next;
  }
  return std::nullopt;
}

/// The points from + i·(to − from)/steps. Where the ends are simple fractions the arithmetic is
/// done in whole numbers, so that each point is the double one gets by typing it: 0.3, not
/// 0.30000000000000004.
class EvenPoints {
 public:
  EvenPoints(double from, double to, double steps) : first_(from), stride_((to - from) / steps) {
    const auto a = as_fraction(from, 1e12, 0);
    const auto b = as_fraction(to, 1e12, 0);
    if (a && b) {
      const double left = a->numerator * b->denominator;
      const double right = b->numerator * a->denominator;
      adopt(left * steps, right - left, a->denominator * b->denominator * steps, steps);
    }
  }

  static EvenPoints by_step(double from, double step, double steps) {
    EvenPoints points(from, step);
    const auto a = as_fraction(from, 1e12, 0);
    const auto b = as_fraction(step, 1e12, 0);
    if (a && b) {
      points.adopt(a->numerator * b->denominator, b->numerator * a->denominator,
                   a->denominator * b->denominator, steps);
    }
    return points;
  }

  double operator()(double i) const { return (first_ + i * stride_) / denominator_; }

 private:
  EvenPoints(double first, double stride) : first_(first), stride_(stride) {}

  void adopt(double first, double stride, double denominator, double steps) {
    if (std::abs(first) + std::abs(stride) * steps > 0x1p53 || denominator > 0x1p53) return;
    first_ = first;
    stride_ = stride;
    denominator_ = denominator;
  }

  double first_;
  double stride_;
  double denominator_ = 1;
};

}  // namespace entrosim
