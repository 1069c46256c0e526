#pragma once

#include <vector>

#include "geometry/neighbour_kernels.hpp"
#include "geometry/ranked_axis.hpp"

namespace entrosim {

/// Points of the plane, cut along x into slabs that are each sorted in y. Given the orders of both
/// axes, that takes one pass. It keeps its buffers from one search to the next.
struct Slabs {
  static constexpr double bytes_a_point = 48;  // with the thinnest slabs
  /// The search takes so many points at a time. Each slab lies between as many slots whose y is −∞
  /// and as many whose y is +∞.
  static constexpr std::uint32_t step = 4;
  /// No slab has fewer points than the widest vector has lanes.
  static constexpr std::uint32_t least_size = 8;

  struct Slab {
    std::uint32_t first, last;  // its slots
    Interval x;
  };

  /// The distances in the maximum norm, by point and not by slot, for ascending ranks and at least
  /// `least_size` points. The slabs are a few times as wide as the last rank is far. It gives up,
  /// and returns false, once they prove to suit the points so badly that a tree is faster.
  bool search(const RankedAxis& x_axis, const RankedAxis& y_axis,
              std::span<const RankedDistances> ranks);

  std::vector<Slab> slabs;
  AlignedVector<double> x, y;          // by slot
  AlignedVector<std::uint32_t> point;  // in each slot

 private:
  /// Makes `slabs` and `slab_of_`.
  void cut(const RankedAxis& x_axis, double size_by_width);

  AlignedVector<std::uint32_t> slab_of_;  // by point
};

}  // namespace entrosim
