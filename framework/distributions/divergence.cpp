#include "distributions/divergence.hpp"

#include <cmath>

#include "core/error.hpp"
#include "distributions/quadrature.hpp"

namespace entrosim {
namespace {

/// The integrand; it is infinite where only the first law has mass, if α ≥ 1.
double divergence_term(double log_f1, double log_f0, double order, double log_weight = 0) {
  if (log_f1 == -infinity || (log_f0 == -infinity && order < 1)) return 0;
  const double log_ratio = log_f1 - log_f0;
  return order == 1 ? std::exp(log_f1 + log_weight) * log_ratio
                    : std::exp(log_f1 + log_weight + (order - 1) * log_ratio);
}

}  // namespace

double renyi_divergence(const Distribution& first, const Distribution& second, double order) {
  if (!first.atoms() != !second.atoms())
    throw ValueError("one law is discrete and the other is not; use two of one kind");
  if (first.dimension() != second.dimension())
    throw ValueError("the laws differ in dimension; give them the same");
  double integral = 0;
  if (const Atoms* atoms = first.atoms()) {
    Box point(first.dimension());
    for (std::size_t i = 0; i < atoms->probabilities.size(); ++i) {
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        point[axis].low = point[axis].high = atoms->points[i * point.size() + axis];
      integral +=
          divergence_term(std::log(atoms->probabilities[i]), std::log(second.mass(point)), order);
    }
  } else {
    bool uncovered = false;
    const auto term = [&](Point x, double log_f1, double log_weight) {
      const double log_f0 = second.as_density()->log_density(x);
      if (log_f0 > -infinity || order < 1)
        return divergence_term(log_f1, log_f0, order, log_weight);
      uncovered = uncovered || log_f1 > -70;  // below that, a formula may merely have underflowed
      return 0.0;
    };
    integral = checked_integral(*first.as_density(), term, second.as_density());
    if (uncovered) return infinity;
  }
  return order == 1 ? integral : std::log(integral) / (order - 1);
}

}  // namespace entrosim
