#pragma once

#include <optional>

#include "binning/counts.hpp"
#include "core/lazy.hpp"
#include "engine/experiment.hpp"
#include "histogram/model.hpp"
#include "histogram/scores.hpp"

namespace entrosim::histogram {

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  CommonSettings common;
  NamedLaw law;
  double entropy;
  std::optional<Node> partition;  // read for each n, on which it may depend
  Node estimators;                // likewise
  std::vector<std::string> labels;
  std::vector<std::int64_t> sizes;
  std::vector<double> etas;
};

/// The task "counts" has a part for the plug-in, then one for each η, then one for each other
/// estimator. The task "exact" has the first two kinds, and "importance" only those for η.
namespace part {
inline constexpr std::size_t plugin = 0;
inline constexpr std::size_t first_eta = 1;
}  // namespace part

/// The variables of the plug-in's tally. An η has one, (Ĥ − H_M)·1[Ω], and counts the misses of Ω.
namespace variable {
inline constexpr std::size_t error = 0;
inline constexpr std::size_t minus_kl = 1;
inline constexpr std::size_t chi4 = 2;
}  // namespace variable

/// The values of a part of "exact". The plug-in's are those of an Ω that is certain.
namespace exact {
inline constexpr std::size_t log_outside = 0;
inline constexpr std::size_t mean = 1;
inline constexpr std::size_t variance = 2;
}  // namespace exact

struct Rival {
  std::shared_ptr<const CountEstimator> estimator;
  std::string identity;
  std::size_t part;
  double truth;      // the law's entropy of the estimator's order
  double projected;  // that of the projection s_M, about which its tally is centred
};

/// The estimator with its identity. Refuses any but one of the experiment's own counts.
std::pair<std::shared_ptr<const CountEstimator>, std::string> read_count_estimator(
    const Node& node, std::int64_t n, std::size_t dimension);

class HistogramCell final : public Cell {
 public:
  HistogramCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& out) const override;
  std::optional<Replay> replay(std::int64_t realization) const override;

  const Settings& settings() const { return *settings_; }
  const Partition* partition() const { return partition_ ? &partition_->partition : nullptr; }
  const Model& model() const { return model_; }
  /// In the order of the labels.
  const std::vector<Rival>& rivals() const { return rivals_; }
  Counts counts_of(std::span<const Occupied> occupied) const;

  Stream stream(const std::string& purpose) const { return Stream(key_ + "; " + purpose); }
  const Multinomial& multinomial() const;
  /// Empty where a table would not pay.
  const ScoreTable& score_table() const;

 private:
  Task counts_task() const;
  Task importance_task() const;
  Task exact_task() const;

  const Settings* settings_;
  std::optional<NamedPartition> partition_;
  Model model_;
  std::vector<Rival> rivals_;
  std::string sampled_;  // the law, partition and n
  std::string key_;      // those with the seed
  Lazy<Multinomial> multinomial_;
  Lazy<ScoreTable> score_table_;
};

}  // namespace entrosim::histogram
