#include <algorithm>
#include <array>
#include <cmath>

#include "core/numbers.hpp"
#include "geometry/tree_search.hpp"

#define HWY_TARGET_INCLUDE "geometry/tree_search_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Reals = hn::CappedTag<double, KdTree::leaf_size>;
using Wholes = hn::RebindToSigned<Reals>;
using Real = hn::Vec<Reals>;
constexpr Reals d;
constexpr Wholes di;
constexpr std::size_t lanes = hn::MaxLanes(d);
constexpr std::size_t leaf_size = KdTree::leaf_size;

/// Query points in the lanes. `D` is the dimension, or 0 for any dimension and for the torus.
template <std::size_t D>
struct Queries {
  const KdTree& tree;
  std::uint32_t leaf;  // their node
  std::size_t slot;    // of the first
  const double* own = tree.at(slot);

  std::size_t dimension() const { return D > 0 ? D : tree.dimension; }

  HWY_INLINE Real to_point(const double* other) const {
    Real sum = hn::Zero(d);
    const std::size_t axes = dimension();
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < axes; ++axis) {
      Real gap = hn::Sub(hn::Load(d, own + axis * leaf_size), hn::Set(d, other[axis * leaf_size]));
      if (D == 0 && tree.torus)
        gap = hn::Min(hn::Abs(gap), hn::Sub(hn::Set(d, tree.scale), hn::Abs(gap)));
      sum = hn::MulAdd(gap, gap, sum);
    }
    return sum;
  }

  HWY_INLINE Real to_box(std::uint32_t node) const {
    const Interval* const box = &tree.boxes[node * dimension()];
    Real sum = hn::Zero(d);
    const std::size_t axes = dimension();
#pragma GCC unroll 3
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const Real x = hn::Load(d, own + axis * leaf_size);
      const Real before = hn::Sub(hn::Set(d, box[axis].low), x);
      const Real after = hn::Sub(x, hn::Set(d, box[axis].high));
      Real gap = hn::Max(hn::Max(before, after), hn::Zero(d));
      if (D == 0 && tree.torus)
        gap = hn::Min(gap, hn::Add(hn::Set(d, tree.scale), hn::Min(before, after)));
      sum = hn::MulAdd(gap, gap, sum);
    }
    return sum;
  }

  /// Calls `scan` with the slots of each other leaf that `worth` lets it reach, the nearer ones
  /// first.
  template <class Worth, class Scan>
  HWY_INLINE void visit_others(const Worth& worth, const Scan& scan) const {
    std::array<std::uint32_t, 64> stack;
    for (std::uint32_t child = leaf; child != 0; child = tree.nodes[child].parent) {
      const std::uint32_t parent = tree.nodes[child].parent;
      stack[0] = child == parent + 1 ? tree.nodes[parent].right : parent + 1;
      for (std::size_t depth = 1; depth > 0;) {
        const std::uint32_t index = stack[--depth];
        if (!worth(index)) continue;
        const KdTree::Node& node = tree.nodes[index];
        if (node.right == 0) {
          scan(node.first, std::min<std::size_t>(leaf_size, tree.size - node.first));
          continue;
        }
        const bool left_first = own[node.axis * leaf_size] < node.split;
        stack[depth + (left_first ? 0 : 1)] = node.right;
        stack[depth + (left_first ? 1 : 0)] = index + 1;
        depth += 2;
      }
    }
  }
};

/// Calls `search` with the queries of every leaf, a vector at a time.
template <class Search>
void for_all_queries(const KdTree& tree, const Search& search) {
  for (std::uint32_t node = 0; node < tree.nodes.size(); ++node) {
    if (tree.nodes[node].right != 0) continue;
    const std::size_t first = tree.nodes[node].first;
    for (std::size_t slot = first; slot < first + leaf_size && slot < tree.size; slot += lanes) {
      if (tree.dimension == 2 && !tree.torus) {
        search(Queries<2>{tree, node, slot});
      } else if (tree.dimension == 3 && !tree.torus) {
        search(Queries<3>{tree, node, slot});
      } else {
        search(Queries<0>{tree, node, slot});
      }
    }
  }
}

