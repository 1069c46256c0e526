#pragma once

#include <cstdint>

#include "geometry/box.hpp"

namespace entrosim {

/// Points one after another. On the torus they lie in the unit cube, whose opposite faces are
/// joined.
struct PointSet {
  std::span<const double> coordinates;
  std::size_t dimension;
  bool torus = false;

  std::size_t size() const { return coordinates.size() / dimension; }
  Point operator[](std::size_t i) const { return coordinates.subspan(i * dimension, dimension); }
  double squared_distance(std::size_t i, std::size_t j) const;
  /// A power of two that makes the largest coordinate about 2⁴⁹⁰. Squared distances then neither
  /// overflow nor, for any gap above 10⁻²⁹⁰ of that coordinate, underflow.
  double safe_scale() const;
};

/// The length of x is √(Σ x_j²), or else the greatest |x_j|. Searches hold the square of either.
/// The root of a rounded square is exact, so a distance in the maximum norm is exactly the computed
/// difference along some axis.
enum class Norm : std::uint8_t { euclidean, max };

/// Samples of one size, of which there is 1 or a multiple of 8. They lie one after another, unless
/// they are interleaved: point i of sample r is then at i·count + r.
struct SampleGroup {
  PointSet points{{}, 1};
  std::size_t count = 1;
  bool interleaved = false;

  std::size_t n() const { return points.size() / count; }
};

/// Copies values that lie `stride` apart, at least one, and returns their extremes.
Interval gather(const double* first, std::size_t stride, std::span<double> values);

}  // namespace entrosim
