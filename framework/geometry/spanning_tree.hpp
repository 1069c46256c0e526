#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/kd_tree.hpp"

namespace entrosim {

struct Edge {
  std::uint32_t from;
  std::uint32_t to;
  double length;
};

/// The state of Borůvka's algorithm, by slot. Distances are squared and scaled.
struct Forest {
  static constexpr std::int64_t mixed = -1;

  AlignedVector<std::int64_t> component;  // named by one of its slots
  std::vector<std::int64_t> of_node;      // the component that holds a whole node, or `mixed`
  AlignedVector<std::int64_t> partner;    // the nearest slot of another component; −1 if not known
  AlignedVector<double> distance;         // to the partner, or else a lower bound on that
  std::vector<double> shortest;           // by component: its shortest known edge out

  double& shortest_of(std::size_t slot) {
    return shortest[static_cast<std::size_t>(component[slot])];
  }
};

/// Euclidean minimal spanning trees. It keeps its buffers from one to the next.
class SpanningTree {
 public:
  /// The n − 1 edges, between indices of `points`; valid until the next call.
  std::span<const Edge> edges(const PointSet& points);
  /// Its two algorithms, for at least two points.
  std::span<const Edge> by_prim(const PointSet& points);
  std::span<const Edge> by_boruvka(const PointSet& points);

 private:
  /// Finds a few neighbours of each slot, which hold most of the tree's edges.
  void list_neighbours(const PointSet& points);
  /// Takes the slot's partner from its list, or else a lower bound on the distance to it.
  void consult_list(std::uint32_t slot);
  /// Labels slots and nodes by component, and starts each component from the partners it still has.
  void relabel();
  std::uint32_t root(std::uint32_t slot);

  KdTree tree_;
  std::size_t listed_ = 0;              // neighbours of each slot
  AlignedVector<std::uint32_t> lists_;  // of those
  Forest forest_;
  std::vector<std::uint32_t> sizes_;    // of the components
  std::vector<std::uint32_t> parents_;  // union–find over slots
  std::vector<Edge> edges_;
};

}  // namespace entrosim
