#pragma once

#include "estimators/comparisons.hpp"
#include "estimators/permutation_test.hpp"
#include "inference/estimator_list.hpp"

/// Mutual informations and divergences from a user's data, as docs/information.md describes them.
/// Each function throws InputError where the estimate is undefined, or the data are not what it
/// needs.
namespace entrosim {

/// The values of a random variable, one point after another. It does not own them.
struct Variable {
  std::span<const double> values{};
  std::size_t dimension = 1;
  bool discrete = false;  // each distinct number is a label
};

/// These four use the estimator that suits the data.
DataEstimate mutual_information(const Variable& x, const Variable& y,
                                const EstimateOptions& options = {});
DataEstimate mutual_information(const Variable& x, const Variable& y, const Variable& given,
                                const EstimateOptions& options);
DataEstimate divergence(const Variable& p, const Variable& q, const EstimateOptions& options = {});
DataEstimate divergence(const Variable& p, const DistributionPtr& q,
                        const EstimateOptions& options = {});

/// The estimator's blocks x, y and given number the axes of the variables in turn, from 0.
DataEstimate mutual_information(const InformationEstimator& estimator,
                                const std::vector<Variable>& variables,
                                const EstimateOptions& options = {});
DataEstimate divergence(const DivergenceEstimator& estimator, const Variable& p, const Variable& q,
                        const EstimateOptions& options = {});
/// By an estimator of the entropy of the divergence's order.
DataEstimate divergence(const Estimator& of_entropy, const Variable& p, const DistributionPtr& q,
                        const EstimateOptions& options = {});

/// The same for each sample of a table, and each estimator of a list. One sample of several that is
/// refused has estimates with no value, and the reason for their caution. The blocks name the
/// table's columns; under `each`, X is every other one in turn.
std::vector<DataEstimate> mutual_information(const EstimatorList& estimators,
                                             const DataTable& table, const AxisBlocks& blocks,
                                             const EstimateOptions& options);
std::vector<DataEstimate> divergence(const EstimatorList& estimators, TwoSamples samples,
                                     const EstimateOptions& options);
std::vector<DataEstimate> divergence(const EstimatorList& estimators, const DataTable& table,
                                     const Named<Sampler>& reference,
                                     const EstimateOptions& options);

}  // namespace entrosim
