#include <fmt/format.h>

#include <cmath>
#include <map>

#include "core/limits.hpp"
#include "statistics/special.hpp"
#include "stein/neyman_pearson.hpp"
#include "studies/errors.hpp"
#include "studies/letters.hpp"
#include "studies/routes.hpp"
#include "studies/score_sheet.hpp"

namespace entrosim::stein {
namespace {

/// On the letters of both laws.
Hypotheses hypotheses_of(const Distribution& null, const Distribution& alternative) {
  if (null.dimension() != alternative.dimension())
    throw ValueError("the two laws differ in dimension; give them the same");
  std::map<std::vector<double>, std::array<double, 2>> letters;
  for (std::size_t which = 0; const Distribution* law : {&null, &alternative}) {
    const auto d = static_cast<std::ptrdiff_t>(law->dimension());
    for (auto point = law->atoms()->points.begin(); const double p : law->atoms()->probabilities) {
      letters[{point, point + d}][which] = p;
      point += d;
    }
    ++which;
  }
  std::array<std::vector<double>, 2> laws;
  for (const auto& [point, pair] : letters) {
    laws[0].push_back(pair[0]);
    laws[1].push_back(pair[1]);
  }
  return {laws[0], laws[1]};
}

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments)
      : common(arguments, {"monte_carlo", "exact", "importance"}),
        null(read_finite_law(arguments.node("p0"))),
        alternative(read_finite_law(arguments.node("p1"))),
        hypotheses(arguments.node("p1").locate(
            [&] { return hypotheses_of(*null.law, *alternative.law); })),
        level(arguments.number("level", Allowed::from_to(1e-12, 1 - 1e-12))),
        sizes(read_sizes(arguments, 1, limit::sample_size / 1000)) {}

  CommonSettings common;
  NamedLaw null;
  NamedLaw alternative;
  Hypotheses hypotheses;
  double level;
  std::vector<std::int64_t> sizes;
};

class SteinCell final : public Cell {
 public:
  SteinCell(const Settings& settings, std::int64_t n)
      : settings_(&settings),
        n_(static_cast<double>(n)),
        tested_(fmt::format("p0={}; p1={}; level={}; n={}", settings.null.identity,
                            settings.alternative.identity, settings.level, n)),
        key_(settings.common.seed + "; " + tested_),
        under_null_(n, settings.hypotheses.p0, key_ + "; p0"),
        under_alternative_(n, settings.hypotheses.p1, key_ + "; p1"),
        tests_(settings.hypotheses, n) {
    if (std::isinf(tests_.operations()) && std::isinf(settings.hypotheses.divergence)) {
      throw ValueError(
          "p1 rules out a letter of p0, and there are too many types to find the test; use a "
          "smaller n");
    }
    if (std::isinf(tests_.operations()) && !tests_.nearly_normal()) {
      throw ValueError(
          fmt::format("at n = {} there are too many types to find the test, and the log-likelihood "
                      "ratio is too far from normal to approximate it; use a smaller or a much "
                      "larger n, or fewer letters",
                      n));
    }
  }

  // The test itself is stored work, since reporting needs it and it can be costly.
  std::vector<Task> tasks() const override {
    Task found{"test", tested_, {"threshold"}};
    found.cost = std::isinf(tests_.operations()) ? 1e3 : tests_.operations();
    found.memory = found.cost / 5;
    found.compute = [this](std::size_t /*part*/) {
      return std::vector{test().threshold, test().share, test().doubt, test().log_beta};
    };
    std::vector<Task> all{std::move(found)};
    if (settings_->common.monte_carlo) {
      all.push_back(simulation("power", under_alternative_, false));
      all.push_back(simulation("size", under_null_, true));
    }
    if (settings_->common.importance) all.push_back(importance());
    return all;
  }

