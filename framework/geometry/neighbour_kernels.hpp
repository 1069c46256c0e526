#pragma once

#include <bit>
#include <span>

#include "geometry/kd_tree.hpp"

/// The vector kernels behind nearest neighbours.
namespace entrosim {

/// Room for each slot's distance to its k-th nearest other point, for k < size.
struct RankedDistances {
  std::size_t k;
  double* by_slot;
};

/// Marks a listed neighbour that may be no nearer than the next.
inline constexpr std::uint32_t unsure_neighbour = 1U << 31;

/// For either distances or lists.
struct NeighbourRequest {
  std::size_t k;                             // the highest rank
  std::span<const RankedDistances> ranks{};  // ascending
  /// Room for the slots of the k nearest, for one slot after another. The k-th is always unsure.
  std::uint32_t* lists = nullptr;
  Norm norm = Norm::euclidean;
};

/// For lists, a squared distance carries the neighbour's slot in these low bits.
inline std::uint64_t slot_bits_of(const KdTree& tree) { return std::bit_ceil(tree.slots()) - 1; }

/// Each vector of points walks the tree, and keeps its nearest distances as it goes.
void search_by_walks(const KdTree& tree, const NeighbourRequest& request);
/// The Euclidean distances from other points to the tree's, whose scale is safe for them. A point's
/// slot is its index. They walk in the order of `rows`, which should keep near ones together.
void search_from_outside(const PointSet& points, std::span<const std::uint32_t> rows,
                         const KdTree& tree, const NeighbourRequest& request);

/// Takes each pair once, by tiles, and keeps the nearest distances of all points at the same time.
/// The tree's leaves have `tile_side` points, and the norm is Euclidean.
void search_by_tiles(const KdTree& tree, const NeighbourRequest& request);

/// Likewise from the points of one tree, by their index, to those of another with the same scale.
/// Both have several leaves.
void search_by_tiles_between(const KdTree& tree, const KdTree& others,
                             const NeighbourRequest& request);

/// Sorts each point's Euclidean distances to all others, for when very many ranks are sought. It
/// makes no lists.
void search_by_sorting(const KdTree& tree, const NeighbourRequest& request);

/// Without a tree, for up to a few thousand points that are not on the torus. A point's slot is its
/// index. Its neighbours are sought among the `others`, if those are given.
void search_by_table(const PointSet& points, const NeighbourRequest& request,
                     const PointSet* others = nullptr);
/// So many points' table stays in the cache.
inline constexpr std::size_t most_in_table = 700;

/// Likewise from all pairs, but for high ranks and up to `most_bisected` points. It holds the pairs
/// of a few points at a time, and halves the range of their distances until it has that of a rank.
void search_by_bisection(const PointSet& points, const NeighbourRequest& request,
                         const PointSet* others = nullptr);
/// With more, their indices would leave the rough distances too few bits.
inline constexpr std::size_t most_bisected = 1 << 18;

}  // namespace entrosim
