#include "histogram/cell.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binning/binning.hpp"
#include "core/machine.hpp"
#include "histogram/omega.hpp"
#include "histogram/simulators.hpp"
#include "information/entropy.hpp"
#include "information/exact_counts.hpp"

namespace entrosim::histogram {
namespace {

std::optional<NamedPartition> partition_for(const Settings& settings, std::int64_t n) {
  if (!settings.partition) return std::nullopt;
  if (follows_sample(*settings.partition)) {
    settings.partition->fail(
        "the paper's bins are fixed before sampling; use 'experiment: accuracy' for bins that "
        "follow the sample");
  }
  return read_partition(*settings.partition, *settings.law.law,
                        size_variables(n, settings.law.law->dimension()));
}

Bins bins_for(const Settings& settings, const Partition* partition) {
  if (partition) {
    require_memory(120 * static_cast<double>(partition->size() * settings.sizes.size()),
                   settings.partition->where, "use fewer bins, or fewer values of n");
  }
  const auto bin = [&] { return bin_law(*settings.law.law, partition); };
  return settings.partition ? settings.partition->locate(bin) : bin();
}

/// The restricted moments follow from those given Ω: with P = P[Ω], the mean is P·m, and the
/// variance P·s² + P·(1 − P)·m².
std::vector<double> exact_values(const Model& model, const CountLimits& limits) {
  const double log_outside = log_probability_outside(limits);
  const RestrictedMoments given =
      moments_inside(limits, [&](std::size_t j, std::int64_t k) { return model.error_term(j, k); });
  const double outside = std::exp(log_outside);
  const double inside = outside < 0.5 ? 1 - outside : std::exp(given.log_probability);
  // Near 1, the complement is the more accurate of the two.
  return {outside < 0.5 ? log_outside : std::log1p(-inside), inside * given.mean,
          inside * (given.variance + outside * square(given.mean))};
}

}  // namespace

std::pair<std::shared_ptr<const CountEstimator>, std::string> read_count_estimator(
    const Node& node, std::int64_t n, std::size_t dimension) {
  NamedEstimator named = read_estimator(node, n, dimension);
  auto estimator = std::dynamic_pointer_cast<const CountEstimator>(named.estimator);
  if (!estimator || node.find("partition")) {
    node.fail(
        "the histogram experiment, which is the default, takes only estimators of its own counts; "
        "write 'experiment: accuracy' for this one");
  }
  return {std::move(estimator), std::move(named.identity)};
}

HistogramCell::HistogramCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      partition_(partition_for(settings, n)),
      model_(n, bins_for(settings, partition())),
      sampled_(fmt::format("distribution={}; partition={}; n={}", settings.law.identity,
                           partition_ ? partition_->identity : "none", n)),
      key_(settings.common.seed + "; " + sampled_) {
  std::size_t next_part = part::first_eta + settings.etas.size();
  for (const Node& node : settings.estimators.items()) {
    auto [estimator, identity] = read_count_estimator(node, n, settings.law.law->dimension());
    const double order = estimator->order();
    const double truth =
        order == 1 ? settings.entropy : node.locate([&] { return settings.law.law->renyi(order); });
    if (!std::isfinite(truth))
      node.fail("this law's entropy of that order is infinite; choose an order nearer to 1");
    const bool is_plugin = identity == "plugin(order=1)";
    rivals_.push_back({std::move(estimator), std::move(identity),
                       is_plugin ? part::plugin : next_part++, truth,
                       renyi_entropy(model_.bins.probabilities, order, model_.bins.log_widths)});
  }
}

Counts HistogramCell::counts_of(std::span<const Occupied> occupied) const {
  const Bins& bins = model_.bins;
  return {static_cast<double>(model_.n), occupied, bins.log_widths, static_cast<double>(bins.total),
          bins.mean_log_width};
}

const Multinomial& HistogramCell::multinomial() const {
  return multinomial_.get([&] { return Multinomial(model_.n, model_.bins.probabilities); });
}

const ScoreTable& HistogramCell::score_table() const {
  return score_table_.get([&] {
    const double entries = static_cast<double>(model_.n + 1) * static_cast<double>(model_.size());
    const bool pays = entries <= 0x1p20 && model_.n <= settings_->common.realizations;
    return pays ? tabulate_scores(model_) : ScoreTable{};
  });
}

std::vector<Task> HistogramCell::tasks() const {
  std::vector<Task> all;
  if (settings_->common.monte_carlo) all.push_back(counts_task());
  if (settings_->common.importance) all.push_back(importance_task());
  if (settings_->common.runs_exact(exact_operations(model_.n, model_.bins.probabilities)))
    all.push_back(exact_task());
  // Version 2 allowed 16·n·2⁻⁵² counts for rounding, which mattered in such a bin alone.
  const auto rare_but_hit = [&](double mean) {
    return mean > 0.5 && mean < 1e-7 * static_cast<double>(model_.n);
  };
  if (std::ranges::any_of(model_.means, rare_but_hit)) {
    for (Task& task : all) ++task.version;
  }
  return all;
}

Task HistogramCell::counts_task() const {
  Task task{"counts", key_, parts_of("eta", settings_->etas)};
  task.parts.insert(task.parts.begin(), "plugin");
  const auto occupied =
      static_cast<double>(std::min<std::int64_t>(model_.n, std::ssize(model_.means)));
  task.cost = Multinomial::cost(model_.n, model_.bins.probabilities);
  for (const Rival& rival : rivals_) {
    if (rival.part == part::plugin) continue;
    task.parts.push_back("estimator=" + rival.identity);
    task.cost += 10 + 4 * occupied;
  }
  task.memory = 50e6 + 150 * static_cast<double>(model_.size());
  task.realizations = settings_->common.realizations;
  // With few bins the draws are so cheap that the tallies need a longer block to keep up.
  task.block_size =
      Multinomial::block_size(model_.n, model_.size()) * (model_.size() <= 16 ? 4 : 1);
  task.make_simulator = [this] { return make_counts_simulator(*this); };
  return task;
}

Task HistogramCell::importance_task() const {
  Task task{"importance", key_, parts_of("eta", settings_->etas)};
  const auto etas = static_cast<double>(settings_->etas.size());
  task.cost = etas * (100 + 35 * static_cast<double>(model_.size()));
  task.memory = (100 + 200 * etas) * static_cast<double>(model_.size());
  task.realizations = settings_->common.realizations;
  task.block_size = static_cast<int>(std::clamp<std::size_t>(8192 / model_.size(), 1, 256));
  task.make_simulator = [this] { return make_importance_simulator(*this); };
  return task;
}

Task HistogramCell::exact_task() const {
  Task task{"exact", sampled_, parts_of("eta", settings_->etas)};
  task.parts.insert(task.parts.begin(), "plugin");
  task.cost = 2e4 + 0.05 * exact_operations(model_.n, model_.bins.probabilities);
  for (const double mean : model_.means) task.memory += 1000 * std::sqrt(mean) + 600;
  task.compute = [this](std::size_t index) {
    const std::span<const double> p = model_.bins.probabilities;
    return exact_values(
        model_, index == part::plugin
                    ? CountLimits{model_.n, p, std::vector<CountRange>(p.size(), {0, model_.n})}
                    : omega_limits(model_.n, p, settings_->etas[index - part::first_eta]));
  };
  return task;
}

std::optional<Replay> HistogramCell::replay(std::int64_t realization) const {
  const std::int64_t block = Multinomial::block_size(model_.n, model_.size());
  Multinomial::Sampler sampler(multinomial(), stream("counts"));
  sampler.draw(realization / block * block, static_cast<int>(block));
  const std::span<const Occupied> occupied =
      sampler.occupied(static_cast<int>(realization % block));
  std::vector<double> counts(model_.size());
  for (const auto [bin, count] : occupied) counts[bin] = static_cast<double>(count);

  Replay replayed{{"probability", "count"}, {}, {}};
  for (std::size_t j = 0; j < counts.size(); ++j)
    replayed.sample.insert(replayed.sample.end(), {model_.bins.probabilities[j], counts[j]});
  for (std::size_t i = 0; i < rivals_.size(); ++i) {
    replayed.remarks.push_back(fmt::format(
        "{}: {}", settings_->labels[i],
        rivals_[i].estimator->estimate(counts_of(occupied)) / settings_->common.nats_per_unit));
  }
  return replayed;
}

}  // namespace entrosim::histogram
