#pragma once

#include "estimators/points/rescaled.hpp"
#include "inference/measurements.hpp"

/// What a sample shows of the bias of its own neighbour estimate.
namespace entrosim {

/// The neighbour estimator of an order, with few neighbours and with four times as many.
struct NearAndFar {
  explicit NearAndFar(double order);

  std::size_t k;  // at least 2α, for a finite variance
  std::shared_ptr<const PointEstimator> near;
  std::shared_ptr<const PointEstimator> far;
};

/// The drift is far − near. A bias that grows like k^rate is gone at near − factor·drift.
double extrapolation_factor(double rate);

/// Below order 1 the unseen tails take a share (k/n)^rate from ∫f^α. The entropy is infinite unless
/// that rate is positive.
double rate_in_tails(const PointSet& points, double order);

struct IfIndependent {
  double bias;
  double drift;
};

/// What the estimator does if the columns are independent. It shuffles each column of `sample`.
IfIndependent if_independent(Sample& sample, const NearAndFar& estimator, Rescale how,
                             RandomEngine& engine);

/// What the rounded columns gain in entropy when seen at 2√n neighbours in place of 4. Copies of
/// rows and ratios of rounded numbers leave such fine structure after spreading.
double roughness(const PointSet& points, const Measurements& data);

/// What rounding and spreading may have done to the entropy, given its `gain` from a further
/// spreading three times as wide.
Interval effect_of_rounding(const Measurements& data, double order, double gain);

}  // namespace entrosim
