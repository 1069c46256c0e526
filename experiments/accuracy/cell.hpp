#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "accuracy/user_bounds.hpp"
#include "core/lazy.hpp"
#include "distributions/numerical.hpp"
#include "estimators/on_samples.hpp"
#include "scoring/errors.hpp"
#include "scoring/point_draws.hpp"
#include "scoring/truth.hpp"

namespace entrosim::accuracy {

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  /// The value that an estimator is scored against. It may take a quadrature, so it is kept.
  Truth truth_of(const SampleEstimator& estimator) const;

  CommonSettings common;
  NamedLaw law;
  Location law_where;
  Rounding rounding;
  std::optional<Node> partition;
  Node estimators;  // read for each n, on which they may depend
  std::vector<std::string> labels;
  std::vector<std::int64_t> sizes;
  std::vector<double> epsilons;
  std::optional<std::size_t> baseline;
  std::vector<UserBound> bounds;

 private:
  mutable std::mutex finding_;
  mutable std::map<std::string, Truth> truths_;
};

/// Its one task has, for each estimator, a part for its error, one for each ε and, with a baseline,
/// one for the paired differences.
class AccuracyCell final : public Cell {
 public:
  AccuracyCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& cell) const override;
  std::optional<Replay> replay(std::int64_t realization) const override;

  /// Empty before any realization is done.
  std::optional<ErrorSummary> errors(const Outcomes& outcomes, std::size_t estimator) const;

 private:
  class Runner;

  std::size_t parts_each() const {
    return 1 + settings_->epsilons.size() + (settings_->baseline ? 1 : 0);
  }
  /// Null unless the calling program supplies the estimator.
  const BatchEstimator* batched(std::size_t estimator) const;
  Probe probe(std::size_t estimator, int block_size) const;
  double shared_error(std::size_t estimator) const;
  /// The most that a rare symbol moves its estimate; NaN if there is none, or no bound.
  double step(std::size_t estimator) const;
  Variables variables() const;
  void report_bounds(const Outcomes& outcomes, std::size_t estimator, const Recorder& out) const;

  const Settings* settings_;
  PointDraws draws_;
  std::vector<SampleEstimator> estimators_;
  std::vector<double> truths_;  // NaN where there is none
  std::string refusal_;
  Lazy<Bins> symbols_;
};

}  // namespace entrosim::accuracy
