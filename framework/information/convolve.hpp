#pragma once

#include <cstdint>
#include <span>

#include "random/binomial.hpp"

namespace entrosim {

/// Adds `scale`·(a ∗ b) to `sum`, at the indices that `sum` covers.
void add_convolution(const Window& a, const Window& b, double scale, Window& sum);

}  // namespace entrosim
