#pragma once

#include <span>
#include <vector>

#include "geometry/tree_search.hpp"

namespace entrosim {

/// Euclidean minimal spanning trees. It keeps its buffers from one to the next.
class SpanningTree {
 public:
  /// The n − 1 edges, between indices of `points`; valid until the next call.
  std::span<const Edge> edges(const PointSet& points);
  /// Its two algorithms, for at least two points.
  std::span<const Edge> by_prim(const PointSet& points);
  std::span<const Edge> by_boruvka(const PointSet& points);

 private:
  /// Labels slots and nodes by component, and starts each component from the partners it still has.
  void relabel();
  std::uint32_t root(std::uint32_t slot);

  KdTree tree_;
  Forest forest_;
  std::vector<std::uint32_t> parents_;  // union–find over slots
  std::vector<Edge> edges_;
};

}  // namespace entrosim
