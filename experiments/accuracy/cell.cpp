#include "accuracy/cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "scoring/score_sheet.hpp"

namespace entrosim::accuracy {
namespace {

constexpr Quantity p_error{"p_error", "P[|estimate - truth| > epsilon]"};
constexpr Quantity mse_difference{
    "mse_difference", "the mean square error less the baseline's, on the same samples", 2};
constexpr Quantity bias_difference{"bias_difference",
                                   "the bias less the baseline's, on the same samples", 1};

/// An ε has a counter for each unit that it may be meant in, so that new units need no new work.
std::size_t counter_for(const Settings& settings, const Estimator& estimator) {
  return estimator.has_units() && settings.common.nats_per_unit != 1 ? 1 : 0;
}

}  // namespace

class AccuracyCell::Runner final : public Simulator {
 public:
  explicit Runner(const AccuracyCell& cell)
      : cell_(&cell), errors_(cell.estimators_.size()), needed_(errors_.size()) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    const std::size_t each = cell_->parts_each();
    const std::optional<std::size_t> baseline = cell_->settings_->baseline;
    std::fill(needed_.begin(), needed_.end(), false);
    for (std::size_t part = 0; part < tallies.size(); ++part) {
      if (!tallies[part]) continue;
      needed_[part / each] = true;
      if (baseline && part % each == each - 1) needed_[*baseline] = true;
    }
    estimate(block);

    sheet_.begin(tallies);
    for (std::size_t e = 0; e < errors_.size(); ++e) {
      for (std::size_t i = 0; needed_[e] && i < errors_[e].size(); ++i) {
        const std::int64_t realization = block.first + static_cast<std::int64_t>(i);
        const double error = errors_[e][i];
        std::size_t part = e * each;
        sheet_.put(part, realization, {error});
        for (const double epsilon : cell_->settings_->epsilons) {
          sheet_.put_events(
              ++part, realization, !std::isnan(error),
              {std::abs(error) > epsilon, std::abs(error) > epsilon * std::numbers::ln2});
        }
        if (!baseline || !sheet_.wants(++part)) continue;
        const double other = errors_[*baseline][i];
        sheet_.put(part, realization, {(error - other) * (error + other), error - other});
      }
    }
    sheet_.end();
  }

 private:
  const BatchEstimator* batched(std::size_t e) const {
    return needed_[e] ? cell_->batched(e) : nullptr;
  }

  void estimate(Block block) {
    const PointDraws& draws = cell_->draws_;
    bool any_batched = false;
    for (std::size_t e = 0; e < errors_.size(); ++e) {
      errors_[e].assign(static_cast<std::size_t>(block.size), missing);
      const PointEstimator* estimator = cell_->estimators_[e].of_points();
      if (needed_[e] && estimator) observation_.sample.expect_neighbours(estimator->neighbours());
      any_batched = any_batched || batched(e);
    }
    batch_.clear();
    for (int i = 0; i < block.size; ++i) {
      const std::span<double> points = observation_.reset(draws.n(), draws.dimension());
      draws.draw(block.first + i, points);
      if (any_batched) batch_.insert(batch_.end(), points.begin(), points.end());
      for (std::size_t e = 0; e < errors_.size(); ++e) {
        if (needed_[e] && !(any_batched && batched(e))) {
          errors_[e][static_cast<std::size_t>(i)] =
              cell_->estimators_[e].estimate_or_fail(observation_);
        }
      }
    }
    for (std::size_t e = 0; e < errors_.size(); ++e) {
      if (const BatchEstimator* estimator = batched(e))
        estimator->estimate_all({batch_, draws.dimension()}, draws.n(), errors_[e]);
      for (double& value : errors_[e])
        value = std::isfinite(value) ? value - cell_->truths_[e] : missing;
    }
  }

  const AccuracyCell* cell_;
  Observation observation_;
  std::vector<double> batch_;
  std::vector<std::vector<double>> errors_;  // by estimator, over the block
  std::vector<bool> needed_;
  ScoreSheet sheet_;
};

