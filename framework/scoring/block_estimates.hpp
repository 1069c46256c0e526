#pragma once

#include <functional>
#include <vector>

#include "engine/task.hpp"
#include "estimators/counts.hpp"

namespace entrosim {

/// One thread's estimates on a block of samples.
class BlockEstimates : public Polymorphic {
 public:
  /// An estimator that is not needed is null.
  using Estimators = std::span<const Estimator* const>;

  /// With no estimator the samples are still drawn, for the pilot to time.
  virtual void compute(Block block, Estimators estimators) = 0;
  /// By realization of the block; not finite for a failure.
  std::span<const double> of(std::size_t estimator) const {
    return std::span(columns_[estimator].estimates).first(size_);
  }
  /// Likewise, for a Bayesian estimator.
  std::span<const double> posterior_sds(std::size_t estimator) const {
    return std::span(columns_[estimator].sds).first(size_);
  }

 protected:
  /// One estimator's results, by realization. A Bayesian one gives both from one integral.
  struct Column {
    std::vector<double> estimates;
    std::vector<double> sds;  // of the posterior; empty unless it is Bayesian

    void put(std::size_t i, Posterior posterior) {
      estimates[i] = posterior.mean;
      if (!sds.empty()) sds[i] = posterior.sd;
    }
    void put(std::size_t i, const CountEstimator& estimator, const Counts& counts) {
      put(i, sds.empty() ? Posterior{estimator.estimate_or_fail(counts)}
                         : estimator.posterior_or_fail(counts));
    }
    void put(std::size_t i, const Estimator& estimator, Observation& observation);
  };

  static bool is_supplied(const Estimator* own) { return own && own->supplied(); }
  static bool is_built_in(const Estimator* own) { return own && !own->supplied(); }

  /// Gives each estimator a column of missing values, with `spare` more than the block has.
  void start(Block block, Estimators estimators, int spare = 0);
  /// Fills what the columns lack, a sample at a time. `draw` puts a realization's in
  /// `observation_`.
  void compute_from_points(Block block, Estimators estimators,
                           const std::function<void(std::int64_t)>& draw);

  std::vector<Column> columns_;
  std::size_t size_ = 0;  // of the block
  Observation observation_;
  std::vector<double> gathered_;  // samples for the supplied functions, which take many at once
};

}  // namespace entrosim
