#pragma once

#include "inference/entropy_limits.hpp"
#include "inference/standard_error.hpp"

namespace entrosim {

class ComparedData;

/// One estimator's answer on one sample of a user's data. `low` and `high` are 95% limits for the
/// target itself. They and `se` are NaN unless they were asked for and are sound.
struct DataEstimate : Estimate {
  double posterior_sd = missing;  // in `unit`; NaN unless the estimator is Bayesian
  std::string group;              // empty if the data are one sample
  std::string label;
  std::string target;
  std::string unit;  // empty if the target has none
  bool discrete = false;
  std::vector<std::string> columns;
  double n = missing;  // the observations; NaN for shares
  std::int64_t rows_used = 0;
  std::int64_t rows_skipped = 0;
  Details details;
  std::vector<std::string> reading;   // how the data were taken and prepared, as phrases
  std::vector<std::string> cautions;  // as sentences; without a value, the reason for that
  std::vector<std::string> remarks;   // on how to read the value, where nothing is amiss
  /// These two are empty for an entropy: what is compared, as in "I(a; b | c)"; and whether the
  /// columns are discrete, continuous or mixed.
  std::string compared;
  std::string columns_are;

  std::string kind() const {
    return !columns_are.empty() ? columns_are : discrete ? "discrete" : "differential";
  }
  /// Sets the target, and the unit to nats if it has one.
  void describe(const Estimand& estimand) {
    target = estimand.description();
    unit = estimand.has_units() ? "nats" : "";
  }
  /// Unless it is empty.
  void add_caution(std::string caution) {
    if (!caution.empty()) cautions.push_back(std::move(caution));
  }
  /// Says why there is no value.
  void refuse(const std::string& reason) { add_caution("No estimate: " + reason + "."); }
  /// Sets the value, with the estimator's posterior SD and caution. Throws ValueError.
  void take(const CountEstimator& estimator, const Counts& counts);
  /// Sets the limits to span these and the estimate's own, or else says why there are none.
  void take(const EntropyLimits& limits);
};

/// An estimator that the user has asked for.
struct Requested {
  /// For the data, or for a part of them with n rows, and m in a second sample.
  std::function<EstimatorPtr(std::size_t n, std::size_t m)> for_sizes{};
  std::string label = "estimator";  // in the results
  const Node* node = nullptr;       // null if it was given as an object

  /// For one sample.
  EstimatorPtr for_size(std::int64_t n) const { return for_sizes(static_cast<std::size_t>(n), 0); }
  const std::string& name() const { return node ? type_of(*node, Method::kind).text : label; }
  Location where() const { return node ? node->where : Location{}; }
};

/// Whether the data are labels or counts that may be spread almost evenly over a stated alphabet.
/// There nsb errs far less than chao_wang_jost, which may even exceed the alphabet's logarithm;
/// elsewhere its prior can bias it by many standard errors. Throws InputError.
bool calls_for_nsb(const DataSample& sample);

/// Each of these gives a value in nats for each estimator, with its errors, details, reading and
/// cautions. They throw InputError.
std::vector<DataEstimate> from_measurements(DataSample sample,
                                            std::span<const Requested> estimators,
                                            const EstimateOptions& options);
std::vector<DataEstimate> from_symbols(const DataSample& sample,
                                       std::span<const Requested> estimators,
                                       const EstimateOptions& options);
std::vector<DataEstimate> from_comparison(const ComparedData& data,
                                          std::span<const Requested> estimators,
                                          const EstimateOptions& options);

}  // namespace entrosim
