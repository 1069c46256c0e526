#pragma once

#include <map>
#include <optional>

#include "binning/binning.hpp"
#include "estimators/sample.hpp"
#include "statistics/probe.hpp"

namespace entrosim {

/// An estimator that takes many samples in one call, as one written in Python does.
class BatchEstimator : public PointEstimator {
 public:
  /// `samples` holds one sample after another, of n points each. NaN marks a failure.
  virtual void estimate_all(const PointSet& samples, std::size_t n,
                            std::span<double> estimates) const = 0;
  /// Whether this process has its code.
  virtual bool available() const = 0;
  virtual Probe probe(const PointSet& samples, std::size_t n) const = 0;

  double estimate(Sample& sample) const final {
    double value = missing;
    estimate_all(sample.points(), sample.size(), {&value, 1});
    return value;
  }
};

/// A sample, with its counts under each binning that an estimator has asked for.
class Observation {
 public:
  std::span<double> reset(std::size_t n, std::size_t dimension, bool torus = false);
  const Counts& counts(const Binner& binner);

  Sample sample;

 private:
  struct Binned {
    Binner::Workspace work;
    std::optional<Counts> counts;
  };
  std::map<std::string, Binned> binned_;
};

/// What kind of points an estimator will get.
struct Source {
  std::int64_t n;
  std::size_t dimension;
  bool discrete;
  const Distribution* law = nullptr;  // null for a user's data
  const Node* partition = nullptr;    // for estimators of counts that have none of their own
};

/// Any estimator, made ready for samples: one of counts comes with its bins.
class SampleEstimator {
 public:
  /// Refuses a pairing that makes no sense.
  SampleEstimator(const Node& node, const Source& source);

  const Estimator& estimator() const { return *named_.estimator; }
  const std::string& identity() const { return named_.identity; }
  /// One of these two is null.
  const PointEstimator* of_points() const { return of_points_; }
  const CountEstimator* of_counts() const { return of_counts_; }
  const Binner* binner() const { return binner_ ? &*binner_ : nullptr; }

  Buffers buffers(double dimension) const;

  /// Throws ValueError where the estimate is undefined.
  double estimate(Observation& observation) const;
  /// NaN there instead.
  double estimate_or_fail(Observation& observation) const;

 private:
  NamedEstimator named_;
  const PointEstimator* of_points_;
  const CountEstimator* of_counts_;
  std::optional<Binner> binner_;
};

}  // namespace entrosim
