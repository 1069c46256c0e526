#pragma once

#include <array>
#include <vector>

#include "distributions/distribution.hpp"

namespace entrosim {

/// The quantile function of a law on the line, by cubic pieces, with |F(x(u)) − u| below 10⁻¹⁰.
/// (Hörmann and Leydold, "Continuous Random Variate Generation by Fast Numerical Inversion".)
class InverseCdf {
 public:
  explicit InverseCdf(const Density& law);

  double operator()(double u) const;

 private:
  struct Piece {
    double below;  // the mass to its left
    double mass;
    Interval span;
    std::array<double, 3> cubic;  // x − span.low, as a polynomial in the share t of the mass

    double at(double t) const {
      return std::min(span.low + t * (cubic[0] + t * (cubic[1] + t * cubic[2])), span.high);
    }
  };

  void cover(const Density& law, Interval span);

  std::vector<Piece> pieces_;
  std::vector<std::uint32_t> guide_;  // the piece at each of evenly spaced u
};

}  // namespace entrosim
