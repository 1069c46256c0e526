#include "distributions/divergence.hpp"

#include <cmath>

#include "distributions/numerical.hpp"
#include "distributions/product.hpp"

namespace entrosim {
namespace {

/// The integrand; it is infinite where the first law charges what the second does not, if α ≥ 1.
double divergence_term(double f1, double f0, double order) {
  if (f1 == 0 || (f0 == 0 && order < 1)) return 0;
  const double log_ratio = std::log(f1) - std::log(f0);
  return order == 1 ? f1 * log_ratio : std::exp(std::log(f1) + (order - 1) * log_ratio);
}

}  // namespace

double renyi_divergence(const Distribution& first, const Distribution& second, double order) {
  require_one_kind(std::vector{first.shared_from_this(), second.shared_from_this()});
  if (first.dimension() != second.dimension())
    throw ValueError("the laws differ in dimension; give them the same");
  double integral = 0;
  if (const Atoms* atoms = first.atoms()) {
    Box point(first.dimension());
    for (std::size_t i = 0; i < atoms->probabilities.size(); ++i) {
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        point[axis].low = point[axis].high = atoms->points[i * point.size() + axis];
      integral += divergence_term(atoms->probabilities[i], second.mass(point), order);
    }
  } else {
    bool uncovered = false;
    const auto term = [&](Point x, double f1) {
      const double f0 = second.density(x);
      if (f0 > 0 || order < 1) return divergence_term(f1, f0, order);
      uncovered = uncovered || f1 > 1e-30;  // below that, f₀ may merely have underflowed
      return 0.0;
    };
    integral = checked_integral(first, term, &second);
    if (uncovered) return infinity;
  }
  return order == 1 ? integral : std::log(integral) / (order - 1);
}

}  // namespace entrosim
