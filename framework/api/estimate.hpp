#pragma once

#include <string>
#include <vector>

#include "config/node.hpp"
#include "core/results.hpp"
#include "data/data_file.hpp"

namespace entrosim {

struct EstimationOptions {
  bool discrete = false;
  std::vector<double> resolution;  // one for all columns, or one for each
  std::int64_t seed = 0;
  std::string units = "nats";
  bool with_errors = true;
  /// How the caller spells an option, for remedies.
  std::string option_prefix = "--";
};

/// One estimator's answer on a user's data.
struct DataEstimate {
  std::string target;
  std::string unit;   // empty if the target has none
  Estimate estimate;  // without an error where no sound one exists
  std::vector<std::pair<std::string, double>> details;
  std::string caution;  // on a bias that the user can remove; mostly empty
};

/// One for each estimator of the list. Throws InputError where an estimate is undefined.
std::vector<DataEstimate> estimate_from(const DataTable& data, const Node& estimators,
                                        const EstimationOptions& options);

}  // namespace entrosim
