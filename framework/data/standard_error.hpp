#pragma once

#include "estimators/on_samples.hpp"

namespace entrosim {

/// The standard error of an estimate from one sample, or NaN if there is no sound one. It measures
/// the estimate's spread, and leaves out its bias.
///
/// For counts it is the jackknife's, with the second-order term that is all there is when bins are
/// equally likely. For points the bootstrap would make ties, so the sample is split at random into
/// g groups; the variance among their estimates, over g, is that of the whole (Holmes and Nemenman,
/// "Estimation of Mutual Information for Real-Valued Data with Error Bars and Controlled Bias").
double standard_error(const Node& settings, const Source& source, const SampleEstimator& estimator,
                      Observation& observation, Stream stream);

}  // namespace entrosim
