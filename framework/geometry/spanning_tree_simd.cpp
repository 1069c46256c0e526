#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/numbers.hpp"
#include "geometry/neighbour_search.hpp"
#include "geometry/spanning_tree.hpp"

#define HWY_TARGET_INCLUDE "geometry/spanning_tree_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/queries_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

template <std::size_t D>
void partners(const Queries<D> queries, Forest& forest) {
  // A lane looks only within its component's shortest edge; one with nothing to find, within 0.
  const auto own = hn::Load(di, &forest.component[queries.slot]);
  auto partner = hn::Load(di, &forest.partner[queries.slot]);
  const Real within = hn::GatherIndex(d, forest.shortest.data(), own);
  const auto looks = hn::And(hn::And(hn::RebindMask(d, hn::Lt(partner, hn::Zero(di))),
                                     hn::Lt(hn::Load(d, &forest.distance[queries.slot]), within)),
                             hn::FirstN(d, queries.tree.size - queries.slot));
  if (hn::AllFalse(d, looks)) return;
  Real best = hn::IfThenElseZero(looks, within);
  const auto foreign = [&](std::int64_t component) HWY_ATTR {
    return hn::RebindMask(d, hn::Ne(own, hn::Set(di, component)));
  };
  // The copies that fill the last group never beat their original, so every group counts as full.
  const auto scan = [&](const KdTree::Node& leaf) HWY_ATTR __attribute__((always_inline)) {
    for (std::size_t first = leaf.first; first < leaf.last; first += group_size) {
      const std::array<Real, group_size> squares = queries.to_group(first);
      const std::int64_t* const components = &forest.component[first];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < group_size; ++i) {
        const Real x = hn::IfThenElse(foreign(components[i]), squares[i], hn::Set(d, infinity));
        partner = hn::IfThenElse(hn::RebindMask(di, hn::Lt(x, best)),
                                 hn::Set(di, static_cast<std::int64_t>(first + i)), partner);
        best = hn::Min(best, x);
      }
    }
  };
  const auto worth = [&](std::uint32_t node) HWY_ATTR {
    return !hn::AllFalse(
        d, hn::And(foreign(forest.of_node[node]), hn::Lt(queries.to_box(node), best)));
  };
  if (forest.of_node[queries.leaf] == Forest::mixed) scan(queries.tree.nodes[queries.leaf]);
  queries.visit_others(worth, scan);

  hn::Store(partner, di, &forest.partner[queries.slot]);
  hn::Store(hn::Max(best, hn::Load(d, &forest.distance[queries.slot])), d,
            &forest.distance[queries.slot]);
  alignas(64) std::array<double, lanes> found;
  hn::Store(hn::IfThenElse(hn::And(looks, hn::Lt(best, within)), best, hn::Set(d, infinity)), d,
            found.data());
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    double& shortest = forest.shortest_of(queries.slot + lane);
    shortest = std::min(shortest, found[lane]);
  }
}

/// Finds the partner of each slot that has none and could lower its component's `shortest`.
void partner_lanes(const KdTree& tree, Forest& forest) {
  for_all_queries(tree, [&](const auto& queries) { partners(queries, forest); });
}

/// The points not yet joined stay packed at the front of each column; behind them, all is infinite.
template <std::size_t D>
void prim(const PointSet& points, std::vector<Edge>& edges) {
  const std::size_t dimension = D > 0 ? D : points.dimension;
  const std::size_t stride = (points.size() + lanes - 1) / lanes * lanes;
  const double scale = points.safe_scale();
  thread_local AlignedVector<double> buffer;
  buffer.assign((dimension + 3) * stride + dimension, infinity);
  double* const best = &buffer[dimension * stride];
  double* const from = best + stride;  // indices are held as doubles
  double* const self = from + stride;
  std::array<double, D> in_registers;
  double* const latest = D > 0 ? in_registers.data() : self + stride;
  double* const columns = buffer.data();
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t axis = 0; axis < dimension; ++axis)
      columns[axis * stride + i] = points[i][axis] * scale;
    self[i] = as_real(i);
  }
  std::size_t chosen = 0;
  for (std::size_t left = points.size() - 1; left > 0; --left) {
    const Real joined = hn::Set(d, self[chosen]);
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < dimension; ++axis)
      latest[axis] = columns[axis * stride + chosen];
#pragma GCC unroll 6
    for (std::size_t column = 0; column < dimension + 3; ++column)
      columns[column * stride + chosen] = columns[column * stride + left];
    columns[left] = best[left] = infinity;

    Real least = hn::Set(d, infinity);
    Real where = hn::Zero(d);
    Real index = hn::Iota(d, 0);
    for (std::size_t i = 0; i < left; i += lanes, index = hn::Add(index, hn::Set(d, lanes))) {
      Real sum = hn::Zero(d);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < dimension; ++axis) {
        Real gap = hn::Sub(hn::Load(d, columns + axis * stride + i), hn::Set(d, latest[axis]));
        if (D == 0 && points.torus) gap = around_torus(gap, scale);
        sum = hn::MulAdd(gap, gap, sum);
      }
      const Real held = hn::Load(d, best + i);
      hn::Store(hn::IfThenElse(hn::Lt(sum, held), joined, hn::Load(d, from + i)), d, from + i);
      hn::Store(sum = hn::Min(sum, held), d, best + i);
      where = hn::IfThenElse(hn::Lt(sum, least), index, where);
      least = hn::Min(least, sum);
    }
    alignas(64) std::array<double, lanes> places;
    hn::Store(where, d, places.data());
    chosen = static_cast<std::size_t>(places[static_cast<std::size_t>(
        hn::FindFirstTrue(d, hn::Eq(least, hn::MinOfLanes(d, least))))]);
    edges.push_back({static_cast<std::uint32_t>(from[chosen]),
                     static_cast<std::uint32_t>(self[chosen]), std::sqrt(best[chosen]) / scale});
  }
}