/// Each lane keeps its nearest distances in order: four in registers, and any more in `further`.
template <std::size_t D>
void nearest(const Queries<D> queries, std::size_t k, std::span<double> further,
             std::span<double> out) {
  const Real never = hn::Set(d, infinity);
  // With fewer than four wanted, the first places are taken from the start.
  const auto opening = [&](std::size_t place)
                           HWY_ATTR { return place + k < 4 ? hn::Set(d, -1) : never; };
  Real b0 = opening(0), b1 = opening(1), b2 = opening(2), b3 = never, worst = never;
  std::ranges::fill(further, infinity);
  const auto insert = [&](Real x) HWY_ATTR {
    b3 = hn::Min(b3, hn::Max(b2, x));
    b2 = hn::Min(b2, hn::Max(b1, x));
    b1 = hn::Min(b1, hn::Max(b0, x));
    b0 = hn::Min(b0, x);
  };
  const auto scan = [&](std::size_t first,
                        std::size_t count) HWY_ATTR __attribute__((always_inline)) {
    const double* const others = queries.tree.at(first);
    if (further.empty() && count == leaf_size && first != queries.tree.nodes[queries.leaf].first) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < leaf_size; ++i) insert(queries.to_point(others + i));
      worst = b3;
      return;
    }
    const Real slots = hn::Iota(d, as_real(queries.slot));
    for (std::size_t i = 0; i < count; ++i) {
      const Real x = hn::IfThenElse(hn::Eq(slots, hn::Set(d, as_real(first + i))), never,
                                    queries.to_point(others + i));
      if (!further.empty() && hn::AllFalse(d, hn::Lt(x, worst))) continue;
      Real displaced = hn::Max(b3, x);
      insert(x);
      worst = b3;
      for (std::size_t place = 0; place < further.size(); place += lanes) {
        const Real held = hn::Load(d, &further[place]);
        hn::Store(worst = hn::Min(held, displaced), d, &further[place]);
        displaced = hn::Max(held, displaced);
      }
    }
  };
  const std::size_t first = queries.tree.nodes[queries.leaf].first;
  scan(first, std::min<std::size_t>(leaf_size, queries.tree.size - first));
  queries.visit_others(
      [&](std::uint32_t node)
          HWY_ATTR { return !hn::AllFalse(d, hn::Lt(queries.to_box(node), worst)); },
      scan);

  const std::size_t slots = queries.tree.slots();
  const std::size_t first_kept = std::max<std::size_t>(k, 4) - out.size() / slots;
  const auto store = [&](std::size_t place, Real squared) HWY_ATTR {
    if (place < first_kept) return;
    hn::StoreU(hn::Mul(hn::Sqrt(squared), hn::Set(d, 1 / queries.tree.scale)), d,
               &out[(place - first_kept) * slots + queries.slot]);
  };
  store(0, b0);
  store(1, b1);
  store(2, b2);
  store(3, b3);
  for (std::size_t place = 4; place < k; ++place)
    store(place, hn::Load(d, &further[(place - 4) * lanes]));
}

