#include "geometry/spanning_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numbers.hpp"

namespace entrosim {

std::span<const Edge> SpanningTree::edges(const PointSet& points) {
  if (points.size() < 2) return {};
  // A tree prunes less with every dimension.
  return points.size() <= std::size_t{400} << std::min<std::size_t>(points.dimension, 16)
             ? by_prim(points)
             : by_boruvka(points);
}

std::span<const Edge> SpanningTree::by_prim(const PointSet& points) {
  edges_.clear();
  prim_edges(points, edges_);
  return edges_;
}

std::uint32_t SpanningTree::root(std::uint32_t slot) {
  while (parents_[slot] != slot) slot = parents_[slot] = parents_[parents_[slot]];
  return slot;
}

// In each round every component takes its shortest edge out. Ties can close only cycles of equal
// edges, and leaving out any one of those is right.
std::span<const Edge> SpanningTree::by_boruvka(const PointSet& points) {
  edges_.clear();
  tree_.build(points);
  const std::size_t slots = tree_.coordinates.size() / tree_.dimension;
  parents_.resize(tree_.size);
  std::iota(parents_.begin(), parents_.end(), 0);
  forest_.component.assign(slots, 0);
  forest_.partner.assign(slots, -1);
  forest_.distance.assign(slots, 0);
  forest_.of_node.resize(tree_.nodes.size());
  edges_.reserve(tree_.size);
  while (edges_.size() + 1 < tree_.size) {
    relabel();
    search_partners(tree_, forest_);
    for (std::uint32_t slot = 0; slot < tree_.size; ++slot) {
      double& shortest = forest_.shortest_of(slot);
      if (forest_.distance[slot] != shortest || forest_.partner[slot] < 0) continue;
      const auto partner = static_cast<std::uint32_t>(forest_.partner[slot]);
      const auto [low, high] = std::minmax({root(slot), root(partner)});
      if (low != high)
        edges_.push_back(
            {tree_.order[slot], tree_.order[partner], std::sqrt(shortest) / tree_.scale});
      parents_[high] = low;
      shortest = -1;  // one edge a component
    }
  }
  return edges_;
}

void SpanningTree::relabel() {
  // A parent always comes before its child, so one pass finds every root.
  for (std::uint32_t slot = 0; slot < tree_.size; ++slot)
    forest_.component[slot] = parents_[slot] = parents_[parents_[slot]];
  std::fill(forest_.component.begin() + tree_.size, forest_.component.end(),
            forest_.component[tree_.size - 1]);
  forest_.shortest.assign(tree_.size, infinity);
  for (std::uint32_t slot = 0; slot < tree_.size; ++slot) {
    std::int64_t& partner = forest_.partner[slot];
    const bool foreign =
        forest_.component[partner < 0 ? slot : static_cast<std::size_t>(partner)] !=
        forest_.component[slot];
    partner = foreign ? partner : -1;
    double& shortest = forest_.shortest_of(slot);
    shortest = std::min(shortest, foreign ? forest_.distance[slot] : infinity);
  }
  for (std::size_t index = tree_.nodes.size(); index-- > 0;) {
    const KdTree::Node& node = tree_.nodes[index];
    const std::int64_t own = forest_.component[node.first];
    const auto leaf = std::span(forest_.component).subspan(node.first, KdTree::leaf_size);
    const bool whole =
        node.right == 0 ? std::ranges::count(leaf, own) == KdTree::leaf_size
                        : forest_.of_node[index + 1] == own && forest_.of_node[node.right] == own;
    forest_.of_node[index] = whole ? own : Forest::mixed;
  }
}

}  // namespace entrosim
