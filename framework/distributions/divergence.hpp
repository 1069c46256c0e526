#pragma once

#include "distributions/distribution.hpp"

namespace entrosim {

/// D_α(f₁‖f₀) = ln(∫f₁^α·f₀^(1−α))/(α − 1); order 1 is Kullback and Leibler's. For two discrete
/// laws, or two densities in up to three dimensions.
double renyi_divergence(const Distribution& first, const Distribution& second, double order);

}  // namespace entrosim
