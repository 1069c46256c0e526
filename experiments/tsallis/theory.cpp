#include "tsallis/theory.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace entrosim::tsallis {

double estimator_variance(const Distribution& law, double v, double n) {
  using std::numbers::pi;
  const std::vector<Gaussian> parts = law.gaussians();
  if (parts.size() != 1) return missing;
  double independent = 1;  // E K(X₁, X₂)·K(X₃, X₄)
  // The logarithms of two more means over that one, as the differences cancel for a wide kernel.
  double sharing = 0;  // E K(X₁, X₂)·K(X₁, X₃)
  double same = 0;     // E K(X₁, X₂)²
  for (std::size_t axis = 0; axis < law.dimension(); ++axis) {
    const std::vector<double>& row = parts[0].covariance[axis];
    if (std::ranges::count(row, 0.0) + 1 != std::ssize(row)) return missing;
    const double s = row[axis];
    independent /= 4 * pi * (s + v);
    sharing -= std::log1p(-square(s / (s + v)) / 4) / 2;
    same += std::log1p(s / v * s / (v + 2 * s)) / 2;
  }
  return independent * (4 * (n - 2) * std::expm1(sharing) + 2 * std::expm1(same)) / (n * (n - 1));
}

double cluster_variance(const Distribution& law) {
  double least = missing;
  for (const Gaussian& part : law.gaussians()) least = std::fmin(least, part.covariance[0][0]);
  return law.dimension() == 1 ? least : missing;
}

}  // namespace entrosim::tsallis
