#pragma once

#include <span>
#include <vector>

#include "geometry/kd_tree.hpp"

namespace entrosim {

/// Where points lie along one axis, whatever their order and their few outliers.
struct Extent {
  double median;
  double spread;  // holds nine in ten of the values that are not the median; 0 if none
};

std::vector<Extent> extents_of(const PointSet& points);

/// Whether more than d + 1 points lie in one hyperplane, to 10⁻⁵ of each axis's spread. That is
/// above the rounding of single precision, and below the distance between neighbours.
bool is_rank_deficient(const PointSet& points, std::span<const Extent> extents);

}  // namespace entrosim
