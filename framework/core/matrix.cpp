#include "core/matrix.hpp"

#include <cmath>
#include <numeric>

namespace entrosim {

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Cholesky::Cholesky(Matrix matrix) : lower_(std::move(matrix)) {
  for (std::size_t i = 0; i < lower_.size(); sound_rows_ = ++i) {
    const std::span<double> before = std::span(lower_[i]).first(i);
    whiten(before);
    const double rest = lower_[i][i] - dot(before, before);
    if (!(rest > 1e-12 * std::abs(lower_[i][i]))) return;
    lower_[i][i] = std::sqrt(rest);
  }
}

double Cholesky::log_root_determinant() const {
  double sum = 0;
  for (std::size_t i = 0; i < lower_.size(); ++i) sum += std::log(lower_[i][i]);
  return sum;
}

void Cholesky::whiten(std::span<double> x) const {
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = (x[i] - dot(x.first(i), lower_[i])) / lower_[i][i];
}

void Cholesky::solve(std::span<double> x) const {
  whiten(x);
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] /= lower_[i][i];
    for (std::size_t j = 0; j < i; ++j) x[j] -= lower_[i][j] * x[i];
  }
}

}  // namespace entrosim