void neighbour_lanes(const KdTree& tree, std::size_t k, std::span<double> distances) {
  thread_local AlignedVector<double> further;
  further.resize((std::max<std::size_t>(k, 4) - 4) * lanes);
  for_all_queries(tree, [&](const auto& queries) { nearest(queries, k, further, distances); });
}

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
  // The copies that fill the last leaf never beat their original, so every leaf counts as full.
  const auto scan = [&](std::size_t first, std::size_t /*count*/) HWY_ATTR
      __attribute__((always_inline)) {
        const double* const others = queries.tree.at(first);
        const std::int64_t* const components = &forest.component[first];
#pragma GCC unroll 8
        for (std::size_t i = 0; i < leaf_size; ++i) {
          const Real x = hn::IfThenElse(foreign(components[i]), queries.to_point(others + i),
                                        hn::Set(d, infinity));
          partner = hn::IfThenElse(hn::RebindMask(di, hn::Lt(x, best)),
                                   hn::Set(di, static_cast<std::int64_t>(first + i)), partner);
          best = hn::Min(best, x);
        }
      };
  const auto worth = [&](std::uint32_t node) HWY_ATTR {
    return !hn::AllFalse(
        d, hn::And(foreign(forest.of_node[node]), hn::Lt(queries.to_box(node), best)));
  };
  const std::size_t first = queries.tree.nodes[queries.leaf].first;
  if (forest.of_node[queries.leaf] == Forest::mixed) scan(first, leaf_size);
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

void partner_lanes(const KdTree& tree, Forest& forest) {
  for_all_queries(tree, [&](const auto& queries) { partners(queries, forest); });
}

/// The points not yet joined stay packed at the front of each column.
template <std::size_t D>
void prim(const PointSet& points, std::vector<Edge>& edges) {
  const std::size_t dimension = D > 0 ? D : points.dimension;
  const std::size_t stride = (points.size() + lanes - 1) / lanes * lanes;
  const double scale = points.safe_scale();
  thread_local AlignedVector<double> buffer;
  buffer.assign((dimension + 3) * stride + dimension, 0);
  double* const best = &buffer[dimension * stride];
  double* const from = best + stride;  // indices are held as doubles
  double* const self = from + stride;
  double* const latest = self + stride;
  double* const columns = buffer.data();
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t axis = 0; axis < dimension; ++axis)
      columns[axis * stride + i] = points[i][axis] * scale;
    best[i] = infinity;
    self[i] = as_real(i);
  }
  std::size_t chosen = 0;
  for (std::size_t left = points.size() - 1; left > 0; --left) {
    const Real joined = hn::Set(d, self[chosen]);
    for (std::size_t axis = 0; axis < dimension; ++axis)
      latest[axis] = columns[axis * stride + chosen];
    for (std::size_t column = 0; column < dimension + 3; ++column)
      columns[column * stride + chosen] = columns[column * stride + left];

    Real least = hn::Set(d, infinity);
    Real where = hn::Zero(d);
    Real index = hn::Iota(d, 0);
    for (std::size_t i = 0; i < left; i += lanes, index = hn::Add(index, hn::Set(d, lanes))) {
      Real sum = hn::Zero(d);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < dimension; ++axis) {
        Real gap = hn::Sub(hn::Load(d, columns + axis * stride + i), hn::Set(d, latest[axis]));
        if (D == 0 && points.torus)
          gap = hn::Min(hn::Abs(gap), hn::Sub(hn::Set(d, scale), hn::Abs(gap)));
        sum = hn::MulAdd(gap, gap, sum);
      }
      const Real held = hn::Load(d, best + i);
      hn::Store(hn::IfThenElse(hn::Lt(sum, held), joined, hn::Load(d, from + i)), d, from + i);
      hn::Store(sum = hn::Min(sum, held), d, best + i);
      sum = hn::IfThenElse(hn::Lt(index, hn::Set(d, as_real(left))), sum, hn::Set(d, infinity));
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

void search_neighbours(const KdTree& tree, std::size_t k, std::span<double> distances) {
  ENTROSIM_DISPATCH(neighbour_lanes)(tree, k, distances);
}

void search_partners(const KdTree& tree, Forest& forest) {
  ENTROSIM_DISPATCH(partner_lanes)(tree, forest);
}

void prim_edges(const PointSet& points, std::vector<Edge>& edges) {
  ENTROSIM_DISPATCH(prim_lanes)(points, edges);
}

}  // namespace entrosim
#endif
