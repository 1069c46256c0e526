#pragma once

#include "inference/data_estimate.hpp"
#include "inference/thresholds.hpp"

/// Estimates in nats for a batch of one-dimensional samples of n values, one after another, without
/// the words that go with them. They are for an estimator and options that a full estimate has
/// accepted.
namespace entrosim {

struct QuickEstimate {
  double value = missing;  // which it stays if the sample needs a full estimate
  /// The full estimates of samples that agree in this differ in their values alone.
  std::pair<double, double> likeness{};
};

/// Of measurements, for samples that are plain as plain_samples.hpp has it.
std::vector<QuickEstimate> quick_from_measurements(const Estimator& estimator,
                                                   std::span<const double> samples, std::size_t n,
                                                   double far = threshold::far);

/// Of counts or labels, for samples with no missing value and no shares.
std::vector<QuickEstimate> quick_from_symbols(const Requested& asked,
                                              std::span<const double> samples, std::size_t n,
                                              const EstimateOptions& options);

}  // namespace entrosim
