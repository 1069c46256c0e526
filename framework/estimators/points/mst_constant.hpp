#pragma once

#include <cstddef>

#include "core/results.hpp"

namespace entrosim {

/// Beyond this, a sample that fits in memory still wraps around the torus.
inline constexpr std::size_t most_mst_dimensions = 12;

/// β of the minimal spanning tree. On the line it is Γ(1 + γ). Common pairs are in a table, and
/// any other is simulated once in a process, from a stream of its own.
Estimate mst_constant(std::size_t dimension, double gamma);

}  // namespace entrosim
