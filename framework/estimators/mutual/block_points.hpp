#pragma once

#include <array>

#include "estimators/estimator.hpp"
#include "estimators/mutual/mixed_space.hpp"

namespace entrosim {

/// The blocks X, Y and Z of a sample, scaled and sorted, with the radii that estimators share. It
/// belongs to one thread, and keeps its buffers for the next points.
class BlockPoints {
 public:
  /// Sets of blocks, which `|` joins.
  enum Blocks : std::uint8_t { x = 1, y = 2, z = 4, xz = x | z, yz = y | z, all = x | y | z };

  /// Throws ValueError if the values of an axis span more than a double can.
  void assign(const PointSet& points, const AxisBlocks& blocks, const std::vector<bool>& labels,
              bool standardise);
  /// Becomes the other, but that row i has the Y of row order[i]. It sorts nothing.
  void assign_shuffled(const BlockPoints& other, std::span<const std::uint32_t> order);

  std::size_t size() const { return size_; }
  /// Those of X come first, then those of Y. Valid until the next call for the same blocks.
  const MixedSpace& space(Blocks blocks);

  /// Each point's distance to its k-th nearest other in all blocks, as MixedSearch finds it. One
  /// search also serves each k that was asked of the last points.
  std::span<const double> radii(std::size_t k);
  /// Room for ⟨ψ(c_Z)⟩ at those radii, which is NaN until an estimator has found it.
  double& term_of_z(std::size_t k) { return rank(k).term_of_z; }
  /// The number of points strictly nearer than each radius, which is positive, with the centre.
  /// Valid until the next call.
  std::span<const std::uint32_t> counts(const MixedSpace& space, std::span<const double> radii);
  /// The number of points that have all of each one's labels. Likewise.
  std::span<const std::uint32_t> class_sizes();
  /// The number of points equal to each in all blocks, itself among them. Likewise.
  std::span<const std::uint32_t> copies();
  /// Among the points within or at each radius, the greatest distances in X and in Y, for points
  /// without labels or Z. They are in the two lists of `scratch`.
  std::array<std::span<double>, 2> extents(std::span<const double> radii);

  /// Room for a number for each point, in one of two lists.
  std::span<double> scratch(std::size_t list);

  static Buffers buffers(std::size_t axes, bool has_labels, std::size_t k);

 private:
  struct Column {
    Blocks block;
    bool is_label;
    RankedAxis axis;
  };
  struct Rank {
    std::size_t k;
    bool is_asked = false, is_found = false;
    double term_of_z = missing;
    AlignedVector<double> radii{};
  };

  Rank& rank(std::size_t k);
  void start(std::size_t n, std::size_t columns);

  std::size_t size_ = 0;
  std::vector<Column> columns_;
  std::array<MixedSpace, all + 1> spaces_;
  MixedSpace labels_alone_;
  std::vector<Rank> ranks_;  // ascending
  std::vector<RankedDistances> sought_;
  MixedSearch search_;
  AlignedVector<std::uint32_t> counts_;
  std::array<AlignedVector<double>, 2> scratch_;
};

}  // namespace entrosim
