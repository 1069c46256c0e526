#include "histogram/cell.hpp"

#include <algorithm>
#include <bit>

#include "config/reuse.hpp"
#include "core/machine.hpp"
#include "estimators/counts.hpp"
#include "estimators/read_estimators.hpp"
#include "information/entropy.hpp"
#include "information/exact_counts.hpp"
#include "information/union_sampler.hpp"
#include "statistics/restricted.hpp"

namespace entrosim::histogram {
namespace {

std::shared_ptr<const Design> make_design(const Histogram& settings, std::int64_t n) {
  const Named<Partition> partition = settings.partition_for(n);
  const auto make = [&] { return std::make_shared<const Design>(*settings.law, partition, n); };
  if (!settings.partition) return make();
  constexpr double bytes_a_bin = 120;  // in the model and its sampler
  require_memory(bytes_a_bin * as_real(partition->size() * settings.sizes.size()),
                 settings.partition->where, "use fewer bins, or fewer values of n");
  return settings.partition->locate(make);
}

std::shared_ptr<const Design> design_for(const Histogram& settings, std::int64_t n) {
  constexpr std::size_t most_kept = 4;  // each may hold tables of many megabytes
  static const Node no_partition;
  return RecentComponents::reused(
      {settings.partition ? *settings.partition : no_partition,
       {{"n", as_real(n)}},
       settings.law.identity},
      [&] { return make_design(settings, n); }, most_kept);
}

/// The restricted moments follow from those given Ω: with P = P[Ω], the mean is P·m, and the
/// variance P·s² + P·(1 − P)·m².
ExactMoments exact_moments(const Model& model, const CountLimits& limits) {
  const double log_outside = log_probability_outside(limits);
  const RestrictedMoments given =
      moments_inside(limits, [&](std::size_t j, std::int64_t k) { return model.error_term(j, k); });
  const double outside = std::exp(log_outside);
  const double inside = outside < 0.5 ? 1 - outside : std::exp(given.log_probability);
  // Near 1, the complement is the more accurate of the two.
  return {outside < 0.5 ? log_outside : std::log1p(-inside), inside * given.mean,
          inside * (given.variance + outside * square(given.mean))};
}

/// Draws the counts, once for every η and estimator.
class CountsSimulator final : public Simulator {
 public:
  explicit CountsSimulator(const HistogramCell& cell)
      : cell_(&cell),
        sampler_(cell.design->multinomial, cell.histogram.stream(cell.key, "counts")),
        restricted_(cell.histogram.etas),
        estimates_(cell.estimators.size()) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    const auto size = static_cast<std::size_t>(block.size);
    for (std::size_t done = 0; done < size; done += sampler_.size()) {
      const std::int64_t first = block.first + static_cast<std::int64_t>(done);
      sampler_.seek(first);
      if (scores_.error.size() < done + sampler_.size())
        scores_.resize(std::bit_ceil(std::max(size, sampler_.size())));  // whole batches
      const std::size_t wanted = std::min(sampler_.size(), size - done);
      cell_->design->scorer().score(sampler_, first, wanted, scores_, done);
      estimate(first, wanted, tallies);
    }

    const auto errors = std::span<const double>(scores_.error).first(size);
    const PowerSums sums = power_sums(errors, 0);
    if (Tally* tally = tallies[cell_->error.part]) {
      tally->count(block.size);
      tally->add_to(cell_->error.index, errors, sums);
      tally->add_to(cell_->minus_kl.index, std::span(scores_.minus_kl).first(size));
      tally->add_to(cell_->chi4.index, std::span(scores_.chi4).first(size));
    }
    if (!cell_->by_eta.empty())
      restricted_.add(errors, sums, scores_.level.data(),
                      tallies.subspan(cell_->by_eta[0].restricted.part));
    for (std::size_t r = 0; r < estimates_.size(); ++r) {
      if (!estimates_[r].empty())
        tallies[cell_->estimators[r].stored.part]->add(estimates_[r], block.first);
      estimates_[r].clear();
    }
  }

 private:
  /// The estimators other than the plug-in.
  void estimate(std::int64_t first, std::size_t realizations, std::span<Tally* const> tallies) {
    const std::vector<ScoredEstimator>& estimators = cell_->estimators;
    const auto wanted = [&](const ScoredEstimator& own) {
      return own.stored.part != cell_->error.part && tallies[own.stored.part];
    };
    if (std::ranges::none_of(estimators, wanted)) return;
    for (std::size_t i = 0; i < realizations; ++i) {
      const Counts counts = cell_->counts_of(sampler_.occupied(first++));
      for (std::size_t r = 0; r < estimators.size(); ++r) {
        const ScoredEstimator& own = estimators[r];
        if (wanted(own))
          estimates_[r].push_back(own.estimator->of_counts()->estimate_or_fail(counts) -
                                  own.centre);
      }
    }
  }

  const HistogramCell* cell_;
  Multinomial::Sampler sampler_;
  Scores scores_;
  RestrictedTallies restricted_;
  std::vector<std::vector<double>> estimates_;  // of each estimator
};

}  // namespace

