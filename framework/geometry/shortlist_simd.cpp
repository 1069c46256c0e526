#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/interruption.hpp"
#include "geometry/shortlist.hpp"
#include "geometry/sorting.hpp"

#define HWY_TARGET_INCLUDE "geometry/shortlist_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/queries_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Floats = hn::CappedTag<float, 16>;
using Float = hn::Vec<Floats>;
constexpr Floats df;
constexpr std::size_t float_lanes = hn::MaxLanes(df);
using Side = Shortlist::Side;
/// Bit i of word j stands for the i-th point of one leaf and the j-th of the other.
using Marks = std::array<std::uint64_t, tile_side>;

/// Writes −2x for the offsets x of a's points from b's centre, and |x|² less its slack.
HWY_INLINE void move_to_centre(const Side& a, const Side& b, std::size_t dimension, float* moved,
                               float* squares) {
  constexpr std::size_t vectors = tile_side / float_lanes;
  std::array<Float, vectors> sums;
#pragma GCC unroll 8
  for (Float& sum : sums) sum = hn::Zero(df);
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const Float shift =
        hn::Set(df, static_cast<float>((a.centre[axis] - b.centre[axis]) * (-2 * float_scale)));
#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      const std::size_t at = axis * tile_side + v * float_lanes;
      const Float x = hn::MulAdd(hn::Load(df, a.offsets + at), hn::Set(df, -2), shift);
      hn::Store(x, df, moved + at);
      sums[v] = hn::MulAdd(x, x, sums[v]);
    }
  }
  const auto slack = static_cast<float>(float_slack(dimension));
#pragma GCC unroll 8
  for (std::size_t v = 0; v < vectors; ++v) {
    hn::Store(hn::NegMulAdd(hn::Load(df, a.squares + v * float_lanes), hn::Set(df, slack),
                            hn::Mul(sums[v], hn::Set(df, (1 - slack) / 4))),
              df, squares + v * float_lanes);
  }
}

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return hn::MaxLanes(tag) > 8 ? bytes[0] | std::uint64_t{bytes[1]} << 8 : bytes[0];
}

// Two vectors of a's points meet four of b's at a time, which keeps the multipliers busy.
HWY_INLINE void mark_near(const Side& a, const Side& b, std::size_t dimension, Marks& marks) {
  thread_local AlignedVector<float> buffer;
  buffer.resize((dimension + 1) * tile_side);
  float* const squares = buffer.data();
  float* const moved = squares + tile_side;
  move_to_centre(a, b, dimension, moved, squares);
  const auto kept = static_cast<float>(1 - float_slack(dimension));
  for (std::uint64_t left = b.chosen; left != 0;) {
    std::array<std::size_t, 4> j;  // if fewer are left, the last comes again
    std::array<float, 4> own;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < 4; ++row, left &= left - 1) {
      j[row] = row > 0 && left == 0 ? j[row - 1] : static_cast<std::size_t>(std::countr_zero(left));
      own[row] = b.squares[j[row]] * kept;
    }
    std::array<std::uint64_t, 4> words{};
    for (std::size_t i = tile_side; i > 0;) {
      i -= 2 * float_lanes;
      std::array<Float, 8> sums;
#pragma GCC unroll 8
      for (std::size_t s = 0; s < 8; ++s)
        sums[s] = hn::Add(hn::Load(df, squares + i + s % 2 * float_lanes), hn::Set(df, own[s / 2]));
      const float* x = moved + i;
      const float* y = b.offsets;
      const float* const end = y + dimension * tile_side;
      do {
        const std::array<Float, 2> two{hn::Load(df, x), hn::Load(df, x + float_lanes)};
#pragma GCC unroll 8
        for (std::size_t s = 0; s < 8; ++s)
          sums[s] = hn::MulAdd(two[s % 2], hn::Set(df, y[j[s / 2]]), sums[s]);
        x += tile_side;
      } while ((y += tile_side) != end);
#pragma GCC unroll 8
      for (std::size_t s = 8; s-- > 0;) {
        const Float reach = hn::Max(hn::Load(df, a.reach + i + s % 2 * float_lanes),
                                    hn::Set(df, b.reach[j[s / 2]]));
        words[s / 2] = words[s / 2] << float_lanes | bits_of(df, hn::Lt(sums[s], reach));
      }
    }
#pragma GCC unroll 4
    for (std::size_t row = 0; row < 4; ++row) marks[j[row]] = words[row] & a.chosen;
  }
}

