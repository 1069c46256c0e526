#pragma once

#include <span>

#include "random/stream.hpp"

namespace entrosim {

/// Fills `values` with normal variates. All but the last few come in vectors, by Box and Muller's
/// transform of two 52-bit uniforms; the radius then ends at 8.57, beyond which lies a mass of
/// 2⁻⁵³.
void draw_normals(RandomEngine& engine, double mean, double sd, std::span<double> values);

}  // namespace entrosim
