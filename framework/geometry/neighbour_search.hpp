#pragma once

#include <vector>

#include "geometry/neighbour_kernels.hpp"
#include "geometry/tiles.hpp"

namespace entrosim {

/// A kernel, and the leaves of the tree that it searches.
struct NeighbourMethod {
  void (*search)(const KdTree&, const NeighbourRequest&);
  std::uint32_t leaf_size;

  static NeighbourMethod walks() { return {search_by_walks, 32}; }
  static NeighbourMethod tiles() { return {search_by_tiles, tile_side}; }
  /// It goes by the number of points and their dimension. So the order and rounding of one rank's
  /// distances do not depend on the other ranks that are sought.
  static NeighbourMethod best_for(const PointSet& points, Norm norm = Norm::euclidean);
};

/// About the most bytes a point that a search takes, beside its results.
double search_bytes(std::size_t dimension, std::size_t k);

/// The ranks k whose distances are wanted, so that one search serves all, with room for each.
class SoughtRanks {
 public:
  struct Rank {
    std::size_t k;
    bool found = false;
    std::uint32_t leaf_size = 0;  // of the tree in whose order they are; 0 for that of the rows
    AlignedVector<double> distances{};
  };

  explicit SoughtRanks(Norm norm = Norm::euclidean) : norm_(norm) {}

  Norm norm() const { return norm_; }
  /// A k of 0 stands for none.
  void expect(std::size_t k) {
    if (k > 0) at(k);
  }
  /// Adds it if it is new.
  Rank& at(std::size_t k);
  void forget_distances();
  /// Makes room for the ranks in a range that are still to be found, of which there is at least
  /// one, and counts them as found.
  NeighbourRequest seek(std::size_t lowest, std::size_t highest, std::size_t slots,
                        std::uint32_t leaf_size = 0);

 private:
  Norm norm_;
  std::vector<Rank> ranks_;  // ascending
  std::vector<RankedDistances> sought_;
};

/// The distances from points to their nearest others. It keeps its buffers for the next points.
class NeighbourSearch {
 public:
  explicit NeighbourSearch(Norm norm = Norm::euclidean) : ranks_(norm) {}

  /// Forgets what it has found.
  void reset();
  /// Announces a k to come, so that one search serves all. It keeps the distances of no other k.
  void expect(std::size_t k) { ranks_.expect(k); }
  /// Each point's distance to its k-th nearest other, for k < n, in an order that suits the search.
  /// Valid until the next `reset`, before which the points stay the same.
  std::span<const double> distances(const PointSet& points, std::size_t k);
  /// The index of the point that each of those distances is from. Valid until the next search.
  std::span<const std::uint32_t> rows(const PointSet& points, std::size_t k);
  /// The Euclidean distances of every rank from 1 to k, by a search that suits so many. Valid until
  /// the next call.
  std::span<const RankedDistances> every_rank(const PointSet& points, std::size_t k);

 private:
  const KdTree& tree(const PointSet& points, std::uint32_t leaf_size);

  SoughtRanks ranks_;
  std::vector<RankedDistances> every_rank_;
  AlignedVector<double> every_distance_;  // that those refer to
  std::uint32_t leaf_size_ = 0;           // of the tree; 0 until it is built
  KdTree tree_;
  std::vector<std::uint32_t> in_order_;  // 0, 1, 2, …
};

/// The Euclidean distances from points to their nearest among other points. It works likewise.
class CrossSearch {
 public:
  void reset() { ranks_.forget_distances(); }
  void expect(std::size_t k) { ranks_.expect(k); }
  /// Each point's distance to the k-th nearest of at least k others, by index. `rows` has the
  /// indices in an order that keeps near points together, if they are many.
  std::span<const double> distances(const PointSet& points, std::span<const std::uint32_t> rows,
                                    const PointSet& others, std::size_t k);

 private:
  SoughtRanks ranks_;
  KdTree of_points_;
  KdTree of_others_;
};

}  // namespace entrosim
