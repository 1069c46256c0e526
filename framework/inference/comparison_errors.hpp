#pragma once

#include "inference/estimator_list.hpp"

/// How far to trust a mutual information or a divergence from data, in nats. docs/information.md
/// has the formulas and the evidence.
namespace entrosim {

/// On each group of each pass. Throws InputError where the estimator is undefined on one.
std::vector<double> estimates_on_groups(const Requested& asked, const Splits& splits,
                                        Observation& whole, Stream stream);

/// The spread of the estimate from the points in `whole`, to so many degrees of freedom. Throws
/// likewise.
double error_from_groups(const ComparedData& data, const Requested& asked, Observation& whole,
                         std::size_t degrees_of_freedom, Stream stream);

/// The same for a user: NaN if there is no sound one.
double standard_error(const ComparedData& data, const Requested& asked, Observation& whole,
                      const EstimateOptions& options);

/// 95% limits for the estimand itself, whichever estimator was asked for.
EntropyLimits limits_for(const Estimand& estimand, const ComparedData& data,
                         const EstimateOptions& options);

/// Adds what is doubtful in the data for that estimator, or in the value that `own` has from it on
/// that sample.
void add_cautions(DataEstimate& own, const ComparedData& data, const Requested& asked,
                  const Estimator& estimator, Sample& sample, const EstimateOptions& options);

}  // namespace entrosim
