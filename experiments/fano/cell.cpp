#include "fano/cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/random/gamma_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "fano/likelihood.hpp"
#include "random/stream.hpp"
#include "scoring/errors.hpp"
#include "scoring/score_sheet.hpp"
#include "statistics/special.hpp"

namespace entrosim::fano {
namespace {

/// The largest of several estimates tends to be too large, so its lower limit allows for them all.
Estimate largest_of(std::span<const Estimate> estimates) {
  const double stretch = -normal_quantile(0.025 / static_cast<double>(estimates.size())) / z_95;
  Estimate largest = std::ranges::max(estimates, {}, &Estimate::value);
  largest.low = 0;
  if (largest.lacks_limits()) return largest;
  for (const Estimate& own : estimates) {
    largest.low = std::max(largest.low, own.value - stretch * (own.value - own.low));
    largest.high = std::max(largest.high, own.high);
  }
  return largest;
}

}  // namespace

FanoCell::FanoCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      n_(static_cast<double>(n)),
      sampled_(fmt::format("family={}; n={}", settings.family.identity, n)) {}

std::vector<Task> FanoCell::tasks() const {
  const NormalFamily& family = settings_->family;
  std::vector<Task> all;
  if (settings_->common.monte_carlo) all.push_back(guesses_task());
  const double operations = exact_risk_operations(family);
  if (!settings_->common.runs_exact(operations)) return all;
  all.push_back({"exact", sampled_, {"risks"}, 1, operations});
  all.back().compute = [&family, this](std::size_t /*part*/) {
    MaximumLikelihoodRisks risks = exact_risks(family, n_, true);
    risks.errors.push_back(std::ranges::max(risks.l1_risks));
    return risks.errors;
  };
  all.push_back({"search",
                 "family=" + family.identity,
                 {"delta=" + number_text(settings_->delta)},
                 1,
                 5 * operations});
  all.back().compute = [&family, this](std::size_t /*part*/) {
    return std::vector{size_for_bayes_error(family, settings_->delta)};
  };
  return all;
}

Task FanoCell::guesses_task() const {
  const NormalFamily& family = settings_->family;
  const std::size_t k = family.size();
  Task task{"guesses",
            settings_->common.seed + "; " + sampled_,
            {},
            1,
            static_cast<double>(k * (150 + 3 * k))};
  for (const std::string& rule : rule_names) {
    for (std::size_t member = 1; member <= k; ++member)
      task.parts.push_back(fmt::format("{} under member {}", rule, member));
  }
  task.realizations = settings_->common.realizations;
  task.block_size = 256;
  task.make_simulator = [&family, this, k, stream = Stream(task.key + "; statistics")] {
    std::vector<Candidate> candidates;
    for (const Member truth : family.members) {
      for (const Member own : family.members) candidates.emplace_back(truth, own, n_);
    }
    return simulator_of(
        [&family, this, k, stream, candidates](std::int64_t realization, ScoreSheet& sheet) {
          RandomEngine engine(stream, realization);
          for (std::size_t truth = 0; truth < k; ++truth) {
            const double z = boost::random::normal_distribution<double>()(engine);
            const double w =
                n_ > 1 ? 2 * boost::random::gamma_distribution<double>((n_ - 1) / 2)(engine) : 0;
            const Member sampled = family.members[truth];
            const double shift = z * std::sqrt(sampled.variance / n_);
            const std::span<const Candidate> own = std::span(candidates).subspan(truth * k, k);
            const std::array guesses{
                std::ranges::max_element(
                    own, {}, [&](const Candidate& candidate) { return candidate.score(z, w); }) -
                    own.begin(),
                std::ranges::min_element(
                    family.members, {},
                    [&](Member other) { return std::abs(other.mean - sampled.mean - shift); }) -
                    family.members.begin(),
                static_cast<std::ptrdiff_t>(engine.uniform() * static_cast<double>(k))};
            for (std::size_t rule = 0; rule < guesses.size(); ++rule) {
              const auto guess = static_cast<std::size_t>(guesses[rule]);
              sheet.put(rule * k + truth, realization, {family.l1[truth][guess]}, {guess != truth});
            }
          }
        });
  };
  return task;
}

FanoCell::Risks FanoCell::simulated_risks(const Outcomes& outcomes, std::size_t rule,
                                          const Recorder& out) const {
  const std::size_t k = settings_->family.size();
  std::vector<Estimate> errors;
  std::vector<Estimate> losses;
  std::int64_t wrong = 0;
  std::int64_t trials = 0;
  double variance = 0;
  for (std::size_t member = 0; member < k; ++member) {
    const Tally* tally = outcomes.tally("guesses", rule * k + member);
    if (!tally) return {};
    errors.push_back(proportion(tally->counter(0), tally->realizations()));
    out.at("member", static_cast<std::int64_t>(member + 1))
        .put({"member_error", "the chance of a wrong guess under each member"}, errors.back());
    losses.push_back(Moments(*tally, 0, std::ranges::max(settings_->family.l1[member])).mean());
    wrong += tally->counter(0);
    trials += tally->realizations();
    variance += square(errors.back().se / static_cast<double>(k));
  }
  // Pooled trials of unequal chances vary less than binomial ones, so exact limits are narrowed to
  // fit.
  Estimate error = proportion(wrong, trials);
  const double narrowing =
      std::min(wrong, trials - wrong) >= 30 && variance > 0 ? std::sqrt(variance) / error.se : 1;
  error = error.shifted(-error.value).scaled(narrowing).shifted(error.value);
  return {error, largest_of(errors), largest_of(losses)};
}

void FanoCell::report(const Outcomes& outcomes, const Recorder& cell) const {
  const Separation& separation = settings_->separation;
  const double average_bound = separation.fano(n_, settings_->kl_mean);
  const double worst_bound = separation.fano(n_, separation.kl_max);
  const double l1_bound = separation.alpha / 2 * worst_bound;
  cell.put({"error_lower_bound", "Fano's bound with the mean divergence"}, average_bound);
  cell.put({"worst_error_lower_bound", "Theorem 2.1: Fano's bound with the largest divergence"},
           worst_bound);
  cell.put({"l1_risk_lower_bound", "Theorem 2.2: that times alpha/2"}, l1_bound);
  settings_->common.note_if_costly(exact_risk_operations(settings_->family), cell);

  Risks exact;
  if (const std::vector<double>* values = outcomes.values("exact")) {
    const std::span<const double> errors = std::span(*values).first(values->size() - 1);
    exact = {{sum_of(errors) / static_cast<double>(errors.size())},
             {std::ranges::max(errors)},
             {values->back()}};
    const Recorder out = cell.at("estimator", rule_names[0]);
    cell.put({"bayes_error", "the least average error of any rule, which is maximum likelihood's"},
             exact.error);
    out.put({"error_exact", "the chance of a wrong guess, averaged over the members"}, exact.error);
    out.put({"worst_error_exact", "the largest chance of a wrong guess"}, exact.worst_error);
    out.put({"l1_risk_exact", "the largest mean L1 distance from the guess to the truth"},
            exact.l1_risk);
    for (std::int64_t member = 0; const double error : errors) {
      out.at("member", ++member)
          .put({"member_error_exact", "the chance of a wrong guess under each member"}, error);
    }
  }
  for (std::size_t rule = 0; rule < rule_names.size(); ++rule) {
    const Recorder out = cell.at("estimator", rule_names[rule]);
    const Risks found = simulated_risks(outcomes, rule, out);
    out.put({"error", "the chance of a wrong guess, averaged over the members"}, found.error);
    out.put({"worst_error", "the largest chance of a wrong guess"}, found.worst_error);
    out.put({"l1_risk", "the largest mean L1 distance from the guess to the truth"}, found.l1_risk);
    const Risks& best = rule == 0 && exact.error.known() ? exact : found;
    if (!best.error.known()) continue;
    out.judge({"fano", "error >= error_lower_bound"},
              Comparison::at_least(best.error, {average_bound}).vacuous_if(average_bound == 0));
    out.judge({"theorem_2_1", "worst_error >= worst_error_lower_bound"},
              Comparison::at_least(best.worst_error, {worst_bound}).vacuous_if(worst_bound == 0));
    out.judge({"theorem_2_2", "l1_risk >= l1_risk_lower_bound"},
              Comparison::at_least(best.l1_risk, {l1_bound}, 0).vacuous_if(l1_bound == 0));
    if (!found.error.known() || !exact.error.known()) continue;
    const bool few = !(found.error.se > 0 && found.error.se <= 0.1 * found.error.value);
    if (rule > 0) {
      out.judge({"bayes_optimal", "error >= bayes_error"},
                Comparison::at_least(found.error, exact.error).doubted_if(few));
      continue;
    }
    out.judge({"agree_error", "error = error_exact"},
              Comparison::equal(found.error, exact.error).doubted_if(few));
    out.judge({"agree_worst_error", "worst_error = worst_error_exact"},
              Comparison::equal(found.worst_error, exact.worst_error).doubted_if(few));
    out.judge({"agree_l1_risk", "l1_risk = l1_risk_exact"},
              Comparison::equal(found.l1_risk, exact.l1_risk).doubted_if(few));
  }
}

}  // namespace entrosim::fano