AccuracyCell::AccuracyCell(const Settings& settings, std::int64_t n)
    : settings_(&settings), draws_(settings.common, settings.law, n) {
  const Distribution& law = *settings.law.law;
  const Source source{n, law.dimension(), law.atoms() != nullptr, &law,
                      settings.partition ? &*settings.partition : nullptr};
  for (const Node& node : settings.estimators.items()) {
    const SampleEstimator& estimator = estimators_.emplace_back(node, source);
    const Truth truth = settings.truth_of(estimator);
    truths_.push_back(truth.value);
    if (!refusal_.empty()) continue;
    const PointEstimator* of_points = estimator.of_points();
    const std::string ties = of_points && of_points->needs_distinct_points()
                                 ? settings.rounding.ties_among(n, law.dimension())
                                 : "";
    if (!truth.refusal.empty()) refusal_ = node.where.prefix() + truth.refusal;
    if (!ties.empty()) refusal_ = settings.law_where.prefix() + ties;
  }
  for (std::size_t e = 0; settings.baseline && e < estimators_.size(); ++e) {
    if (estimators_[e].estimator().has_units() ==
        estimators_[*settings.baseline].estimator().has_units())
      continue;
    settings.estimators.items()[e].fail(
        "this estimator's errors and the baseline's are in different units; compare it in a case "
        "of its own");
  }
  for (const UserBound& bound : settings.bounds) {
    Variables known = variables();
    if (bound.quantity == "p_error") known.emplace_back("epsilon", 0);
    for (const double epsilon :
         bound.quantity == "p_error" ? settings.epsilons : std::vector{0.0}) {
      if (bound.quantity == "p_error") known.back().second = epsilon;
      static_cast<void>(bound.value(known));  // a bad formula is refused before the run
    }
  }
}

Variables AccuracyCell::variables() const {
  return size_variables(static_cast<std::int64_t>(draws_.n()), draws_.dimension());
}

std::vector<Task> AccuracyCell::tasks() const {
  double cost = 0;
  std::vector<Buffers> needs;
  for (const SampleEstimator& estimator : estimators_) {
    cost += estimator.of_points() ? estimator.of_points()->cost() : 10;
    needs.push_back(estimator.buffers(static_cast<double>(draws_.dimension())));
  }
  Task task = draws_.task("errors", cost, needs);
  task.refusal = refusal_;
  for (const SampleEstimator& estimator : estimators_) {
    const std::string name = "estimator=" + estimator.identity();
    task.parts.push_back(name);
    for (const std::string& epsilon : parts_of("epsilon", settings_->epsilons))
      task.parts.push_back(name + ", " + epsilon);
    if (settings_->baseline)
      task.parts.push_back(name + ", baseline=" + estimators_[*settings_->baseline].identity());
  }
  task.make_simulator = [this] { return std::make_unique<Runner>(*this); };
  bool available = true;
  for (std::size_t e = 0; e < estimators_.size(); ++e) {
    if (!batched(e)) continue;
    task.supplied_parts.push_back(e * parts_each());
    available = available && batched(e)->available();
  }
  if (available) {
    task.probe = [this, block_size = task.block_size](std::size_t part) {
      return probe(part / parts_each(), block_size);
    };
  }
  return {std::move(task)};
}

const BatchEstimator* AccuracyCell::batched(std::size_t estimator) const {
  return dynamic_cast<const BatchEstimator*>(estimators_[estimator].of_points());
}

Probe AccuracyCell::probe(std::size_t estimator, int block_size) const {
  constexpr int most_samples = 8;
  const std::size_t size = draws_.n() * draws_.dimension();
  std::vector<double> samples;
  for (int realization = 0; realization < std::min(block_size, most_samples); ++realization) {
    samples.resize(samples.size() + size);
    draws_.draw(realization, std::span(samples).last(size));
  }
  return batched(estimator)->probe({samples, draws_.dimension()}, draws_.n());
}

double AccuracyCell::shared_error(std::size_t estimator) const {
  const PointEstimator* of_points = estimators_[estimator].of_points();
  return of_points ? of_points->constant_error() : 0;
}

double AccuracyCell::step(std::size_t estimator) const {
  const Distribution& law = *settings_->law.law;
  if (!law.atoms() || !estimators_[estimator].of_counts()) return missing;
  return rare_point_step(symbols_.get([&] { return bin_law(law, nullptr); }),
                         static_cast<std::int64_t>(draws_.n()),
                         estimators_[estimator].estimator().order());
}

std::optional<ErrorSummary> AccuracyCell::errors(const Outcomes& outcomes,
                                                 std::size_t estimator) const {
  const Tally* tally = outcomes.tally("errors", estimator * parts_each());
  if (!tally) return std::nullopt;
  return ErrorSummary(draws_.moments(*tally, 0, step(estimator)),
                      std::isnan(truths_[estimator]) ? missing : 0, shared_error(estimator));
}

