#pragma once

#include <Eigen/Cholesky>
#include <Eigen/QR>

#include "core/matrix.hpp"

namespace entrosim {

using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<const Eigen::VectorXd> as_vector(std::span<const double> values) {
  return {values.data(), std::ssize(values)};
}

/// It has at least one row.
inline RowMatrix as_matrix(const Matrix& rows) {
  RowMatrix matrix(rows.size(), rows[0].size());
  for (Eigen::Index i = 0; const std::vector<double>& row : rows) matrix.row(i++) = as_vector(row);
  return matrix;
}

}  // namespace entrosim
