#include "geometry/extent.hpp"

#include <algorithm>
#include <cmath>

#include "core/matrix.hpp"
#include "core/numbers.hpp"

namespace entrosim {
namespace {

double quantile(std::vector<double>& values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * as_real(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

void normalise(std::span<double> row) {
  const double length = std::sqrt(dot(row, row));
  for (double& x : row) x /= length;
}

}  // namespace

std::vector<Extent> extents_of(const PointSet& points) {
  std::vector<Extent> extents;
  for (std::size_t axis = 0; axis < points.dimension; ++axis) {
    std::vector<double> values(points.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = points[i][axis];
    const double median = quantile(values, 0.5);
    std::erase(values, median);
    for (double& x : values) x = std::abs(x - median);
    extents.push_back({median, values.empty() ? 0 : quantile(values, 0.9)});
  }
  return extents;
}

// Points z lie in a hyperplane when the rows (1, z) have rank at most d. Each row has unit length,
// so an outlier weighs no more than another point. Gram and Schmidt's method, pivoted, finds the
// rank.
bool is_rank_deficient(const PointSet& points, std::span<const Extent> extents) {
  const std::size_t width = points.dimension + 1;
  if (points.size() <= width) return false;
  std::vector<double> rows(points.size() * width, 1);
  const auto row = [&](std::size_t i) { return std::span(rows).subspan(i * width, width); };
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t axis = 0; axis < points.dimension; ++axis) {
      const auto [median, spread] = extents[axis];
      const long double z = (static_cast<long double>(points[i][axis]) - median) / spread;
      row(i)[axis] = spread > 0 ? static_cast<double>(std::clamp(z, -1e100L, 1e100L)) : 0;
    }
    normalise(row(i));
  }
  std::vector<double> pivot(width);
  for (std::size_t rank = 0; rank < width; ++rank) {
    std::size_t longest = 0;
    double most = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double along = dot(row(i), pivot);
      for (std::size_t j = 0; j < width; ++j) row(i)[j] -= along * pivot[j];
      if (const double rest = dot(row(i), row(i)); rest > most) {
        most = rest;
        longest = i;
      }
    }
    if (std::sqrt(most) <= 1e-5) return true;
    std::ranges::copy(row(longest), pivot.begin());
    normalise(pivot);
  }
  return false;
}

}  // namespace entrosim
