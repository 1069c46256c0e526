#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "binning/binning.hpp"
#include "estimators/sorted_batch.hpp"
#include "geometry/neighbour_search.hpp"
#include "geometry/pair_sums.hpp"
#include "geometry/spanning_tree.hpp"

namespace entrosim {

/// n finite points in d dimensions, with the sorts and searches that estimators share. Each is done
/// on first use. A Sample belongs to one thread, and reuses its buffers for the next points.
class Sample {
 public:
  /// Starts anew. Returns the room for the coordinates, one point after another, which holds the
  /// last ones if the shape is the same.
  std::span<double> reset(std::size_t n, std::size_t dimension, bool torus = false);
  /// Starts anew in one dimension, and returns the room for the values in ascending order. Whoever
  /// asks for `points` gets them shuffled, by that realization of the stream.
  std::span<double> reset_sorted(std::size_t n, Stream order, std::int64_t realization,
                                 bool torus = false);
  /// Starts anew with a copy of all the points, or of those chosen.
  void assign(const PointSet& points);
  void assign(const PointSet& points, std::span<const std::uint32_t> chosen);

  const PointSet& points() const {
    if (order_) shuffle_line();
    return points_;
  }
  /// For what does not depend on their order. Valid until the next call or search.
  PointSet points_in_any_order();
  bool is_born_sorted() const { return born_sorted_; }
  /// It tells these points from all others, and is not 0.
  std::uint64_t serial() const { return serial_; }
  std::size_t size() const { return size_; }
  std::size_t dimension() const { return points_.dimension; }
  /// The same two, for formulas.
  double n() const { return as_real(size_); }
  double d() const { return as_real(points_.dimension); }
  bool on_torus() const { return points_.torus; }

  /// The values of a one-dimensional sample in ascending order, until the next call or search.
  std::span<const double> sorted() { return line().values(); }
  /// The same, as a batch of one.
  SortedBatch& line();

  /// Announces a k to come, so that one search serves all.
  void expect_neighbours(std::size_t k, Norm norm = Norm::euclidean);
  /// Each point's distance to its k-th nearest other, for k < n, in an order that suits the search.
  /// Valid until the next `reset`.
  std::span<const double> neighbour_distances(std::size_t k, Norm norm = Norm::euclidean);
  /// The Euclidean distances of every rank from 1 to k, until the next call.
  std::span<const RankedDistances> every_neighbour_distance(std::size_t k) {
    return neighbours_.every_rank(points(), k);
  }
  /// Each point's Euclidean distance to the k-th nearest of another sample's, which has at least k
  /// points. They are in the order of `neighbour_distances(k)`, and in `scratch`.
  std::span<double> distances_to(Sample& other, std::size_t k);

  std::span<const Edge> spanning_tree();
  /// Valid until the next call or search.
  PairSums& pair_sums();

  /// Room for an estimator's own numbers, until the next estimate.
  std::span<double> scratch(std::size_t size);

 private:
  void forget(std::size_t n, std::size_t dimension, bool torus);
  void shuffle_line() const;
  bool is_on_line() const { return dimension() == 1 && !on_torus(); }
  NeighbourSearch& neighbours(Norm norm) {
    return norm == Norm::max ? max_neighbours_ : neighbours_;
  }

  mutable AlignedVector<double> coordinates_;
  mutable PointSet points_{{}, 1};
  std::size_t size_ = 0;
  std::uint64_t serial_ = 0;

  bool born_sorted_ = false;
  mutable std::optional<std::pair<Stream, std::int64_t>> order_;  // until the points are shuffled
  bool is_sorted_ = false;
  mutable SortedBatch line_;

  NeighbourSearch neighbours_;
  NeighbourSearch max_neighbours_{Norm::max};
  CrossSearch across_;
  std::uint64_t across_to_ = 0;  // the serial of the other sample
  SpanningTree spanning_;
  std::optional<std::span<const Edge>> edges_;
  PairSums pairs_;
  AlignedVector<double> scratch_;
};

/// One realization, or a user's data: a sample, with its counts under each binning asked for.
class Observation {
 public:
  /// These start anew, as the sample's do.
  std::span<double> reset_sorted(std::size_t n, Stream order, std::int64_t realization,
                                 bool torus = false) {
    return sample_.reset_sorted(n, order, realization, torus);
  }
  std::span<double> reset(std::size_t n, std::size_t dimension, bool torus = false) {
    return sample_.reset(n, dimension, torus);
  }
  void assign(const PointSet& points) { sample_.assign(points); }
  void assign(const PointSet& points, std::span<const std::uint32_t> chosen) {
    sample_.assign(points, chosen);
  }

  Sample& sample() { return sample_; }
  /// For a divergence: the sample of Q. A `reset` leaves it alone.
  Sample& second() { return second_; }
  /// Valid until the next `reset`.
  const Counts& counts(const BinningPtr& binning);

 private:
  struct Counted {
    BinningPtr binning;
    Binning::Workspace work{};
    Counts counts{};
    std::uint64_t serial = 0;  // of the sample that they are from
  };

  Sample sample_, second_;
  std::deque<Counted> counted_;
};

}  // namespace entrosim
