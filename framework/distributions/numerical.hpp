#pragma once

#include "distributions/distribution.hpp"
#include "random/binomial.hpp"
#include "statistics/calculus.hpp"

/// What can be worked out for any law from its density, masses and knots.
namespace entrosim {

/// The ends of `range`, and between them the law's knots in ascending order.
std::vector<double> knots_within(const Distribution& law, Interval range, Point earlier = {});

/// ∫ g(x, f(x)) dx over the support, where g is 0 if f is, in up to three dimensions. The same
/// knots must integrate f to 1, or the result is refused. If g involves another law, its knots
/// count too.
double checked_integral(const Distribution& law, const std::function<double(Point, double)>& g,
                        const Distribution* other = nullptr);

double renyi_by_quadrature(const Distribution& law, double order);

double search_least_density(const Distribution& law, BoxView box);

/// The point on an axis with probability `share.p` below it and `share.q` above.
double marginal_quantile(const Distribution& law, std::size_t axis, Chance share);

}  // namespace entrosim
