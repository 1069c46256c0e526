#pragma once

#include "distributions/distribution.hpp"

namespace entrosim {

/// The law of finitely many points. Repeated points are merged, and the probabilities normalised.
/// Points of probability zero stay in the alphabet.
DistributionPtr discrete_law(std::size_t dimension, const Atoms& atoms);

}  // namespace entrosim
