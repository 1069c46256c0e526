#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "estimators/estimator.hpp"
#include "geometry/pair_sums.hpp"
#include "geometry/spanning_tree.hpp"

namespace entrosim {

/// n finite points in d dimensions, with the sorts and searches that estimators share. Each is done
/// on first use. A Sample belongs to one thread, and reuses its buffers for the next points.
class Sample {
 public:
  /// Starts anew. Returns the room for the coordinates, one point after another.
  std::span<double> reset(std::size_t n, std::size_t dimension, bool torus = false);
  void assign(const PointSet& points);

  const PointSet& points() const { return points_; }
  std::size_t size() const { return size_; }
  std::size_t dimension() const { return points_.dimension; }

  /// The values on the line in ascending order, between `margin` copies of each extreme. The span
  /// leaves the copies out, and is valid until the next call or search.
  std::span<const double> sorted(std::size_t margin = 0);

  /// Announces the largest k to come, so that one search serves all.
  void expect_neighbours(std::size_t k) { expected_ = std::max(expected_, k); }
  /// Each point's distance to its k-th nearest other, for k < n, in an order that suits the search.
  /// Valid until the next call.
  std::span<const double> neighbour_distances(std::size_t k);

  std::span<const Edge> spanning_tree();
  PairSums& pair_sums();

  /// Room for an estimator's own numbers, until the next estimate.
  std::span<double> scratch(std::size_t size);

 private:
  std::span<double> line(std::size_t margin);

  AlignedVector<double> coordinates_;
  PointSet points_{{}, 1};
  std::size_t size_ = 0;

  bool is_sorted_ = false;
  std::size_t margin_ = 0;
  AlignedVector<double> line_;

  std::size_t expected_ = 0;
  std::size_t searched_ = 0;
  KdTree tree_;
  AlignedVector<double> distances_;

  SpanningTree spanning_;
  std::optional<std::span<const Edge>> edges_;
  bool has_pairs_ = false;
  PairSums pairs_;
  AlignedVector<double> scratch_;
};

/// An estimator that is undefined because values coincide, as rounded data do.
class TieError : public ValueError {
 public:
  using ValueError::ValueError;
};

/// The bytes a point that an estimate needs beyond the coordinates, by buffer. Estimators on one
/// sample share the buffers of one name.
using Buffers = std::map<std::string, double>;
Buffers neighbour_buffers(double dimension, std::size_t k);

class PointEstimator : public Estimator {
 public:
  /// In nats. Throws ValueError, saying why, where the estimate is undefined.
  virtual double estimate(Sample& sample) const = 0;

  /// Whether it makes sense only for a law with a density.
  virtual bool needs_density() const { return true; }
  /// Whether it breaks down where points are tied, or nearly so.
  virtual bool needs_distinct_points() const { return true; }
  /// By default those of a search for its neighbours, or else of a sort and a number for each
  /// point.
  virtual Buffers buffers(double dimension) const;
  /// The largest k that it will ask neighbours for.
  virtual std::size_t neighbours() const { return 0; }
  /// Nanoseconds a point, roughly.
  virtual double cost() const { return 50; }
  /// The standard error that every estimate shares, from a constant known only by simulation.
  virtual double constant_error() const { return 0; }
  /// Other numbers that a user of `estimate` wants beside the estimate.
  virtual std::vector<std::pair<std::string, double>> details(Sample& /*sample*/) const {
    return {};
  }
};

/// Refuses, for an estimator being made, unless it is on the line.
void require_line(const Arguments& arguments);

}  // namespace entrosim
