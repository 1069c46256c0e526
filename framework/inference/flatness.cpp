#include "inference/flatness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/eigen.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace entrosim {
namespace {

/// Rounding alone leaves 1/√12 = 0.29 of a step in any direction. Data that are thinner than this
/// add less than that themselves.
constexpr double least_thickness = 0.4;

/// The index of the i-th of `some` rows, evenly spaced among all.
std::size_t spaced_row(std::size_t i, std::size_t some, std::size_t all) { return i * all / some; }

}  // namespace

double written_step(std::span<const double> column, Extent extent) {
  const double size = std::abs(extent.median) + extent.spread;
  const std::size_t some = std::min<std::size_t>(column.size(), 32);
  double digits = 1;
  double last_place = infinity;
  bool single = true;
  for (std::size_t i = 0; i < some; ++i) {
    const double x = std::abs(column[spaced_row(i, some, column.size())]);
    if (x == 0) continue;
    const double place = std::floor(std::log10(x));
    const double mantissa = x / std::pow(10, place);
    double own = 1;
    for (double shifted = mantissa;
         own < 15 && std::abs(shifted - std::round(shifted)) > 1e-14 * shifted; shifted *= 10)
      ++own;
    digits = std::max(digits, own);
    last_place = std::min(last_place, place + 1 - own);
    single = single && (static_cast<float>(x) == x ||
                        plain_number<double>(fmt::to_string(static_cast<float>(x))) == x);
  }
  const double place = std::max(std::isinf(last_place) ? -infinity : last_place,
                                std::floor(std::log10(size)) + 1 - digits);
  return std::max(std::pow(10, place), single ? 0x1p-22 * size : 0);
}

// If the columns (1, z) are Q·R, then R holds each one's regression on those before it, and the
// length of the residual. Rows are shrunk to |z| ≤ 1, so that an outlier weighs no more than
// another point.
void require_volume(const DataSample& sample, std::span<const Levels> levels,
                    std::span<const double> steps) {
  const std::size_t d = levels.size();
  const std::size_t some = std::min(sample.rows(), 1000 + 4 * d);
  Eigen::MatrixXd rows = Eigen::MatrixXd::Ones(d + 1, some);
  Eigen::VectorXd rounding = Eigen::VectorXd::Zero(rows.rows());
  for (std::size_t i = 0; auto row : rows.colwise()) {
    for (std::size_t c = 0; c < d; ++c) {
      const auto [median, spread] = levels[c].extent;
      const double x = sample.columns[c][spaced_row(i, some, sample.rows())];
      row.data()[c + 1] = std::clamp((x - median) / spread, -1e100, 1e100);
      rounding.data()[c + 1] = steps[c] / spread;
    }
    row /= row.cwiseAbs().maxCoeff();
    ++i;
  }
  const double length_of_ones = rows.row(0).norm();
  const Eigen::HouseholderQR<Eigen::MatrixXd> qr(rows.transpose());
  for (Eigen::Index j = 2; j < rows.rows(); ++j) {
    Eigen::VectorXd weights = Eigen::VectorXd::Ones(j + 1);
    weights.head(j) = qr.matrixQR().topLeftCorner(j, j).triangularView<Eigen::Upper>().solve(
        qr.matrixQR().col(j).head(j));
    const double freedom = 1 - static_cast<double>(j) / as_real(some);
    const double residual = std::abs(qr.matrixQR()(j, j)) / length_of_ones / std::sqrt(freedom);
    if (!(residual <= least_thickness * weights.cwiseProduct(rounding.head(j + 1)).norm()))
      continue;
    std::vector<std::string> others;
    for (std::size_t c = 0; c + 1 < static_cast<std::size_t>(j); ++c) {
      if (std::abs(weights.data()[c + 1]) > 3 * residual)
        others.push_back("'" + sample.names[c] + "'");
    }
    if (others.empty()) continue;  // the column is only coarse
    throw InputError(fmt::format(
        "the column '{}' is a linear function of {}, to within their rounding, so the "
        "data are flat: "
        "they lie in a lower dimension, and have no density; leave one of these columns out",
        sample.names[static_cast<std::size_t>(j - 1)], join_some(others, 8)));
  }
}

}  // namespace entrosim
