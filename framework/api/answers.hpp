#pragma once

#include "inference/estimator_list.hpp"

/// What estimates of entropies, mutual informations and divergences from data have in common.
namespace entrosim {

/// Throws InputError for a value that no data could go with.
void check_options(const EstimateOptions& options);

/// For data that are all labels or counts: throws InputError if a step of rounding is given.
void refuse_resolution(const EstimateOptions& options);

/// An estimator that is given as an object, which outlives the result, for points of that
/// dimension.
Requested as_requested(const Estimator& estimator, std::size_t dimension);

/// What a sample's estimates share, even if it is refused.
struct Heading {
  explicit Heading(const DataSample& sample);

  /// With the labels of those asked for, and with nats turned into the units that are wanted.
  std::vector<DataEstimate> completed(std::vector<DataEstimate> found,
                                      std::span<const Requested> asked,
                                      const EstimateOptions& options) const;
  /// For one sample of several: they have no value, and the reason for their caution.
  std::vector<DataEstimate> refusals(std::string reason, std::span<const Requested> asked) const;

  std::string group;
  std::vector<std::string> columns;
  std::int64_t rows;
  std::int64_t skipped;
  bool discrete;
};

/// As `estimate`, for a table that is one of several: even if all its samples are refused, each has
/// such an answer.
std::vector<DataEstimate> estimate_among_others(const EstimatorList& estimators, DataTable table,
                                                const EstimateOptions& options);

/// The samples of a table or a batch, in pieces that are estimated apart.
struct SamplePieces {
  std::size_t samples;
  std::size_t samples_in_a_piece;
  std::size_t most_values;  // in one sample
};

/// Calls `estimate` with the first sample of each piece, and with options that tell how far the
/// whole has come. It uses a few threads where they pay. Of several exceptions, the first piece's
/// is thrown.
void for_each_piece(const SamplePieces& pieces, const EstimateOptions& options,
                    const std::function<void(std::size_t, const EstimateOptions&)>& estimate);

using Answerer = std::function<std::vector<DataEstimate>(std::size_t, const EstimateOptions&)>;

/// The answers for each sample in turn, found side by side where that pays. `values` has the count
/// of each one's numbers. Throws InputError if all are refused.
std::vector<DataEstimate> answers_of_each(std::span<const std::size_t> values,
                                          const EstimateOptions& options, const Answerer& answer);

/// With those phrases, on how the table was read, before their own.
std::vector<DataEstimate> with_reading(std::span<const std::string> phrases,
                                       std::vector<DataEstimate> estimates);

}  // namespace entrosim