/// Bits for at least those points of a leaf that reach into the box of a node of some tree,
/// which is `squared_gap` from their own. `reach` is by slot.
std::uint64_t reaching_lanes(const KdTree& tree, std::uint32_t leaf, const KdTree& other_tree,
                             std::uint32_t other, double squared_gap, const double* reach) {
  // If so many in a row do, as in many dimensions, the rest are not worth asking.
  constexpr std::uint64_t first_eight = 0xFF;
  const Real margin = hn::Set(d, tree.rounding_margin());
  const KdTree::Node& node = tree.nodes[leaf];
  const auto beyond = [&](Real gap, std::size_t i) HWY_ATTR {
    return bits_of(d, hn::Lt(gap, hn::LoadU(d, reach + node.first + i))) << i;
  };
  std::uint64_t asked = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < tile_side; i += lanes) asked |= beyond(hn::Set(d, squared_gap), i);
  std::uint64_t bits = 0;
  while (asked != 0) {
    const std::size_t i = static_cast<std::size_t>(std::countr_zero(asked)) / lanes * lanes;
    asked &= everyone << lanes << i;
    const Queries<0> queries{other_tree, leaf, node.first + i, tree.at(node.first + i)};
    bits |= beyond(hn::Mul(queries.to_box(other), margin), i);
    if (bits == first_eight) return everyone;
  }
  return bits;
}

