#pragma once

#include "accuracy/coverage.hpp"
#include "accuracy/rejections.hpp"
#include "accuracy/settings.hpp"
#include "core/lazy.hpp"
#include "scoring/scored_estimator.hpp"

namespace entrosim::accuracy {

/// An error beyond ε, in each unit that ε may be meant in, so that new units need no new work.
struct Beyond {
  Indicator in_nats, in_bits;
};

/// An estimator with all that is gathered of it.
struct Row : ScoredEstimator {
  using ScoredEstimator::ScoredEstimator;

  Statistic absolute;      // error, in the part of the error itself
  Statistic posterior_sd;  // of a Bayesian estimator, in that part too
  std::vector<Beyond> beyond;
  Statistic square_difference, difference;  // of its error and the baseline's
  PartHandle sketched, kept;                // estimates
};

class AccuracyCell {
 public:
  AccuracyCell(const Accuracy& accuracy, Plan& plan);

  CellErrors report(const Outcomes& found, const Recorder& cell) const;
  Replay replay(std::int64_t realization) const;

 private:
  class Runner;

  /// What is gathered beside the moments of its errors.
  void declare_extras(Row& row, const Node& node, const TaskBuilder& simulation) const;

  double unit(const Row& row) const { return row.has_units() ? accuracy_.nats_per_unit : 1; }
  /// The most that one point on a rare symbol moves its estimate: the `step` of Moments.
  double step(const Row& row) const;

  ErrorSizes report_errors(const Row& row, const ErrorSummary& errors, const Outcomes& found,
                           const Recorder& out) const;
  void report_distribution(const Row& row, const ErrorSummary& errors, const Outcomes& found,
                           const Recorder& out) const;
  void report_paired(const Row& row, const ErrorSummary& own, const ErrorSummary& other,
                     const Outcomes& found, const Recorder& out) const;

  const Accuracy& accuracy_;
  LawSamples samples_;
  EstimatorPanel::Choice chosen_;
  std::vector<Row> rows_;
  std::optional<std::size_t> baseline_;
  std::optional<Coverage> coverage_;
  std::optional<Rejections> rejections_;
  Lazy<Bins> symbols_;
};

}  // namespace entrosim::accuracy
