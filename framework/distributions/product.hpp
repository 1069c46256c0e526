#pragma once

#include "distributions/distribution.hpp"

namespace entrosim {

/// The joint law of independent factors, which are all discrete or all have densities.
Law product_of(std::vector<Law> factors);

/// Refuses a list in which some laws are discrete and others not.
void require_one_kind(std::span<const Law> laws);

}  // namespace entrosim
