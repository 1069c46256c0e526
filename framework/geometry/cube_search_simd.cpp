#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/lists.hpp"
#include "core/numbers.hpp"
#include "geometry/cube_search.hpp"
#include "geometry/line_kernels.hpp"

#define HWY_TARGET_INCLUDE "geometry/cube_search_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/queries_simd.hpp"

// The kernels walk a tree over the ball around each of its points. Their lists go by slot, and
// lengths are in the tree's scale. Queries give squares; distinct doubles have distinct rounded
// squares, so those compare as the distances do.
HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// The squared distance to the farthest corner of a node's box.
template <class AnyQueries>
HWY_INLINE Real across_box(const AnyQueries& queries, std::uint32_t node) {
  const BoxView box = queries.tree.box(node);
  Real widest = hn::Zero(d);
  for (std::size_t axis = 0; axis < queries.dimension(); ++axis) {
    const Real x = hn::Load(d, queries.own + axis * group_size);
    widest = hn::Max(widest, hn::Max(hn::Sub(x, hn::Set(d, box[axis].low)),
                                     hn::Sub(hn::Set(d, box[axis].high), x)));
  }
  return hn::Mul(widest, widest);
}

template <class AnyQueries>
HWY_INLINE Real count_in_leaf(const AnyQueries& queries, const KdTree::Node& leaf, Real squared) {
  Real count = hn::Zero(d);
  for (std::size_t first = leaf.first; first < leaf.last; first += group_size) {
    const std::array<Real, group_size> x = queries.to_group(first);
    std::array<Real, 2> some{hn::Zero(d), hn::Zero(d)};
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group_size; ++i) {
      if (first + i < leaf.last)
        some[i % 2] =
            hn::Add(some[i % 2], hn::IfThenElseZero(hn::Lt(x[i], squared), hn::Set(d, 1)));
    }
    count = hn::Add(count, hn::Add(some[0], some[1]));
  }
  return count;
}

/// A lane whose ball holds the whole node takes its size, and goes on with an empty ball.
template <class AnyQueries>
Real count_in_node(const AnyQueries& queries, std::uint32_t index, Real squared) {
  const KdTree::Node& node = queries.tree.nodes[index];
  const Real nearest = queries.to_box(index);
  if (hn::AllFalse(d, hn::Lt(nearest, squared))) return hn::Zero(d);
  const auto holds_all = hn::Lt(across_box(queries, index), squared);
  const Real whole = hn::IfThenElseZero(holds_all, hn::Set(d, node.size()));
  squared = hn::IfThenZeroElse(holds_all, squared);
  if (hn::AllFalse(d, hn::Lt(nearest, squared))) return whole;
  if (node.is_leaf()) return hn::Add(whole, count_in_leaf(queries, node, squared));
  return hn::Add(whole, hn::Add(count_in_node(queries, index + 1, squared),
                                count_in_node(queries, node.right, squared)));
}

void count_lanes(const KdTree& tree, const double* radii, double* counts) {
  for_all_queries<Norm::max>(tree, [&](const auto& queries) HWY_ATTR {
    const Real radius = hn::Load(d, radii + queries.slot);
    const Real squared =
        hn::Max(hn::Mul(radius, radius), hn::Set(d, std::numeric_limits<double>::min()));
    hn::Store(tree.nodes.size() > 1 ? count_in_node(queries, 0, squared)
                                    : count_in_leaf(queries, tree.nodes[0], squared),
              d, counts + queries.slot);
  });
}

/// The distances to four points that are side by side, on the axes from `first` up to `last`.
HWY_INLINE std::array<Real, 4> gaps_to_four(const double* own, const double* others,
                                            std::size_t first, std::size_t last) {
  std::array<Real, 4> gaps{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
  for (std::size_t at = first * group_size; at < last * group_size; at += group_size) {
    const Real x = hn::Load(d, own + at);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i)
      gaps[i] = hn::Max(gaps[i], hn::Abs(hn::Sub(x, hn::Set(d, others[at + i]))));
  }
  return gaps;
}

