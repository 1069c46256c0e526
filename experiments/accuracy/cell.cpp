#include "accuracy/cell.hpp"

#include <numbers>

namespace entrosim::accuracy {

namespace {

/// Of one estimator: in the stored work, in the results, and in the file as it is read.
double stored_bytes(const Accuracy& accuracy, std::int64_t realizations) {
  constexpr double bytes_a_kept_value = 32;
  const std::int64_t bins =
      accuracy.probabilities.empty() ? 0 : std::min(realizations, Sketch::most_bins);
  return sizeof(Sketch::Bin) * as_real(bins) +
         (accuracy.keeps_estimates ? bytes_a_kept_value * as_real(realizations) : 0);
}

}  // namespace

class AccuracyCell::Runner final : public Simulator {
 public:
  explicit Runner(const AccuracyCell& cell)
      : cell_(cell), needed_(cell.rows_.size()), estimates_(cell.samples_.estimates()) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    tallies_ = tallies;
    const std::vector<Row>& rows = cell_.rows_;
    const std::optional<std::size_t> baseline = cell_.baseline_;
    std::ranges::fill(needed_, nullptr);
    for (std::size_t e = 0; e < rows.size(); ++e) {
      if (baseline && tally_of(rows[e].difference))
        needed_[*baseline] = &*rows[*baseline].estimator;
      if (is_wanted(rows[e])) needed_[e] = &*rows[e].estimator;
    }
    estimates_->compute(block, needed_);
    if (baseline && needed_[*baseline]) find_errors(*baseline, baselines_);
    for (std::size_t e = 0; e < rows.size(); ++e) {
      if (!needed_[e]) continue;
      const Row& row = rows[e];
      find_errors(e, errors_);
      if (Tally* tally = tally_of(row.stored)) {
        add_errors(row, block, *tally);
        if (is_bayesian(*row.estimator)) add_posterior_sds(e, *tally);
      }
      if (Tally* tally = tally_of(row.sketched))
        tally->add_to_sketch(estimates_->of(e), block.first);
      if (Tally* tally = tally_of(row.kept)) tally->keep(estimates_->of(e), block.first);
      if (Tally* tally = tally_of(row.difference)) add_paired(row, block, *tally);
      for (auto epsilon = cell_.accuracy_.epsilons.begin(); const Beyond& own : row.beyond) {
        if (Tally* tally = tally_of(own.in_nats)) count_beyond(own, *epsilon, block, *tally);
        ++epsilon;
      }
    }
  }

 private:
  /// Null if the part is not wanted, or was never declared.
  Tally* tally_of(PartHandle part) const {
    return part.part < tallies_.size() ? tallies_[part.part] : nullptr;
  }

  bool is_wanted(const Row& row) const {
    return tally_of(row.stored) || tally_of(row.sketched) || tally_of(row.kept) ||
           tally_of(row.difference) || std::ranges::any_of(row.beyond, [&](const Beyond& own) {
             return tally_of(own.in_nats) != nullptr;
           });
  }

  void find_errors(std::size_t estimator, std::vector<double>& errors) const {
    const std::span<const double> estimates = estimates_->of(estimator);
    const double centre = cell_.rows_[estimator].centre;
    errors.resize(estimates.size());
    std::ranges::transform(estimates, errors.begin(), [=](double x) { return x - centre; });
  }

  void add_errors(const Row& row, Block block, Tally& tally) {
    const std::int64_t failures = tally.failures();
    tally.add(errors_, block.first);
    sizes_.resize(errors_.size());
    std::ranges::transform(errors_, sizes_.begin(), [](double error) { return std::abs(error); });
    if (tally.failures() > failures)
      std::erase_if(sizes_, [](double size) { return !std::isfinite(size); });
    tally.add_to(row.absolute.index, sizes_);
  }

  void add_posterior_sds(std::size_t estimator, Tally& tally) {
    sizes_.clear();
    std::ranges::copy_if(estimates_->posterior_sds(estimator), std::back_inserter(sizes_),
                         [](double sd) { return std::isfinite(sd); });
    tally.add_to(cell_.rows_[estimator].posterior_sd.index, sizes_);
  }

  void count_beyond(const Beyond& own, double epsilon, Block block, Tally& tally) const {
    std::int64_t in_nats = 0;
    std::int64_t in_bits = 0;
    for (std::int64_t realization = block.first; const double error : errors_) {
      if (std::isfinite(error)) {
        in_nats += std::abs(error) > epsilon ? 1 : 0;
        in_bits += std::abs(error) > epsilon * std::numbers::ln2 ? 1 : 0;
      } else {
        tally.count_failure(realization);
      }
      ++realization;
    }
    tally.count(block.size);
    tally.increase(own.in_nats.index, in_nats);
    tally.increase(own.in_bits.index, in_bits);
  }

