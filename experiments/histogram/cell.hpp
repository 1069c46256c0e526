#pragma once

#include "config/registry.hpp"
#include "core/lazy.hpp"
#include "histogram/bounds.hpp"
#include "histogram/scores.hpp"
#include "scoring/error_rates.hpp"
#include "scoring/scored_estimator.hpp"
#include "scoring/truth.hpp"
#include "scoring/user_bounds.hpp"

namespace entrosim::histogram {

/// All that follows from the law, its bins and n. Cells that differ only in the rest, such as the
/// seed, share it with its tables.
struct Design {
  Design(const Distribution& law, Named<Partition> binned_by, std::int64_t n)
      : partition(std::move(binned_by)),
        model(n, bin_law(law, partition.object.get())),
        multinomial(n, model.bins.probabilities) {}

  const Scorer& scorer() const {
    return scorer_.get([&] { return Scorer(model, multinomial); });
  }
  const Assumptions& assumptions(const Distribution& law) const {
    return assumptions_.get([&] { return Assumptions(law, partition.object.get(), model); });
  }

  Named<Partition> partition;  // null for a discrete law without one
  Model model;
  Multinomial multinomial;

 private:
  Lazy<Scorer> scorer_;
  Lazy<Assumptions> assumptions_;
};

/// One estimator's errors in one cell, to which rates are fitted.
struct EstimatorErrors {
  ErrorTrend simulated;
  ErrorTrend exact{};
  Estimate sampling_bias{};
};
/// In the order of the labels.
using CellErrors = std::vector<EstimatorErrors>;

struct Histogram : CommonSettings {
  explicit Histogram(Arguments& arguments);

  std::vector<Axis> axes() const;
  void conclude(std::span<const CellErrors> cells, const Recorder& out) const;
  /// Null for a discrete law without one.
  Named<Partition> partition_for(std::int64_t n) const;

  Named<Distribution> law;
  double entropy;
  Truths truths;
  std::optional<Node> partition;  // read for each n, on which it may depend
  Node estimators;                // likewise
  std::vector<std::string> labels;
  std::vector<double> etas;
  UserBounds bounds;
};

/// Refuses any estimator but one of the experiment's own counts.
Named<Estimator> read_count_estimator(const Node& node, SampleShape shape);

/// The exact mean and variance of (Ĥ − H_M)·1[Ω].
struct ExactMoments {
  double log_outside;  // ln P[Ω^c]
  double mean;
  double variance;
};

struct HistogramCell {
  HistogramCell(const Histogram& histogram, Plan& plan);

  CellErrors report(const Outcomes& found, const Recorder& cell) const;
  Replay replay(std::int64_t realization) const;

  /// For the formulas of a user's bounds. A discrete law has no rho and no delta.
  Variables variables() const;
  Counts counts_of(std::span<const Occupied> occupied) const;

  const Histogram& histogram;
  std::shared_ptr<const Design> design;
  const Model& model;
  Key key;
  /// In the order of the labels. Each is centred on the entropy of the projection s_M.
  std::vector<ScoredEstimator> estimators;

  /// Of the plug-in, whether or not it is listed.
  Statistic error, minus_kl, chi4;
  Computed<ExactMoments> unrestricted;
  struct AtEta {
    Statistic restricted;  // (Ĥ − H_M)·1[Ω]
    Indicator outside;
    Statistic weight;  // of importance sampling
    Computed<ExactMoments> exact;
  };
  std::vector<AtEta> by_eta;

 private:
  void declare_counts(Plan& plan);
  /// Draws counts given that they lie outside Ω_η, with a stream of its own for each η.
  void declare_importance(Plan& plan);
  void declare_exact(Plan& plan, double operations);
};

inline bool is_plugin(const ScoredEstimator& own) {
  return own.estimator.identity == "plugin(order=1)";
}

}  // namespace entrosim::histogram
