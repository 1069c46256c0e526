#pragma once

#include "distributions/distribution.hpp"

namespace entrosim {

/// The joint law of independent factors, which are all discrete or all have densities.
DistributionPtr product_of(std::vector<DistributionPtr> factors);

/// Refuses a list in which some laws are discrete and others not.
void require_one_kind(std::span<const DistributionPtr> laws);

}  // namespace entrosim
