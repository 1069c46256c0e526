#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "core/numbers.hpp"
#include "geometry/tiles.hpp"

namespace entrosim {

/// More than all that sums of floats can lose by underflow.
inline constexpr float float_underflow = 0x1p-100F;

/// Takes the largest coordinate of a tree to 2⁵⁰, so that sums of squares fit in floats.
inline constexpr double float_scale = 0x1p-441;

/// Let y be a point's offset from its leaf's centre, x the other point's from there, and x′ that
/// one's from its own centre. With u = 2⁻²⁴, rounding the offsets moves |x − y|² by at most
/// u·(9|x|² + 7|y|² + 4|x′|²), and the arithmetic moves its difference from a reach r by at most
/// (3d + 10)·u·(|x|² + |y|² + r). So this share of |x|² + |y|² + |x′|² + r covers both.
inline double float_slack(std::size_t dimension) { return 0x1p-24 * as_real(4 * dimension + 32); }

/// Bits for all points of a leaf.
inline constexpr std::uint64_t everyone = ~std::uint64_t{0};

/// Of a point's coordinates, filled up with zeros.
inline std::size_t row_length(std::size_t dimension) { return (dimension + 3) / 4 * 4; }

/// Finds the near pairs in many dimensions, at the speed of a matrix product of floats.
///
/// It expands |x − y|² to |x|² + |y|² − 2x·y about the centre of y's leaf. That cancels, so it only
/// makes a shortlist: the rounding is allowed for, and no pair within reach is left out. A pair is
/// within reach if its squared distance is less than the reach of either point.
class Shortlist {
 public:
  /// Beyond this, the rounding of floats would let every pair through.
  static constexpr std::size_t most_dimensions = 1 << 16;

  struct Pair {
    std::uint32_t from;  // slots
    std::uint32_t to;
    double squared;  // computed directly
  };

  /// The tree has leaves of `tile_side` points, is not on the torus, and must outlive the calls.
  void assign(const KdTree& tree);

  void set_reach(std::size_t slot, double squared) {
    reach_[slot] = squared;
    float_reach_[slot] = squared > 0 ? static_cast<float>(squared * reach_factor_) + float_underflow
                                     : -std::numeric_limits<float>::infinity();
  }

  /// Calls `take(pairs)` tile by tile, nearer ones first, with at least the pairs of different
  /// leaves that are within reach. It may shorten reaches.
  template <class Take>
  void search(const Take& take) {
    for (std::uint32_t node = last_node() + 1; node-- > 0;) gather_reach(node);
    for (const std::uint32_t parent : parents_) {
      descend_between(*tree_, parent + 1, tree_->nodes[parent].right, [&](auto a, auto b) {
        const double gap = tree_->squared_gap(a, tree_->box(b));
        if (gap >= std::max(node_reach_[a], node_reach_[b])) return false;
        if (!tree_->nodes[a].is_leaf() || !tree_->nodes[b].is_leaf()) return true;
        if (const std::span<const Pair> found = pairs(a, b, gap); !found.empty()) {
          take(found);
          pass_up_reach(a);
          pass_up_reach(b);
        }
        return false;
      });
    }
  }

  /// The same for the pairs from another tree's points to those of one leaf here, whose reaches
  /// alone count. Both trees have several leaves, and one scale.
  using TakePairs = std::function<void(std::span<const Pair>)>;
  void search_among(const Shortlist& others, std::uint32_t leaf, const TakePairs& take);

  /// A leaf as the kernel sees it.
  struct Side {
    std::uint32_t first;   // of its slots
    std::uint64_t chosen;  // a bit for each point that takes part
    const double* centre;
    const float* offsets;  // from the centre: axis by axis, `tile_side` apart
    const float* squares;  // of the offsets
    const float* reach;
    const double* rows;  // the coordinates: point by point, filled up to whole vectors
  };

 private:
  std::uint32_t last_node() const { return static_cast<std::uint32_t>(tree_->nodes.size() - 1); }
  Side side(std::uint32_t leaf, std::uint64_t chosen) const;
  std::span<const Pair> pairs(std::uint32_t a, std::uint32_t b, double squared_gap);
  /// Whether the node's reach, the greatest of its points', has changed.
  bool gather_reach(std::uint32_t node);
  void pass_up_reach(std::uint32_t leaf);

  const KdTree* tree_ = nullptr;
  std::vector<std::uint32_t> parents_;  // the nodes that are no leaves, the smaller ones first
  std::vector<double> centres_;
  AlignedVector<float> offsets_;
  AlignedVector<float> squares_;
  AlignedVector<double> rows_;

  double reach_factor_ = 0;
  std::vector<double> reach_;
  AlignedVector<float> float_reach_;
  std::vector<double> node_reach_;
  std::vector<Pair> pairs_;
};

}  // namespace entrosim