void extent_lanes(const KdTree& tree, std::size_t split, const double* radii, double* before,
                  double* after) {
  for_all_queries<Norm::max>(tree, [&](const auto& queries) HWY_ATTR {
    const Real radius = hn::Load(d, radii + queries.slot);
    Real widest_before = hn::Zero(d), widest_after = hn::Zero(d);
    const auto scan = [&](const KdTree::Node& leaf) HWY_ATTR __attribute__((always_inline)) {
      for (std::size_t first = leaf.first; first < leaf.last; first += 4) {
        const auto x = gaps_to_four(queries.own, tree.at(first), 0, split);
        const auto y = gaps_to_four(queries.own, tree.at(first), split, queries.dimension());
#pragma GCC unroll 4
        for (std::size_t i = 0; i < 4; ++i) {
          const auto is_inside = hn::Le(hn::Max(x[i], y[i]), radius);
          widest_before = hn::Max(widest_before, hn::IfThenElseZero(is_inside, x[i]));
          widest_after = hn::Max(widest_after, hn::IfThenElseZero(is_inside, y[i]));
        }
      }
    };
    scan(tree.nodes[queries.leaf]);
    queries.visit_others(
        [&](std::uint32_t node) HWY_ATTR {
          return !hn::AllFalse(d, hn::Le(queries.to_box(node), hn::Mul(radius, radius)));
        },
        scan);
    hn::Store(widest_before, d, before + queries.slot);
    hn::Store(widest_after, d, after + queries.slot);
  });
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {
namespace {

/// So few points make one leaf, whose pairs are all taken sooner than anything is sorted.
constexpr std::uint32_t most_in_one_leaf = 256;
constexpr std::uint32_t cube_leaf_size = 32;

/// A tree meets the nearer points first, which pays for high ranks. It also prunes at a large atom
/// of one axis, where a point would meet a whole slab or row of slabs, of some √n.
bool suits_slabs(RankedAxes axes, std::size_t k) {
  constexpr std::size_t highest_rank = 36;
  constexpr double most_repeats_a_root = 50;
  const std::size_t n = axes[0]->size();
  return axes.size() == 2 && n >= Slabs::least_size && k <= highest_rank &&
         as_real(axes[0]->repeats() + axes[1]->repeats()) <=
             most_repeats_a_root * std::sqrt(as_real(n));
}

void find_farthest(RankedAxes axes, double* distances) {
  std::fill_n(distances, axes[0]->size(), 0.0);
  for (const RankedAxis* const axis : axes) {
    const double low = axis->sorted.front(), high = axis->sorted.back();
    for (std::size_t i = 0; i < axis->size(); ++i)
      distances[i] = std::max({distances[i], axis->values[i] - low, high - axis->values[i]});
  }
}

}  // namespace

// Few axes mostly need no tree, but the slabs may give up, and extents always take one.
double CubeSearch::bytes_a_point(std::size_t dimension) {
  const double trees = as_real(8 * dimension + 32) + 2 * search_bytes(dimension, 1);
  return trees + (dimension == 2 ? Slabs::bytes_a_point : RankCounts::bytes_a_point);
}

void CubeSearch::find_radii(RankedAxes axes, std::span<const RankedDistances> ranks) {
  const std::size_t n = axes[0]->size();
  for (; !ranks.empty() && ranks.back().k + 1 >= n; ranks = ranks.first(ranks.size() - 1))
    find_farthest(axes, ranks.back().by_slot);
  if (ranks.empty()) return;
  if (axes.size() == 1) {
    for (const RankedDistances& rank : ranks) radii_on_line(*axes[0], rank);
    return;
  }
  if (suits_slabs(axes, ranks.back().k) && slabs_.search(*axes[0], *axes[1], ranks)) return;
  radii_in_space(axes, ranks);
}

void CubeSearch::radii_on_line(const RankedAxis& axis, const RankedDistances& rank) {
  coordinates_.assign(rank.k, -infinity);
  coordinates_.insert(coordinates_.end(), axis.sorted.begin(), axis.sorted.end());
  coordinates_.insert(coordinates_.end(), rank.k, infinity);
  AlignedVector<double>& radii = by_slot_[0];
  radii.resize(axis.size());
  neighbours_on_line(&coordinates_[rank.k], 1, rank.k, radii);
  for (std::size_t i = 0; i < axis.size(); ++i) rank.by_slot[axis.order[i]] = radii[i];
}

void CubeSearch::radii_in_space(RankedAxes axes, std::span<const RankedDistances> ranks) {
  if (!std::ranges::equal(expected_, ranks, {}, {}, &RankedDistances::k)) {
    expected_ = mapped(ranks, &RankedDistances::k);
    neighbours_ = NeighbourSearch(Norm::max);
    for (const std::size_t k : expected_) neighbours_.expect(k);
  }
  neighbours_.reset();
  const PointSet points = interleave(axes);
  for (const auto& [k, by_point] : ranks) {
    const std::span<const double> radii = neighbours_.distances(points, k);
    const std::span<const std::uint32_t> rows = neighbours_.rows(points, k);
    for (std::size_t i = 0; i < radii.size(); ++i) by_point[rows[i]] = radii[i];
  }
}

void CubeSearch::count(RankedAxes axes, std::span<const double> radii,
                       std::span<std::uint32_t> counts) {
  if (axes.size() == 1 && radii.size() >= RankCounts::fewest_points)
    return rank_counts_.on_line(*axes[0], radii, counts);
  if (axes.size() == 2 && radii.size() > most_in_one_leaf)
    return rank_counts_.in_plane(*axes[0], *axes[1], radii, counts);
  plant(axes, radii);
  ENTROSIM_DISPATCH(count_lanes)(tree_, by_slot_[0].data(), by_slot_[1].data());
  for (std::size_t slot = 0; slot < counts.size(); ++slot)
    counts[tree_.order[slot]] = static_cast<std::uint32_t>(by_slot_[1][slot]);
}

void CubeSearch::find_extents(RankedAxes axes, std::size_t split, std::span<const double> radii,
                              std::span<double> before, std::span<double> after) {
  plant(axes, radii);
  ENTROSIM_DISPATCH(extent_lanes)(tree_, split, by_slot_[0].data(), by_slot_[1].data(),
                                  by_slot_[2].data());
  const double unit = 1 / tree_.scale;
  for (std::size_t slot = 0; slot < radii.size(); ++slot) {
    before[tree_.order[slot]] = by_slot_[1][slot] * unit;
    after[tree_.order[slot]] = by_slot_[2][slot] * unit;
  }
}

PointSet CubeSearch::interleave(RankedAxes axes) {
  const std::size_t n = axes[0]->size(), dimension = axes.size();
  coordinates_.resize(n * dimension);
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const double* const values = axes[axis]->values.data();
    for (std::size_t i = 0; i < n; ++i) coordinates_[i * dimension + axis] = values[i];
  }
  return {coordinates_, dimension};
}

void CubeSearch::plant(RankedAxes axes, std::span<const double> radii) {
  const std::size_t n = radii.size();
  tree_.build(interleave(axes), n <= most_in_one_leaf ? most_in_one_leaf : cube_leaf_size);
  for (AlignedVector<double>& numbers : by_slot_) numbers.resize(tree_.slots());
  for (std::size_t slot = 0; slot < tree_.slots(); ++slot)
    by_slot_[0][slot] = slot < n ? radii[tree_.order[slot]] * tree_.scale : 0;
}

}  // namespace entrosim
#endif
