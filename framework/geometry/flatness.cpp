#include "geometry/flatness.hpp"

#include <algorithm>
#include <cmath>

#include "core/matrix.hpp"

namespace entrosim {
namespace {

/// Half the step to point i along an axis; half, so that it cannot overflow.
double half_step(const PointSet& points, std::size_t i, std::size_t axis) {
  return points[i][axis] / 2 - points[i - 1][axis] / 2;
}

/// The median size of the steps that are not zero; 1 if there are none.
double typical_step(const PointSet& points, std::size_t axis) {
  std::vector<double> sizes;
  for (std::size_t i = 1; i < points.size() && sizes.size() < 100; ++i) {
    if (const double step = half_step(points, i, axis); step != 0) sizes.push_back(std::abs(step));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 1 : sizes[sizes.size() / 2];
}

}  // namespace

// Gram and Schmidt's method on the steps from each point to the next, until they span the space.
bool lie_flat(const PointSet& points) {
  const std::size_t d = points.dimension;
  if (points.size() <= d + 1) return false;
  std::vector<double> units(d);
  for (std::size_t axis = 0; axis < d; ++axis) units[axis] = typical_step(points, axis);

  Matrix basis;
  std::vector<double> step(d);
  for (std::size_t i = 1; i < points.size() && basis.size() < d; ++i) {
    for (std::size_t axis = 0; axis < d; ++axis)
      step[axis] = half_step(points, i, axis) / units[axis];
    const double length = std::sqrt(dot(step, step));
    for (const std::vector<double>& known : basis) {
      const double along = dot(step, known);
      for (std::size_t axis = 0; axis < d; ++axis) step[axis] -= along * known[axis];
    }
    // A step far below the typical one is mostly rounding.
    const double rest = std::sqrt(dot(step, step));
    if (!(rest > 1e-9 * std::max(length, 1.0))) continue;
    for (double& x : basis.emplace_back(step)) x /= rest;
  }
  return basis.size() < d;
}

}  // namespace entrosim