HistogramCell::HistogramCell(const Histogram& histogram, Plan& plan)
    : histogram(histogram),
      design(design_for(histogram, plan.n)),
      model(design->model),
      by_eta(histogram.etas.size()) {
  plan.key.set("partition", design->partition.identity);
  key = plan.key;
  for (const Node& node : histogram.estimators.items()) {
    const Named<Estimator> named = read_count_estimator(node, {plan.n, histogram.law->dimension()});
    if (!histogram.law->atoms()) node.locate([&] { require_no_alphabet(*named->of_counts()); });
    const double order = *named->estimand()->renyi_order();
    const Truth truth =
        order == 1 ? Truth{{histogram.entropy}, ""} : histogram.truths.of(*named->estimand());
    if (!truth.refusal.empty()) node.fail(truth.refusal);
    estimators.emplace_back(named, histogram.labels[estimators.size()], truth.value).centre =
        renyi_entropy(model.bins.probabilities, order, model.bins.log_widths);
  }
  // Revision 0 allowed 16·n·2⁻⁵² counts for rounding in Ω. That changed results only if a bin
  // expects some points but a tiny share of n, so the stored work of other cells stays valid.
  const auto rare_but_hit = [&](double mean) {
    return mean > 0.5 && mean < 1e-7 * as_real(model.n);
  };
  plan.revision = std::ranges::any_of(model.means, rare_but_hit) ? 1 : 0;
  if (histogram.monte_carlo) declare_counts(plan);
  if (histogram.importance) declare_importance(plan);
  const double operations = exact_operations(model.n, model.bins.probabilities);
  if (histogram.runs_exact(operations)) declare_exact(plan, operations);
  if (!histogram.bounds.empty()) histogram.bounds.require_formulas(variables());
}

void HistogramCell::declare_counts(Plan& plan) {
  const Multinomial& multinomial = design->multinomial;
  // With few bins the draws are so cheap that the tallies need a longer block to keep up.
  const int block_size = multinomial.block_size() * (model.size() <= 16 ? 4 : 1);
  const double bytes = multinomial.bytes() + Multinomial::most_table_entries * sizeof(Score);
  const TaskBuilder simulation = plan.simulate(
      "counts", {std::min(as_real(model.n), as_real(model.size())), bytes, block_size});
  PartBuilder plugin = simulation.part("plugin");
  error = plugin.statistic();
  minus_kl = plugin.statistic();
  chi4 = plugin.statistic();
  for (std::size_t i = 0; i < by_eta.size(); ++i) {
    PartBuilder part = simulation.part(part_name("eta", histogram.etas[i]));
    by_eta[i].restricted = part.statistic();
    by_eta[i].outside = part.indicator();
  }
  for (ScoredEstimator& own : estimators) {
    if (is_plugin(own)) own.stored = error;
    if (!is_plugin(own)) own.declare(simulation);
  }
  simulation.task().make_simulator = [this] { return std::make_unique<CountsSimulator>(*this); };
}

void HistogramCell::declare_importance(Plan& plan) {
  const double values = as_real(by_eta.size() * model.size());
  const TaskBuilder simulation = plan.simulate(
      "importance", {values, values * UnionSampler::bytes_a_bin,
                     static_cast<int>(std::clamp<std::size_t>(8192 / model.size(), 1, 256))});
  for (std::size_t i = 0; i < by_eta.size(); ++i)
    by_eta[i].weight = simulation.part(part_name("eta", histogram.etas[i])).statistic();
  simulation.run_by([this] {
    return [this, samplers = std::vector<Lazy<UnionSampler>>(by_eta.size()),
            scores = std::vector<double>()](Block block, std::span<Tally* const> tallies) mutable {
      for (std::size_t e = 0; e < tallies.size(); ++e) {
        if (!tallies[e]) continue;
        const double eta = histogram.etas[e];
        const UnionSampler& sampler = samplers[e].get(
            [&] { return UnionSampler(omega_limits(model.n, model.bins.probabilities, eta)); });
        const Stream stream = histogram.stream(key, "importance; " + part_name("eta", eta));
        scores.clear();
        for (int i = 0; i < block.size; ++i)
          scores.push_back(sampler.score(stream, block.first + i));
        tallies[e]->add(scores, block.first);
      }
    };
  });
}

void HistogramCell::declare_exact(Plan& plan, double operations) {
  const std::span<const double> p = model.bins.probabilities;
  const TaskBuilder exact = plan.compute("exact", {operations, exact_bytes(model.n, p)});
  unrestricted = exact.value("plugin", [this, p] {
    return exact_moments(model, {model.n, p, std::vector<CountRange>(p.size(), {0, model.n})});
  });
  for (std::size_t i = 0; const double eta : histogram.etas) {
    by_eta[i++].exact = exact.value(part_name("eta", eta), [this, p, eta] {
      return exact_moments(model, omega_limits(model.n, p, eta));
    });
  }
}

Counts HistogramCell::counts_of(std::span<const Occupied> occupied) const {
  const Bins& bins = model.bins;
  const Atoms* const atoms = histogram.law->atoms();
  const bool unbounded = atoms && atoms->unbounded && !design->partition.object;
  return {as_real(model.n),    occupied,
          bins.log_widths,     unbounded ? infinity : as_real(bins.total),
          bins.mean_log_width, !atoms};
}

Replay HistogramCell::replay(std::int64_t realization) const {
  Multinomial::Sampler sampler(design->multinomial, histogram.stream(key, "counts"));
  const std::span<const Occupied> occupied = sampler.occupied(realization);
  std::vector<double> counts(model.size());
  for (const auto [bin, count] : occupied) counts[bin] = as_real(count);
  Replay replayed{{{"probability", model.bins.probabilities}, {"count", counts}}};
  for (const ScoredEstimator& own : estimators)
    replayed.remarks.push_back(own.remark(
        histogram, [&] { return own.estimator->of_counts()->estimate(counts_of(occupied)); }));
  return replayed;
}

}  // namespace entrosim::histogram
