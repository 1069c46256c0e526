#include "wilks/cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "information/entropy.hpp"
#include "information/types.hpp"
#include "scoring/errors.hpp"
#include "scoring/probability.hpp"
#include "scoring/score_sheet.hpp"
#include "statistics/special.hpp"

namespace entrosim::wilks {
namespace {

/// Types below e⁻⁶⁰ cannot move a size of 10⁻¹² in its seventh digit.
constexpr double log_floor = -60;

}  // namespace

// A letter with np < 1 adds up to 2 ln(1/np) when it shows, and may have shown too seldom to tell.
Estimate mean_statistic(const Tally& tally, const Settings& settings, std::int64_t n) {
  double showings = 0;
  double added = 0;
  for (const double p : settings.law.law->atoms()->probabilities) {
    const double expected = static_cast<double>(n) * p;
    if (expected <= 0 || expected >= 1) continue;
    showings += expected;
    added -= 2 * expected * std::log(expected);
  }
  const double unseen_share =
      std::min(1.0, unseen_events / (showings * static_cast<double>(tally.realizations())));
  return Moments(tally).mean().widened(unseen_share * added).clamped(0, infinity);
}

WilksCell::WilksCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      n_(n),
      tested_(fmt::format("distribution={}; model={}; hypothesis={}; n={}", settings.law.identity,
                          settings.model.identity(), settings.null.identity(), n)),
      draws_(n, probabilities(),
             fmt::format("{}; distribution={}; n={}; types", settings.common.seed,
                         settings.law.identity, n)) {}

std::vector<Task> WilksCell::tasks() const {
  std::vector<Task> all;
  std::vector<std::string> parts = parts_of("level", settings_->levels);
  parts.insert(parts.begin(), "statistic");
  if (settings_->common.monte_carlo) all.push_back(simulation(parts));
  if (!settings_->common.runs_exact(operations())) return all;
  all.push_back({"exact", tested_, parts});
  all.back().cost = operations() / static_cast<double>(parts.size());
  all.back().compute = [this](std::size_t part) {
    return std::vector{enumerated_.get([&] { return enumerate(); })[part]};
  };
  return all;
}

void WilksCell::report(const Outcomes& outcomes, const Recorder& out) const {
  settings_->common.note_if_costly(operations(), out);
  constexpr std::string_view mean = "the mean of 2n D(estimate || estimate under the hypothesis)";
  const Tally* statistic = outcomes.tally("counts");
  const std::vector<double>* exact = outcomes.values("exact");
  const Estimate simulated = statistic ? mean_statistic(*statistic, *settings_, n_) : Estimate{};
  if (statistic) out.put({"mean_statistic", mean}, simulated);
  if (exact) out.put({"mean_statistic_exact", mean}, exact->front());
  if (statistic && exact) {
    out.judge({"agree_mean_statistic", "mean_statistic = mean_statistic_exact"},
              Comparison::equal(simulated, {exact->front()})
                  .doubted_if(Moments(*statistic).count() < enough_realizations));
  }
  for (std::size_t i = 0; i < settings_->levels.size(); ++i) {
    ProbabilityByMethod size{outcomes.tally("counts", 1 + i)};
    if (const std::vector<double>* own = outcomes.values("exact", 1 + i))
      size.log_exact = std::log(own->front());
    size.put(out.at("level", settings_->levels[i]),
             {"size", "the chance that the statistic exceeds the critical value of chi^2"});
  }
  const Tally* theta = outcomes.tally("counts", 1 + settings_->levels.size());
  if (!theta) return;
  out.put({"theta_rmse",
           "the root mean square distance of the estimate of theta from the truth, where it is "
           "finite"},
          Moments(*theta).root_mean_square());
  out.put({"on_boundary", "the share of samples whose estimate of theta is infinite"},
          proportion(theta->failures(), theta->realizations()));
}

std::optional<Replay> WilksCell::replay(std::int64_t realization) const {
  return draws_.replay(realization, letter_axis(*settings_->law.law));
}

std::span<const double> WilksCell::probabilities() const {
  return settings_->law.law->atoms()->probabilities;
}

double WilksCell::fit_cost() const { return settings_->model.cost() + settings_->null.cost(); }

double WilksCell::operations() const {
  const double count = count_types(n_, probabilities(), log_floor) * fit_cost();
  return count <= 1e13 ? count : infinity;
}

double WilksCell::statistic(const Projection& estimate, std::span<const double> counts) const {
  const auto n = static_cast<double>(n_);
  return 2 * n * kl_divergence(estimate.law, settings_->null.fit(counts, n).law);
}

Task WilksCell::simulation(std::vector<std::string> parts) const {
  Task task = draws_.task("counts", settings_->common.seed + "; " + tested_,
                          settings_->common.realizations);
  task.parts = std::move(parts);
  task.parts.emplace_back("theta");
  task.cost += fit_cost();
  task.make_simulator = [this] {
    return simulator_of([this, reader = TypeDraws::Reader(draws_)](std::int64_t realization,
                                                                   ScoreSheet& sheet) mutable {
      const std::span<const double> counts = reader.counts(realization);
      const Projection estimate = settings_->model.fit(counts, static_cast<double>(n_));
      const double value = statistic(estimate, counts);
      std::size_t part = 0;
      sheet.put(part, realization, {value});
      for (const double critical : settings_->critical_values)
        sheet.put_events(++part, realization, true, {value > critical});
      sheet.put(++part, realization,
                {estimate.kind == Projection::Kind::interior
                     ? std::sqrt(dot(estimate.theta, estimate.theta))
                     : missing});
    });
  };
  return task;
}

std::vector<double> WilksCell::enumerate() const {
  std::vector<long double> sums(1 + settings_->levels.size());
  for_each_type(n_, probabilities(), log_floor,
                [&](std::span<const double> counts, double log_probability) {
                  const double value =
                      statistic(settings_->model.fit(counts, static_cast<double>(n_)), counts);
                  const double probability = std::exp(log_probability);
                  sums[0] += probability * value;
                  for (std::size_t i = 1; i < sums.size(); ++i)
                    sums[i] += value > settings_->critical_values[i - 1] ? probability : 0;
                });
  return {sums.begin(), sums.end()};
}

}  // namespace entrosim::wilks
