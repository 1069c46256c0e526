#pragma once

#include <vector>

#include "geometry/ranked_axis.hpp"

namespace entrosim {

/// From `first` up to, but without, `last`.
struct RankRange {
  std::uint32_t first, last;
};

/// A search tree over sorted values, with a cache line in each node. Level 0 is the values, and
/// each further level has every eighth of the one below. It keeps its buffers for the next values.
class RankIndex {
 public:
  static constexpr std::size_t bits_a_level = 3;
  static constexpr std::size_t node_size = 1 << bits_a_level;

  /// For at least `node_size` values, which must outlive its use.
  void assign(std::span<const double> sorted);

  /// The ranks of the values that are strictly nearer than a positive radius to that of the rank
  /// `first`, and so on for the next ranks. The computed difference from a centre rises with the
  /// value, so the search is exact; one for centre ± radius would not be.
  void find_balls(std::size_t first, std::span<const double> radii, RankRange* balls) const;

 private:
  std::vector<std::span<const double>> levels_;  // all but the first end in a node of +∞
  AlignedVector<double> upper_;
};

/// Counts the points strictly nearer to each point than its radius, itself included, on one or two
/// axes. Such a ball is an interval or a rectangle of ranks, so that its size costs nothing. Radii
/// are positive, and they and the counts go by point. It keeps its buffers for the next points.
class RankCounts {
 public:
  static constexpr std::size_t fewest_points = RankIndex::node_size;
  /// On two axes; one takes next to none.
  static constexpr double bytes_a_point = 58;

  void on_line(const RankedAxis& axis, std::span<const double> radii,
               std::span<std::uint32_t> counts);
  void in_plane(const RankedAxis& x, const RankedAxis& y, std::span<const double> radii,
                std::span<std::uint32_t> counts);

 private:
  /// A point's rank in y, and the ranks in y of its ball.
  struct Height {
    std::uint32_t rank;
    RankRange ball;
  };
  /// The left or right side of the ball of the point with that rank in x.
  struct Side {
    std::uint32_t centre;
    std::uint32_t place;
  };

  /// Calls `take(rank, ranks)` with the ranks of each point's ball.
  void for_each_ball(const RankedAxis& axis, std::span<const double> radii, const auto& take);

  RankIndex index_;
  AlignedVector<Height> by_point_, by_rank_;
  AlignedVector<RankRange> widths_;
  AlignedVector<std::uint32_t> starts_, totals_;
  AlignedVector<Side> sides_;
};

}  // namespace entrosim