  [[nodiscard]] Routes routes(const Outcomes& outcomes) const {
    Routes found{outcomes.tally("power")};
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

  void report(const Outcomes& outcomes, const Recorder& out) const override {
    const Hypotheses& hypotheses = settings_->hypotheses;
    const Routes found = routes(outcomes);
    found.put(out, {"beta", "the chance that the most powerful test accepts p0 under p1"});
    found.put_rates(out, n_);
    out.put({"rate_second_order",
             "D + sqrt(w/n) Phi^-1(level) + log(n)/(2n), with w the variance of log(p0/p1)", 1},
            hypotheses.divergence +
                std::sqrt(hypotheses.variance / n_) * normal_quantile(settings_->level) +
                std::log(n_) / (2 * n_));
    if (std::isinf(tests_.operations())) {
      out.note(
          "there are too many types for the exact test, so its threshold is from a Cornish-Fisher "
          "expansion; "
          "the error of beta_importance allows for that");
    }
    if (const std::vector<double>* stored = outcomes.values("test")) {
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

 private:
  [[nodiscard]] const Test& test() const {
    return test_.get([&] { return tests_.test(settings_->level); });
  }

  /// Counts the rejections, or the acceptances, of samples from one of the laws.
  [[nodiscard]] Task simulation(const std::string& name, const TypeDraws& draws,
                                bool rejections) const {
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

  /// Draws from P₀, where the threshold is typical, and weights by the likelihood ratio.
  [[nodiscard]] Task importance() const {
    Task task = under_null_.task("importance", key_, settings_->common.realizations);
    task.parts = {"beta"};
    task.make_simulator = [this] {
      return simulator_of([this, reader = TypeDraws::Reader(under_null_)](
                              std::int64_t realization, ScoreSheet& sheet) mutable {
        const double log_ratio = settings_->hypotheses.log_ratio(reader.counts(realization));
        const double excess = std::min(0.0, log_ratio - test().threshold);
        sheet.put(0, realization,
                  {excess < -60 ? 0 : (1 - test().rejection(log_ratio)) * std::exp(excess)});
      });
    };
    return task;
  }

  const Settings* settings_;
  double n_;
  std::string tested_;
  std::string key_;
  TypeDraws under_null_;
  TypeDraws under_alternative_;
  NeymanPearson tests_;
  Lazy<Test> test_;
};

class SteinSeries final : public Series {
 public:
  explicit SteinSeries(Arguments& arguments) : settings_(arguments) {}

  std::vector<Axis> axes() const override { return {axis_of("n", settings_.sizes)}; }
  std::unique_ptr<Cell> cell(std::int64_t n) const override {
    return std::make_unique<SteinCell>(settings_, n);
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    const double limit = settings_.hypotheses.divergence;
    out.put({"rate_limit", "D(p0 || p1)", 1}, limit);
    if (cells.size() < 2) return;
    const auto gap = [&](std::size_t i) {
      const std::int64_t n = settings_.sizes[i];
      return distance_from(
          SteinCell(settings_, n).routes(cells[i]).best_rate(static_cast<double>(n)), limit);
    };
    judge_approach(out, {"stein", "Stein's lemma: the rate nears rate_limit as n grows", 1}, gap(0),
                   gap(cells.size() - 1), std::isfinite(limit));
  }

 private:
  Settings settings_;
};

const Registry<Experiment>::Add stein_experiment(
    {{"stein",
      "the error of the most powerful test between two discrete laws, against Stein's lemma",
      {{"p0", "", "the null law: a discrete distribution, or just a list of probabilities"},
       {"p1", "", "the alternative, likewise"},
       {"level", "0.05", "the chance of rejecting p0 when it is true"},
       {"n", "", "a grid of sample sizes"}}},
     {"n"},
     {{{"rate_limit"}, ""},
      {{"size", "beta", "beta_importance", "beta_exact", "rate_exact", "rate_second_order"}, ""}},
     {"p0: [0.5, 0.5]", "p1: [0.2, 0.8]", "level: 0.05", "n: [10, 100, 1000]",
      "methods: [monte_carlo, exact, importance]", "realizations: 1e5"},
     [](Arguments& arguments) { return std::make_unique<SteinSeries>(arguments); }});

}  // namespace
}  // namespace entrosim::stein
