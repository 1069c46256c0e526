#include "sanov/cell.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scoring/errors.hpp"
#include "scoring/score_sheet.hpp"

namespace entrosim::sanov {
namespace {

/// Tallies a score with the letters' frequencies, for their means given the event.
class ConditionalScores {
 public:
  void put(ScoreSheet& sheet, std::int64_t realization, double score,
           std::span<const double> counts, double n) {
    shares_.assign(counts.begin(), counts.end());
    for (double& share : shares_) share /= n;
    conditional_variables(score, shares_, variables_);
    sheet.put(0, realization, variables_, {score > 0});
  }

 private:
  std::vector<double> shares_;
  std::vector<double> variables_;
};

}  // namespace

SanovCell::SanovCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      n_(n),
      sampled_(fmt::format("distribution={}; n={}", settings.law.identity, n)),
      key_(
          fmt::format("{}; {}; event={}", settings.common.seed, sampled_, settings.event.identity)),
      plain_(n, settings.probabilities(),
             fmt::format("{}; {}; types", settings.common.seed, sampled_)),
      exact_(settings.event, settings.probabilities(), n) {
  for (const Piece& piece : settings.event.pieces) {
    const std::vector<double>& tilt = piece.projection.law;
    if (tilt.empty()) continue;
    tilted_.emplace_back(n, tilt, fmt::format("{}; tilt {}", key_, tilted_.size()));
    log_shares_.push_back(-static_cast<double>(n) * piece.projection.divergence);
    std::vector<double>& ratios = log_ratios_.emplace_back();
    for (std::size_t x = 0; x < tilt.size(); ++x)
      ratios.push_back(tilt[x] > 0 ? std::log(tilt[x] / settings.probabilities()[x]) : -1e280);
  }
  log_bound_ = log_sum_exp(log_shares_);
}

std::vector<Task> SanovCell::tasks() const {
  std::vector<Task> all;
  if (settings_->common.monte_carlo) all.push_back(plain_task());
  if (settings_->common.importance && !tilted_.empty()) all.push_back(importance_task());
  if (settings_->common.runs_exact(exact_.operations())) {
    all.push_back({"exact", sampled_ + "; event=" + settings_->event.identity, {"probability"}});
    all.back().cost = 0.3 * exact_.operations();
    all.back().compute = [this](std::size_t /*part*/) { return exact_.compute(); };
  }
  return all;
}

Task SanovCell::plain_task() const {
  Task task = plain_.task("counts", key_, settings_->common.realizations);
  task.parts = {"probability"};
  task.make_simulator = [this] {
    return simulator_of([this, reader = TypeDraws::Reader(plain_), scores = ConditionalScores()](
                            std::int64_t realization, ScoreSheet& sheet) mutable {
      const std::span<const double> counts = reader.counts(realization);
      const auto n = static_cast<double>(n_);
      if (settings_->event.admits(counts, n)) return scores.put(sheet, realization, 1, counts, n);
      sheet.put_events(0, realization, true, {false});  // zeros add nothing to the sums
    });
  };
  return task;
}

Task SanovCell::importance_task() const {
  Task task = plain_.task("importance", key_, settings_->common.realizations);
  task.parts = {"probability"};
  task.cost *= 1 + static_cast<double>(tilted_.size());
  task.memory *= static_cast<double>(tilted_.size());
  task.make_simulator = [this] {
    std::vector<double> shares;
    for (const double log_share : log_shares_) shares.push_back(std::exp(log_share - log_bound_));
    return simulator_of(
        [this, readers = std::vector<TypeDraws::Reader>(tilted_.begin(), tilted_.end()),
         choice = AliasTable(shares), stream = Stream(key_ + "; choice of tilt"), logs = shares,
         scores = ConditionalScores()](std::int64_t realization, ScoreSheet& sheet) mutable {
          const std::span<const double> counts =
              readers[choice.pick(stream.at(realization, 0, 0)[0])].counts(realization);
          const auto n = static_cast<double>(n_);
          if (!settings_->event.admits(counts, n))
            return sheet.put_events(0, realization, true, {false});
          for (std::size_t j = 0; j < logs.size(); ++j)
            logs[j] = log_shares_[j] + dot(counts, log_ratios_[j]);
          scores.put(sheet, realization, std::exp(-log_sum_exp(logs)), counts, n);
        });
  };
  return task;
}

ProbabilityByMethod SanovCell::methods(const Outcomes& outcomes) const {
  ProbabilityByMethod found{outcomes.tally("counts")};
  if (const Tally* scores = outcomes.tally("importance"))
    found.importance = weighted_probability(*scores, log_bound_);
  if (const std::vector<double>* exact = outcomes.values("exact")) found.log_exact = exact->front();
  if (tilted_.empty()) found.log_exact = -infinity;
  return found;
}

void SanovCell::report(const Outcomes& outcomes, const Recorder& out) const {
  const auto n = static_cast<double>(n_);
  const std::span<const double> law = settings_->probabilities();
  const ProbabilityByMethod found = methods(outcomes);
  found.put(out, {"probability", "the chance that the sample's type is in the event"});
  found.put_rates(out, n);
  settings_->common.note_if_costly(exact_.operations(), out);
  if (tilted_.empty()) return;
  if (found.log_exact == -infinity) out.note("no sample of this size has its type in the event");
  report_conditional(outcomes, out);

  const double log_types = static_cast<double>(law.size()) * std::log1p(n);
  const double log_upper = log_types - n * settings_->event.nearest().projection.divergence;
  const double log_lower = -log_types - n * nearest_type_divergence(settings_->event, law, n_);
  out.put_probability(
      {"probability_bound", "Chernoff's bound: exp(-n D), summed over the event's convex pieces"},
      {1}, log_bound_);
  out.put_probability({"probability_upper_bound", "(n+1)^M exp(-n D), from counting types"}, {1},
                      log_upper);
  out.put_probability(
      {"probability_lower_bound", "(n+1)^-M exp(-n D(Q||P)), for a type Q in the event"}, {1},
      log_lower);
  out.put_probability({"probability_bahadur_rao", "the Bahadur-Rao approximation"}, {1},
                      log_bahadur_rao(settings_->event, law, n_));
  if (!found.any()) return;
  out.judge({"chernoff", "probability <= probability_bound; the margin is a share of the bound"},
            found.at_most(log_bound_).vacuous_if(log_bound_ > -1e-12));
  out.judge({"types_upper", "probability <= probability_upper_bound; likewise"},
            found.at_most(log_upper).vacuous_if(log_upper >= 0));
  out.judge({"types_lower", "probability >= probability_lower_bound; likewise"},
            found.at_least(log_lower).vacuous_if(log_lower == -infinity));
}

void SanovCell::report_conditional(const Outcomes& outcomes, const Recorder& cell) const {
  constexpr std::string_view meaning = "the law of one observation, given the event";
  const std::vector<double>* exact = outcomes.values("exact");
  for (std::size_t x = 0; x < settings_->letters.labels.size(); ++x) {
    const Recorder out = cell.at("x", settings_->letters.labels[x]);
    const double truth = exact && exact->size() > 1 ? (*exact)[1 + x] : missing;
    out.put({"conditional_exact", meaning}, truth);
    for (const std::string suffix : {"", "_importance"}) {
      const Tally* tally = outcomes.tally(suffix.empty() ? "counts" : "importance");
      if (!tally || tally->counter(0) == 0) continue;
      const auto hits = static_cast<double>(tally->counter(0));
      const Estimate found = conditional_mean(*tally, x, 1 / static_cast<double>(n_));
      const bool few = found.value * hits * static_cast<double>(n_) < enough_realizations ||
                       hits < enough_realizations;
      out.put({"conditional" + suffix, meaning}, found.clamped(0, 1));
      if (std::isnan(truth)) continue;
      out.judge(
          {"agree_conditional" + suffix, fmt::format("conditional{} = conditional_exact", suffix)},
          Comparison::equal(found, {truth}).doubted_if(few));
    }
  }
}

}  // namespace entrosim::sanov
