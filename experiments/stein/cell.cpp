#include "stein/cell.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scoring/errors.hpp"
#include "scoring/score_sheet.hpp"
#include "statistics/special.hpp"

namespace entrosim::stein {

SteinCell::SteinCell(const Settings& settings, std::int64_t n)
    : settings_(&settings),
      n_(static_cast<double>(n)),
      tested_(fmt::format("p0={}; p1={}; level={}; n={}", settings.null.identity,
                          settings.alternative.identity, settings.level, n)),
      key_(settings.common.seed + "; " + tested_),
      under_null_(n, settings.hypotheses.p0, key_ + "; p0"),
      under_alternative_(n, settings.hypotheses.p1, key_ + "; p1"),
      tests_(settings.hypotheses, n) {}

// The test itself is stored work, since reporting needs it and it can be costly.
std::vector<Task> SteinCell::tasks() const {
  Task found{"test", tested_, {"threshold"}};
  found.cost = std::isinf(tests_.operations()) ? 5e7 : tests_.operations();
  found.memory = found.cost / 5;
  found.compute = [this](std::size_t /*part*/) {
    return std::vector{test().threshold, test().share, test().loss(), test().log_beta};
  };
  std::vector<Task> all{std::move(found)};
  if (settings_->common.monte_carlo) {
    all.push_back(simulation("power", under_alternative_, false));
    all.push_back(simulation("size", under_null_, true));
  }
  if (settings_->common.importance) all.push_back(importance());
  if (std::isinf(tests_.operations())) {  // version 2 took another test here
    for (Task& task : all) ++task.version;
  }
  return all;
}

ProbabilityByMethod SteinCell::methods(const Outcomes& outcomes) const {
  ProbabilityByMethod found{outcomes.tally("power")};
  const std::vector<double>* stored = outcomes.values("test");
  if (!stored) return found;
  if (settings_->common.exact != CommonSettings::Exact::never && !std::isnan((*stored)[3]))
    found.log_exact = (*stored)[3];
  if (const Tally* scores = outcomes.tally("importance"); scores && (*stored)[3] != -infinity) {
    found.importance = weighted_probability(*scores, (*stored)[0]);
    Estimate& estimate = found.importance->estimate;
    estimate = with_error(estimate, estimate.value * (*stored)[2]).clamped(0, infinity);
  }
  return found;
}

void SteinCell::report(const Outcomes& outcomes, const Recorder& out) const {
  const Hypotheses& hypotheses = settings_->hypotheses;
  const ProbabilityByMethod found = methods(outcomes);
  found.put(out, {"beta", "the chance that the most powerful test accepts p0 under p1"});
  found.put_rates(out, n_);
  out.put({"rate_second_order",
           "D + sqrt(w/n) Phi^-1(level) + log(n)/(2n), with w the variance of log(p0/p1)", 1},
          hypotheses.divergence +
              std::sqrt(hypotheses.variance / n_) * normal_quantile(settings_->level) +
              std::log(n_) / (2 * n_));
  if (const std::vector<double>* stored = outcomes.values("test")) {
    if ((*stored)[2] > 0 && !std::isnan((*stored)[3])) {
      out.note(fmt::format(
          "there are too many types to list, so beta is that of a test of the same level which may "
          "exceed the least beta by a share of {:.1g}",
          (*stored)[2]));
    }
    out.put({"threshold", "the log(p1/p0) of a sample above which the test rejects", 1},
            std::abs((*stored)[0]) < 1e279 ? (*stored)[0] : -infinity);
    out.put({"reject_on_boundary", "the chance that it rejects at the threshold"}, (*stored)[1]);
  }
  if (const Tally* size = outcomes.tally("size")) {
    out.put({"size", "the chance that the test rejects p0 under p0"},
            proportion(size->counter(0), size->realizations()));
    out.judge({"exact_level", "size = level"},
              Comparison::share_equal(size->counter(0), size->realizations(), settings_->level));
  }
}

std::optional<Replay> SteinCell::replay(std::int64_t realization) const {
  TypeDraws::Reader null(under_null_);
  TypeDraws::Reader alternative(under_alternative_);
  const std::span<const double> first = null.counts(realization);
  const std::span<const double> second = alternative.counts(realization);
  const Hypotheses& laws = settings_->hypotheses;
  Replay replayed{{"p0", "p1", "count_under_p0", "count_under_p1"}, {}, {}};
  for (std::size_t x = 0; x < first.size(); ++x)
    replayed.sample.insert(replayed.sample.end(), {laws.p0[x], laws.p1[x], first[x], second[x]});
  return replayed;
}

const Test& SteinCell::test() const {
  return test_.get([&] { return tests_.test(settings_->level); });
}

Task SteinCell::simulation(const std::string& name, const TypeDraws& draws, bool rejections) const {
  Task task = draws.task(name, key_, settings_->common.realizations);
  task.parts = {"decisions"};
  task.make_simulator = [this, &draws, rejections, coins = Stream(key_ + "; coins of " + name)] {
    return simulator_of([this, rejections, coins, reader = TypeDraws::Reader(draws)](
                            std::int64_t realization, ScoreSheet& sheet) mutable {
      const double chance =
          test().rejection(settings_->hypotheses.log_ratio(reader.counts(realization)));
      const bool rejects =
          chance == 1 || (chance > 0 && unit_interval(coins.at(realization, 0, 0)[0]) < chance);
      sheet.put_events(0, realization, true, {rejects == rejections});
    });
  };
  return task;
}

Task SteinCell::importance() const {
  Task task = under_null_.task("importance", key_, settings_->common.realizations);
  task.parts = {"beta"};
  task.make_simulator = [this] {
    return simulator_of([this, reader = TypeDraws::Reader(under_null_)](std::int64_t realization,
                                                                        ScoreSheet& sheet) mutable {
      const double log_ratio = settings_->hypotheses.log_ratio(reader.counts(realization));
      const double excess = std::min(10 * test().noise, log_ratio - test().threshold);
      sheet.put(0, realization,
                {excess < -60 ? 0 : (1 - test().rejection(log_ratio)) * std::exp(excess)});
    });
  };
  return task;
}

}  // namespace entrosim::stein
