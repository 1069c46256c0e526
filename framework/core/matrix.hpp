#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace entrosim {

using Matrix = std::vector<std::vector<double>>;

/// A = L·Lᵀ for a symmetric A, of which only the lower triangle is read.
class Cholesky {
 public:
  explicit Cholesky(Matrix matrix);

  /// The rows that were factored before one proved not positive definite, to a relative 10⁻¹².
  std::size_t sound_rows() const { return sound_rows_; }
  bool positive_definite() const { return sound_rows_ == lower_.size(); }
  const Matrix& lower() const { return lower_; }
  /// ln det L, which is half of ln det A.
  double log_root_determinant() const;

  /// Replaces x by L⁻¹x.
  void whiten(std::span<double> x) const;
  /// Replaces x by A⁻¹x.
  void solve(std::span<double> x) const;

 private:
  Matrix lower_;
  std::size_t sound_rows_ = 0;
};

double dot(std::span<const double> a, std::span<const double> b);

}  // namespace entrosim
