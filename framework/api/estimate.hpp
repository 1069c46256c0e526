#pragma once

#include "data/prepared_data.hpp"

namespace entrosim {

/// One estimator's answer on a user's data. It has an error only if one was asked for and is sound.
struct DataEstimate : Estimate {
  std::string label;
  std::string target;
  std::string unit;  // empty if the target has none
  Details details;
  std::string caution;  // on a bias that the user can remove; mostly empty
};

/// Throws InputError where the estimate is undefined.
DataEstimate estimate(const Estimator& estimator, const PointSet& points,
                      const EstimateOptions& options = {});

/// The same for each estimator of a list, as a config would give it.
std::vector<DataEstimate> estimate(const Node& estimators, const FlatTable& table,
                                   const EstimateOptions& options = {});

/// For printing as a study's results are.
Results as_results(const FlatTable& data, std::span<const DataEstimate> estimates);

/// n points, one after another.
std::vector<double> draw(const Sampler& law, std::size_t n, std::int64_t seed = 0);

}  // namespace entrosim