void AccuracyCell::report(const Outcomes& outcomes, const Recorder& cell) const {
  for (std::size_t e = 0; e < estimators_.size(); ++e) {
    const Estimator& estimator = estimators_[e].estimator();
    const Recorder labelled = cell.at("estimator", settings_->labels[e]);
    const Recorder out = estimator.has_units() ? labelled : labelled.without_units();
    out.put({"truth", "the value that the estimator is scored against", 1}, truths_[e]);
    report_bounds(outcomes, e, out);
    std::size_t part = e * parts_each();
    const std::optional<ErrorSummary> summary = errors(outcomes, e);
    if (!summary) continue;
    summary->put(out, *outcomes.tally("errors", part));
    if (std::isnan(truths_[e])) continue;
    for (const double epsilon : settings_->epsilons) {
      const Tally* tally = outcomes.tally("errors", ++part);
      if (tally)
        out.at("epsilon", epsilon)
            .put(p_error, proportion(tally->counter(counter_for(*settings_, estimator)),
                                     tally->successes()));
    }
    const Tally* paired = settings_->baseline && *settings_->baseline != e
                              ? outcomes.tally("errors", ++part)
                              : nullptr;
    const std::optional<ErrorSummary> other =
        paired ? errors(outcomes, *settings_->baseline) : std::nullopt;
    if (!other || !other->bias.known()) continue;
    const double own_shared = shared_error(e);
    const double other_shared = shared_error(*settings_->baseline);
    const double steps = step(e) + step(*settings_->baseline);
    const double square_steps = steps * (steps + 2 * (summary->rmse.value + other->rmse.value));
    out.put(mse_difference, with_error(draws_.moments(*paired, 0, square_steps).mean(),
                                       2 * std::hypot(summary->bias.value * own_shared,
                                                      other->bias.value * other_shared)));
    out.put(bias_difference, with_error(draws_.moments(*paired, 1, steps).mean(),
                                        std::hypot(own_shared, other_shared)));
  }
}

void AccuracyCell::report_bounds(const Outcomes& outcomes, std::size_t estimator,
                                 const Recorder& out) const {
  const Estimator& judged = estimators_[estimator].estimator();
  const double unit = judged.has_units() ? settings_->common.nats_per_unit : 1;
  for (const UserBound& bound : settings_->bounds) {
    if (!bound.estimator.empty() && bound.estimator != settings_->labels[estimator]) continue;
    std::size_t part = estimator * parts_each();
    if (bound.quantity == "p_error") {
      for (const double epsilon : settings_->epsilons) {
        const Tally* tally = outcomes.tally("errors", ++part);
        Variables known = variables();
        known.emplace_back("epsilon", epsilon);
        const auto compare = [&](double limit) {
          return (bound.upper ? Comparison::share_at_most : Comparison::share_at_least)(
                     tally->counter(counter_for(*settings_, judged)), tally->successes(), limit)
              .inconclusive_if(tally->failures() > 0);
        };
        bound.judge(out.at("epsilon", epsilon), known, unit,
                    tally ? std::function(compare) : nullptr);
      }
      continue;
    }
    const Tally* tally = outcomes.tally("errors", part);
    const auto compare = [&](double limit) {
      const ErrorSummary found = *errors(outcomes, estimator);
      const Estimate value = bound.quantity == "variance" ? found.variance
                             : bound.quantity == "mse"    ? found.mse
                             : bound.quantity == "rmse"   ? found.rmse
                             : bound.quantity == "abs_bias" && found.bias.value < 0
                                 ? found.bias.negated()
                                 : found.bias;
      return (bound.upper ? Comparison::at_most(value, {limit}, 0)
                          : Comparison::at_least(value, {limit}, 0))
          .inconclusive_if(tally->failures() > 0);
    };
    bound.judge(out, variables(), unit, tally ? std::function(compare) : nullptr);
  }
}

std::optional<Replay> AccuracyCell::replay(std::int64_t realization) const {
  Replay replayed = draws_.replay(realization);
  Observation observation;
  std::ranges::copy(replayed.sample, observation.reset(draws_.n(), draws_.dimension()).begin());
  for (std::size_t e = 0; e < estimators_.size(); ++e) {
    const double unit =
        estimators_[e].estimator().has_units() ? settings_->common.nats_per_unit : 1;
    try {
      replayed.remarks.push_back(
          fmt::format("{}: {}", settings_->labels[e], estimators_[e].estimate(observation) / unit));
    } catch (const InputError& error) {
      replayed.remarks.push_back(
          fmt::format("{} gives no estimate: {}", settings_->labels[e], error.what()));
    }
  }
  return replayed;
}

}  // namespace entrosim::accuracy