  void add_paired(const Row& row, Block block, Tally& tally) {
    squares_.resize(errors_.size());
    differences_.resize(errors_.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < errors_.size(); ++i) {
      differences_[kept] = errors_[i] - baselines_[i];
      squares_[i] = differences_[kept] * (errors_[i] + baselines_[i]);
      kept += std::isfinite(squares_[i]) ? 1 : 0;
    }
    tally.add(squares_, block.first);
    tally.add_to(row.difference.index, std::span(differences_).first(kept));
  }

  const AccuracyCell& cell_;
  std::span<Tally* const> tallies_;
  std::vector<const Estimator*> needed_;
  std::unique_ptr<BlockEstimates> estimates_;
  std::vector<double> errors_, sizes_, baselines_, squares_, differences_;  // by realization
};

AccuracyCell::AccuracyCell(const Accuracy& accuracy, Plan& plan)
    : accuracy_(accuracy),
      samples_(accuracy, accuracy.law, plan.n, accuracy.question.at(plan.n),
               accuracy.question.second_law()),
      chosen_(accuracy.estimators.for_samples(samples_.source(), plan.focus)) {
  plan.refusal = samples_.refusal(chosen_.members);
  const TaskBuilder simulation = plan.simulate("errors", samples_.workload(chosen_.members));
  simulation.task().make_simulator = [this] { return std::make_unique<Runner>(*this); };
  for (const auto& [node, label, estimator] : chosen_.members) {
    const Truth truth = accuracy.question.truth(*estimator->estimand(), plan.n);
    if (plan.refusal.empty() && !truth.refusal.empty())
      plan.refusal = node->where.prefix() + truth.refusal;
    if (label == accuracy.baseline && plan.focus.empty()) baseline_ = rows_.size();
    Row& row = rows_.emplace_back(estimator, label, truth.value);
    row.declare(simulation, &samples_);
    row.absolute = {row.stored, 1};
    row.posterior_sd = {row.stored, 2};
  }
  if (!plan.focus.empty()) return;
  for (std::size_t e = 0; e < rows_.size(); ++e)
    declare_extras(rows_[e], *chosen_.members[e].node, simulation);
  simulation.task().workload.stored_bytes =
      as_real(rows_.size()) * stored_bytes(accuracy, plan.realizations);
  if (accuracy.wants_coverage) coverage_.emplace(accuracy, samples_, chosen_.members, plan);
  if (accuracy.permutations > 0) rejections_.emplace(accuracy, samples_, chosen_.members, plan);
  accuracy.bounds.require_formulas(samples_.variables());
}

void AccuracyCell::declare_extras(Row& row, const Node& node, const TaskBuilder& simulation) const {
  const auto part = [&](const std::string& name, int other_revision = 0) {
    // Revisions only rise, so their sum changes with either.
    return simulation.part(row.part_name() + ", " + name,
                           row.estimator->revision() + other_revision);
  };
  for (const double epsilon : accuracy_.epsilons) {
    PartBuilder own = part(part_name("epsilon", epsilon));
    row.beyond.push_back({own.indicator(), own.indicator()});
  }
  if (!accuracy_.probabilities.empty()) row.sketched = part("quantiles").whole();
  if (accuracy_.keeps_estimates) row.kept = part("kept estimates").whole();
  if (!baseline_) return;
  const Row& baseline = rows_[*baseline_];
  if (row.has_units() != baseline.has_units())
    node.fail(
        "this estimator's errors and the baseline's are in different units; compare it in a case "
        "of its own");
  PartBuilder paired =
      part("baseline=" + baseline.estimator.identity, baseline.estimator->revision());
  row.square_difference = paired.statistic();
  row.difference = paired.statistic();
}

Replay AccuracyCell::replay(std::int64_t realization) const {
  Observation observation;
  Replay replayed = samples_.replay(realization, observation);
  for (const Row& row : rows_)
    replayed.remarks.push_back(
        row.remark(accuracy_, [&] { return row.estimator->apply(observation); }));
  if (coverage_)
    std::ranges::move(coverage_->remarks(realization), std::back_inserter(replayed.remarks));
  if (rejections_)
    std::ranges::move(rejections_->remarks(realization, observation),
                      std::back_inserter(replayed.remarks));
  return replayed;
}

}  // namespace entrosim::accuracy