/// Writes the pairs of chosen points that may be within reach, and returns their end. The time is
/// in proportion to those of `b`.
Shortlist::Pair* shortlist_lanes(const Side& a, const Side& b, std::size_t dimension,
                                 Shortlist::Pair* pairs) {
  Marks marks;
  mark_near(a, b, dimension, marks);
  // Each round takes one mark from every word that has any, which leaves few branches to guess.
  std::array<std::uint32_t, tile_side> marked;
  std::size_t words = 0;
  for (std::uint64_t left = b.chosen; left != 0; left &= left - 1) {
    const auto j = static_cast<std::uint32_t>(std::countr_zero(left));
    marked[words] = j;
    words += static_cast<std::size_t>(marks[j] != 0);
  }
  const std::size_t length = row_length(dimension);
  while (words > 0) {
    for (const std::uint32_t j : std::span(marked).first(std::exchange(words, 0))) {
      const auto i = static_cast<std::uint32_t>(std::countr_zero(marks[j]));
      *pairs++ = {a.first + i, b.first + j,
                  squared_distance(a.rows + i * length, b.rows + j * length, length)};
      marks[j] &= marks[j] - 1;
      marked[words] = j;
      words += static_cast<std::size_t>(marks[j] != 0);
    }
  }
  return pairs;
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void Shortlist::assign(const KdTree& tree) {
  tree_ = &tree;
  const std::size_t d = tree.dimension;
  const std::size_t row = row_length(d);
  const std::size_t leaves = (tree.size + tile_side - 1) / tile_side;
  const std::size_t slots = leaves * tile_side;
  centres_.resize(leaves * d);
  offsets_.assign(slots * d, 0);
  squares_.assign(slots, 0);
  rows_.assign(slots * row, 0);
  reach_factor_ = square(float_scale) * (1 + float_slack(d));
  reach_.assign(slots, 0);
  float_reach_.assign(slots, 0);
  node_reach_.resize(tree.nodes.size());
  pairs_.resize(tile_side * tile_side);

  parents_.clear();
  for (std::uint32_t node = 0; node <= last_node(); ++node) {
    if (!tree.nodes[node].is_leaf()) parents_.push_back(node);
  }
  std::ranges::sort(parents_, {},
                    [&](std::uint32_t node) { return std::pair(tree.nodes[node].size(), node); });

  constexpr std::size_t group = KdTree::group_size;
  for (const KdTree::Node& leaf : tree.nodes) {
    for (std::size_t axis = 0; leaf.is_leaf() && axis < d; ++axis) {
      const auto quartile = [&](std::size_t q) {
        return tree.at(leaf.first + leaf.size() * q / 4)[axis * group];
      };
      const double centre = median_of(quartile(1), quartile(2), quartile(3));
      centres_[leaf.first / tile_side * d + axis] = centre;
      for (std::size_t slot = leaf.first; slot < leaf.last; slot += group) {
        const double* const x = tree.at(slot) + axis * group;
        float* const __restrict offsets =
            &offsets_[leaf.first * d + axis * tile_side + slot % tile_side];
        float* const __restrict squares = &squares_[slot];
        for (std::size_t i = 0; i < group; ++i)
          offsets[i] = static_cast<float>((x[i] - centre) * float_scale);
        for (std::size_t i = 0; i < group; ++i) squares[i] += offsets[i] * offsets[i];
      }
    }
  }
  for (std::size_t slot = 0; slot < tree.size; ++slot) {
    const double* const x = tree.at(slot);
    for (std::size_t axis = 0; axis < d; ++axis) rows_[slot * row + axis] = x[axis * group];
  }
}

Shortlist::Side Shortlist::side(std::uint32_t leaf, std::uint64_t chosen) const {
  const KdTree::Node& node = tree_->nodes[leaf];
  const std::size_t d = tree_->dimension;
  return {.first = node.first,
          .chosen = chosen & everyone >> (tile_side - node.size()),
          .centre = &centres_[node.first / tile_side * d],
          .offsets = &offsets_[node.first * d],
          .squares = &squares_[node.first],
          .reach = &float_reach_[node.first],
          .rows = &rows_[node.first * row_length(d)]};
}

// Where few points reach the other leaf at all, only their rows and columns of the tile are taken.
std::span<const Shortlist::Pair> Shortlist::pairs(std::uint32_t a, std::uint32_t b,
                                                  double squared_gap) {
  constexpr int most_taken_singly = 52;  // so many rows and columns cost as much as the whole tile
  const auto reaching_box = ENTROSIM_DISPATCH(reaching_lanes);
  const auto shortlist_tile = ENTROSIM_DISPATCH(shortlist_lanes);
  check_interruption();
  const std::size_t d = tree_->dimension;
  const auto reaching = [&](std::uint32_t leaf, std::uint32_t other) -> std::uint64_t {
    return squared_gap < node_reach_[leaf]
               ? reaching_box(*tree_, leaf, *tree_, other, squared_gap, reach_.data())
               : 0;
  };
  const std::uint64_t of_a = reaching(a, b);
  const std::uint64_t of_b = of_a == everyone ? everyone : reaching(b, a);
  Pair* end = pairs_.data();
  if (std::popcount(of_a) + std::popcount(of_b) > most_taken_singly)
    return {end, shortlist_tile(side(a, everyone), side(b, everyone), d, end)};
  if (of_b != 0) end = shortlist_tile(side(a, everyone), side(b, of_b), d, end);
  if (of_a != 0) end = shortlist_tile(side(b, ~of_b), side(a, of_a), d, end);
  return {pairs_.data(), end};
}

void Shortlist::search_among(const Shortlist& others, std::uint32_t leaf, const TakePairs& take) {
  const auto reaching_box = ENTROSIM_DISPATCH(reaching_lanes);
  const auto shortlist_tile = ENTROSIM_DISPATCH(shortlist_lanes);
  const KdTree& tree = *others.tree_;
  const double* const centre = side(leaf, everyone).centre;
  gather_reach(leaf);
  for (std::vector<std::uint32_t> stack{0}; !stack.empty();) {
    const std::uint32_t index = stack.back();
    stack.pop_back();
    const double gap = tree_->squared_gap(leaf, tree.box(index));
    if (gap >= node_reach_[leaf]) continue;
    const std::uint64_t reaching = reaching_box(*tree_, leaf, tree, index, gap, reach_.data());
    if (reaching == 0) continue;
    if (const KdTree::Node& node = tree.nodes[index]; !node.is_leaf()) {
      const bool left_first = centre[node.axis] < node.split;
      stack.push_back(left_first ? node.right : index + 1);
      stack.push_back(left_first ? index + 1 : node.right);
      continue;
    }
    check_interruption();
    const Pair* const end = shortlist_tile(others.side(index, everyone), side(leaf, reaching),
                                           tree.dimension, pairs_.data());
    if (end == pairs_.data()) continue;
    take({pairs_.data(), end});
    gather_reach(leaf);
  }
}

bool Shortlist::gather_reach(std::uint32_t node) {
  const KdTree::Node& own = tree_->nodes[node];
  double greatest = own.is_leaf() ? 0 : std::max(node_reach_[node + 1], node_reach_[own.right]);
  for (std::size_t slot = own.first; own.is_leaf() && slot < own.last; slot += 4) {
    const double* const four = &reach_[slot];
    const double most_of_four = std::max({four[0], four[1], four[2], four[3]});
    greatest = std::max(greatest, most_of_four);
  }
  return std::exchange(node_reach_[node], greatest) != greatest;
}

void Shortlist::pass_up_reach(std::uint32_t leaf) {
  for (std::uint32_t node = leaf; node != 0 && gather_reach(node);)
    node = tree_->nodes[node].parent;
}

}  // namespace entrosim
#endif