void prim_lanes(const PointSet& points, std::vector<Edge>& edges) {
  const std::size_t plain = points.torus ? 0 : points.dimension;
  (plain == 2 ? prim<2> : plain == 3 ? prim<3> : prim<0>)(points, edges);
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

std::span<const Edge> SpanningTree::edges(const PointSet& points) {
  if (points.size() < 2) return {};
  // Up to here, Prim's n²d/2 steps take less time than a search for neighbours.
  return points.size() <= 1100 && points.coordinates.size() <= 4000 ? by_prim(points)
                                                                    : by_boruvka(points);
}

std::span<const Edge> SpanningTree::by_prim(const PointSet& points) {
  edges_.clear();
  ENTROSIM_DISPATCH(prim_lanes)(points, edges_);
  return edges_;
}

std::uint32_t SpanningTree::root(std::uint32_t slot) {
  while (parents_[slot] != slot) slot = parents_[slot] = parents_[parents_[slot]];
  return slot;
}

// In each round every component but the largest takes its shortest edge out. Ties can close only
// cycles of equal edges, and leaving out any one of those is right.
std::span<const Edge> SpanningTree::by_boruvka(const PointSet& points) {
  edges_.clear();
  list_neighbours(points);
  const std::size_t slots = tree_.slots();
  parents_.resize(tree_.size);
  std::iota(parents_.begin(), parents_.end(), 0);
  forest_.component.assign(slots, 0);
  forest_.partner.assign(slots, -1);
  forest_.distance.assign(slots, 0);
  forest_.of_node.resize(tree_.nodes.size());
  edges_.reserve(tree_.size);
  sizes_.assign(tree_.size, 1);
  for (std::uint32_t largest = 0; edges_.size() + 1 < tree_.size;) {
    relabel();
    forest_.shortest[largest] = -1;
    ENTROSIM_DISPATCH(partner_lanes)(tree_, forest_);
    for (std::uint32_t slot = 0; slot < tree_.size; ++slot) {
      double& shortest = forest_.shortest_of(slot);
      if (forest_.distance[slot] != shortest || forest_.partner[slot] < 0) continue;
      const auto partner = static_cast<std::uint32_t>(forest_.partner[slot]);
      const auto [low, high] = std::minmax({root(slot), root(partner)});
      if (low != high) {
        edges_.push_back(
            {tree_.order[slot], tree_.order[partner], std::sqrt(shortest) / tree_.scale});
        parents_[high] = low;
        sizes_[low] += sizes_[high];
        if (sizes_[low] > sizes_[largest]) largest = low;
      }
      shortest = -1;  // one edge a component
    }
  }
  return edges_;
}

void SpanningTree::list_neighbours(const PointSet& points) {
  constexpr std::size_t enough = 7;  // few components lack their shortest edge among so many
  const NeighbourMethod method = NeighbourMethod::best_for(points);
  tree_.build(points, method.leaf_size);
  listed_ = std::min<std::size_t>(enough, tree_.size - 1);
  lists_.resize(listed_ * tree_.slots());
  method.search(tree_, {.k = listed_, .lists = lists_.data()});
}

// The first foreign neighbour is the nearest, unless it is unsure. Then its distance, less the bits
// that the search did not compare, is still a lower bound.
void SpanningTree::consult_list(std::uint32_t slot) {
  const std::uint32_t* entry = &lists_[slot * listed_];
  const std::uint32_t* const last = entry + listed_ - 1;
  while (entry != last && forest_.component[*entry & ~unsure_neighbour] == forest_.component[slot])
    ++entry;
  const double squared = tree_.squared_distance(slot, *entry & ~unsure_neighbour);
  if ((*entry & unsure_neighbour) == 0) {
    forest_.partner[slot] = *entry;
    forest_.distance[slot] = squared;
    return;
  }
  const auto bound = std::bit_cast<std::uint64_t>(squared * tree_.rounding_margin());
  forest_.partner[slot] = -1;
  forest_.distance[slot] =
      std::max(forest_.distance[slot], std::bit_cast<double>(bound & ~slot_bits_of(tree_)));
}

void SpanningTree::relabel() {
  // A parent always comes before its child, so one pass finds every root.
  for (std::uint32_t slot = 0; slot < tree_.size; ++slot)
    forest_.component[slot] = parents_[slot] = parents_[parents_[slot]];
  std::fill(forest_.component.begin() + tree_.size, forest_.component.end(),
            forest_.component[tree_.size - 1]);
  forest_.shortest.assign(tree_.size, infinity);
  for (std::uint32_t slot = 0; slot < tree_.size; ++slot) {
    const std::int64_t& partner = forest_.partner[slot];
    if (edges_.empty() ||
        (partner >= 0 && forest_.component.begin()[partner] == forest_.component[slot]))
      consult_list(slot);
    double& shortest = forest_.shortest_of(slot);
    shortest = std::min(shortest, partner >= 0 ? forest_.distance[slot] : infinity);
  }
  for (std::size_t index = tree_.nodes.size(); index-- > 0;) {
    const KdTree::Node& node = tree_.nodes[index];
    const std::int64_t own = forest_.component[node.first];
    const auto leaf = std::span(forest_.component).subspan(node.first, node.size());
    const bool whole =
        node.is_leaf() ? std::ranges::count(leaf, own) == node.size()
                       : forest_.of_node[index + 1] == own && forest_.of_node[node.right] == own;
    forest_.of_node[index] = whole ? own : Forest::mixed;
  }
}

}  // namespace entrosim
#endif
