#include "geometry/extent.hpp"

#include <algorithm>
#include <cmath>

#include "core/eigen.hpp"
#include "core/numbers.hpp"

namespace entrosim {
namespace {

double quantile(std::vector<double>& values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * as_real(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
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

// Points z lie in a hyperplane when the vectors (1, z) have rank at most d. Each has unit length,
// so an outlier weighs no more than another point. A QR decomposition that pivots on the points
// finds the rank.
bool is_rank_deficient(const PointSet& points, std::span<const Extent> extents) {
  const Eigen::Index width = std::ssize(extents) + 1;
  if (std::ssize(points) <= width) return false;
  Eigen::MatrixXd columns = Eigen::MatrixXd::Ones(width, std::ssize(points));
  for (std::size_t i = 0; auto column : columns.colwise()) {
    for (std::size_t axis = 0; axis < points.dimension; ++axis) {
      const auto [median, spread] = extents[axis];
      const long double z = (static_cast<long double>(points[i][axis]) - median) / spread;
      column.data()[axis] = spread > 0 ? static_cast<double>(std::clamp(z, -1e100L, 1e100L)) : 0;
    }
    column.normalize();
    ++i;
  }
  const Eigen::ColPivHouseholderQR<Eigen::Ref<Eigen::MatrixXd>> qr(columns);
  return qr.matrixQR().diagonal().cwiseAbs().minCoeff() <= 1e-5;
}

}  // namespace entrosim
