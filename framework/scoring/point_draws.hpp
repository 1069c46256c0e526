#pragma once

#include "distributions/distribution.hpp"
#include "engine/experiment.hpp"
#include "estimators/sample.hpp"
#include "statistics/estimates.hpp"

namespace entrosim {

/// Samples of n points from a law. They depend on the seed, the law and n alone, so every estimator
/// and every experiment sees the same ones.
class PointDraws {
 public:
  PointDraws(const CommonSettings& common, const NamedLaw& law, std::int64_t n);

  std::size_t n() const { return n_; }
  std::size_t dimension() const { return law_->dimension(); }

  /// Fills in one sample. Throws RunError if the law's tails overflow.
  void draw(std::int64_t realization, std::span<double> points) const;

  /// A task on these samples, still without its parts and simulator. `cost` is a point's, and
  /// `needs` has the buffers of each estimator.
  Task task(std::string name, double cost, std::span<const Buffers> needs) const;

  /// The moments of a variable of these samples. A point from a rare component of a mixture may
  /// move it by any amount, so there are no limits until the run expects to have drawn a few.
  Moments moments(const Tally& tally, std::size_t variable = 0, double step = missing) const;

  /// The sample, still without remarks.
  Replay replay(std::int64_t realization) const;

 private:
  const Distribution* law_;
  std::size_t n_;
  std::int64_t realizations_;
  std::string key_;
  Stream stream_;
};

}  // namespace entrosim
