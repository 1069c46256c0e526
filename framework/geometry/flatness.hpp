#pragma once

#include "geometry/kd_tree.hpp"

namespace entrosim {

/// Whether more than d + 1 points lie in one hyperplane, to a relative 10⁻⁹. Neither the axes'
/// units nor a far outlier has a say.
bool lie_flat(const PointSet& points);

}  // namespace entrosim
