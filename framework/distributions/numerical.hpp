#pragma once

#include "core/error.hpp"
#include "distributions/distribution.hpp"
#include "random/binomial.hpp"
#include "statistics/calculus.hpp"

/// What can be worked out for any law from its density, masses and knots.
namespace entrosim {

/// The ends of `range`, and between them the law's knots in ascending order.
std::vector<double> knots_within(const Density& law, Interval range, Point earlier = {});

inline constexpr std::size_t most_integrated_dimensions = 3;

/// Whether it has too many dimensions to integrate over, or so many that the work has a budget.
inline bool may_be_simulated(const Sampler& law) {
  return law.dimension() >= most_integrated_dimensions;
}

class TooManyDimensions : public ValueError {
 public:
  using ValueError::ValueError;
};

/// Throws TooManyDimensions if the law has more than that.
void require_few_dimensions(const Density& law);

/// The point on an axis with probability `share.p` below it and `share.q` above.
double marginal_quantile(const Distribution& law, std::size_t axis, Chance share);

/// The interval that leaves the mass `tail` on either side, in one dimension.
inline Interval central_range(const Distribution& law, double tail) {
  return {marginal_quantile(law, 0, {tail, 1 - tail}), marginal_quantile(law, 0, {1 - tail, tail})};
}

}  // namespace entrosim
