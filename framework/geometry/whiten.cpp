#include "geometry/whiten.hpp"

#include <algorithm>
#include <cmath>

#include "core/eigen.hpp"

namespace entrosim {
namespace {

Eigen::Map<RowMatrix> as_rows(std::span<double> points, std::size_t dimension) {
  const auto d = static_cast<Eigen::Index>(dimension);
  return {points.data(), std::ssize(points) / d, d};
}

/// R, where the centred points are Q·R. It takes them a block at a time, so as not to copy them
/// all.
Eigen::MatrixXd triangular_factor(const Eigen::Map<RowMatrix>& x) {
  const Eigen::Index d = x.cols();
  const Eigen::Index block = std::max<Eigen::Index>(1024, 4 * d);
  const Eigen::RowVectorXd mean = x.colwise().mean();
  Eigen::MatrixXd r(0, d);
  for (Eigen::Index first = 0; first < x.rows(); first += block) {
    const Eigen::Index rows = std::min(block, x.rows() - first);
    Eigen::MatrixXd stack(r.rows() + rows, d);
    stack.topRows(r.rows()) = r;
    stack.bottomRows(rows) = x.middleRows(first, rows).rowwise() - mean;
    const Eigen::HouseholderQR<Eigen::Ref<Eigen::MatrixXd>> qr(stack);
    r = stack.topRows(d).triangularView<Eigen::Upper>();
  }
  return r;
}

}  // namespace

std::optional<double> standardise(std::span<double> points, std::size_t dimension) {
  auto x = as_rows(points, dimension);
  const Eigen::Index n = x.rows();
  double log_volume = 0;
  for (auto column : x.colwise()) {
    // About a central value: the mean, beside a far outlier, would cost the others their digits.
    const auto [low, high] = std::minmax({column[0], column[n - 1]});
    column.array() -= double{std::clamp(column[n / 2], low, high)};
    const double scale = column.cwiseAbs().maxCoeff();  // so that squares stay in range
    if (!std::isnormal(scale)) return std::nullopt;
    column /= scale;
    const double sd = (column.array() - column.mean()).matrix().norm() / std::sqrt(n - 1);
    column /= sd;
    log_volume += std::log(scale) + std::log(sd);
  }
  return log_volume;
}

// √(n − 1)·Q has the covariance I.
std::optional<double> whiten(std::span<double> points, std::size_t dimension) {
  auto x = as_rows(points, dimension);
  const std::optional<double> of_axes = standardise(points, dimension);
  if (!of_axes || dimension == 1) return of_axes;
  if (x.rows() <= x.cols()) return std::nullopt;
  const Eigen::MatrixXd r = triangular_factor(x) / std::sqrt(x.rows() - 1);
  if (!(r.diagonal().array().abs() > 1e-10).all()) return std::nullopt;
  r.triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(x);
  return *of_axes + r.diagonal().array().abs().log().sum();
}

}  // namespace entrosim
