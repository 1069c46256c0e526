#pragma once

#include "estimators/estimator.hpp"
#include "random/stream.hpp"

namespace entrosim {

/// The estimator for a sample of n points, since its parameters may be formulas in n.
using EstimatorForSize = std::function<EstimatorPtr(std::int64_t n)>;

/// The standard error of an estimate from one sample, or NaN if there is no sound one. It measures
/// the estimate's spread, and leaves out its bias. `estimator` is the one for the whole sample.
double standard_error(const Estimator& estimator, const EstimatorForSize& for_size,
                      Observation& observation, Stream stream);

}  // namespace entrosim
