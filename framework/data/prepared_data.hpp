#pragma once

#include "core/option_names.hpp"
#include "data/data_file.hpp"
#include "estimators/estimator.hpp"

namespace entrosim {

struct FlatTable {
  std::vector<std::string> names;
  std::vector<bool> categorical;
  std::vector<double> values;
  std::int64_t skipped = 0;
  std::string reading;
  FlatTable(const DataTable& table);
  std::int64_t rows() const { return std::ssize(values) / std::ssize(names); }
};

struct EstimateOptions {
  bool discrete = false;             // each distinct number is a category
  std::vector<double> resolution{};  // of rounding to undo: one for all columns, or one for each
  std::int64_t seed = 0;
  std::string units = "nats";
  bool with_error = false;  // which may cost 200 more estimates
  OptionNames names{};
};

/// A user's table, checked, and with any rounding undone.
class PreparedData {
 public:
  /// `data` outlives it. Throws InputError.
  PreparedData(const FlatTable& data, const EstimateOptions& options);

  SampleShape shape() const { return {data_.rows(), data_.names.size()}; }
  bool discrete() const { return discrete_; }
  /// Throws if the data are not what the estimator needs. Returns any caution on a bias that the
  /// user can remove.
  std::string check_for(const Estimator& estimator) const;

  Observation observation;

 private:
  const FlatTable& data_;
  bool has_text_;
  bool discrete_;
};

}  // namespace entrosim
