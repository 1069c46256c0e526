#pragma once

#include "binning/counts.hpp"
#include "core/error.hpp"
#include "data/table.hpp"
#include "inference/estimate_options.hpp"
#include "inference/label_tally.hpp"

namespace entrosim {

/// The part of a table that one estimate is made from.
struct DataSample {
  enum class Kind : std::uint8_t { measurements, labels, counts };

  Kind kind;
  std::string group;  // empty if the table is one sample
  std::vector<std::string> names;
  /// Of the rows that are complete. Counts are one column, with a row for each symbol.
  std::vector<Values> columns;
  std::int64_t skipped = 0;
  double alphabet = 0;                // 0 unless the user or the labels state it
  bool merged = false;                // whether rows of counts were added up
  std::optional<LabelTally> tally{};  // may stand in for the values of one column of labels
  std::string fault{};                // why it can have no estimate, if its values show that

  /// Throws InputError for that.
  void require_no_fault() const {
    if (!fault.empty()) throw InputError(fault);
  }
  bool is_discrete() const { return kind != Kind::measurements; }
  std::size_t rows() const {
    return tally ? static_cast<std::size_t>(tally->rows()) : columns[0].size();
  }
  std::size_t values() const { return rows() * columns.size(); }
};

/// Splits a table by its groups, and by columns if the options say so. Throws InputError if its
/// columns are not of the kinds that they call for.
std::vector<DataSample> samples_of(DataTable table, const EstimateOptions& options);

/// A sample for each label that some row has. Rows without one are a group too.
std::vector<DataSample> split_by(const Column& groups, const DataSample& whole);

/// Skips the rows that miss a value. An infinity is a `fault`.
void keep_complete_rows(DataSample& sample);

/// Whether they are all whole numbers.
bool are_whole(std::span<const double> values);
/// Whether they are all whole numbers or missing, and none is negative.
bool could_be_counts(std::span<const double> values);

/// The points of a sample, one after another.
void interleave(std::span<const Values> columns, std::span<double> points);

}  // namespace entrosim
