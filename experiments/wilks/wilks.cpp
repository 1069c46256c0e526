#include <fmt/format.h>

#include <cmath>

#include "core/limits.hpp"
#include "information/entropy.hpp"
#include "information/types.hpp"
#include "statistics/special.hpp"
#include "studies/errors.hpp"
#include "studies/letters.hpp"
#include "studies/routes.hpp"
#include "studies/score_sheet.hpp"
#include "wilks/families.hpp"

namespace entrosim::wilks {
namespace {

/// Types below e⁻⁶⁰ cannot move a size of 10⁻¹² in its seventh digit.
constexpr double log_floor = -60;

/// A few values, or values that are all alike, say nothing of the types that were not drawn.
Estimate with_known_spread(Estimate estimate, const Tally& tally) {
  if (tally.successes() == 0 ||
      (tally.successes() >= 30 &&
       estimate.se > 1e-9 * estimate.value / std::sqrt(tally.successes())))
    return estimate;
  return {estimate.value, infinity, 0, infinity};
}
Estimate mean_statistic(const Tally& tally) {
  return with_known_spread(Moments(tally).mean(), tally);
}
Estimate theta_rmse(const Tally& tally) {
  return with_known_spread(Moments(tally).root_mean_square(), tally);
}

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments)
      : common(arguments, {"monte_carlo", "exact"}),
        law(read_finite_law(arguments.node("distribution"))),
        model(read_model(arguments.node("model"), *law.law)),
        null(read_hypothesis(arguments.node("hypothesis"), *law.law)),
        degrees(static_cast<double>(model.dimension()) - static_cast<double>(null.dimension())),
        levels(read_grid(arguments.node("level"), Allowed::from_to(1e-12, 1 - 1e-12))),
        sizes(read_sizes(arguments, 1, limit::sample_size / 1000)) {
    if (!model.contains(null) || degrees < 1) {
      arguments.node("hypothesis")
          .fail(
              "the hypothesis must be a proper part of the model; give it fewer statistics, all "
              "within the model's");
    }
    for (const double level : levels)
      critical_values.push_back(2 * gamma_upper_inverse(degrees / 2, level));
  }

  CommonSettings common;
  NamedLaw law;
  ExponentialFamily model;
  ExponentialFamily null;
  double degrees;  // of freedom
  std::vector<double> levels;
  std::vector<double> critical_values;
  std::vector<std::int64_t> sizes;
};

/// Its tasks have a part for the statistic and then one for each level; the simulation's last is
/// for the estimate of θ.
class WilksCell final : public Cell {
 public:
  WilksCell(const Settings& settings, std::int64_t n)
      : settings_(&settings),
        n_(n),
        tested_(fmt::format("distribution={}; model={}; hypothesis={}; n={}", settings.law.identity,
                            settings.model.identity(), settings.null.identity(), n)),
        draws_(n, probabilities(),
               fmt::format("{}; distribution={}; n={}; types", settings.common.seed,
                           settings.law.identity, n)) {}

  std::vector<Task> tasks() const override {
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

  void report(const Outcomes& outcomes, const Recorder& out) const override {
    settings_->common.note_if_costly(operations(), out);
    constexpr std::string_view mean = "the mean of 2n D(estimate || estimate under the hypothesis)";
    const Tally* statistic = outcomes.tally("counts");
    const std::vector<double>* exact = outcomes.values("exact");
    if (statistic) out.put({"mean_statistic", mean}, mean_statistic(*statistic));
    if (exact) out.put({"mean_statistic_exact", mean}, exact->front());
    if (statistic && exact) {
      out.judge({"agree_mean_statistic", "mean_statistic = mean_statistic_exact"},
                Comparison::equal(mean_statistic(*statistic), {exact->front()})
                    .doubted_if(Moments(*statistic).count() < enough_realizations));
    }
    for (std::size_t i = 0; i < settings_->levels.size(); ++i) {
      Routes size{outcomes.tally("counts", 1 + i)};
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
            theta_rmse(*theta));
    out.put({"on_boundary", "the share of samples whose estimate of theta is infinite"},
            proportion(theta->failures(), theta->realizations()));
  }

  std::optional<Replay> replay(std::int64_t realization) const override {
    return draws_.replay(realization, letter_axis(*settings_->law.law));
  }

 private:
  [[nodiscard]] std::span<const double> probabilities() const {
    return settings_->law.law->atoms()->probabilities;
  }
  [[nodiscard]] double fit_cost() const { return settings_->model.cost() + settings_->null.cost(); }

  [[nodiscard]] double operations() const {
    const double count = count_types(n_, probabilities(), log_floor) * fit_cost();
    return count <= 1e13 ? count : infinity;
  }

  [[nodiscard]] double statistic(const Projection& estimate, std::span<const double> counts) const {
    const auto n = static_cast<double>(n_);
    return 2 * n * kl_divergence(estimate.law, settings_->null.fit(counts, n).law);
  }

  [[nodiscard]] Task simulation(std::vector<std::string> parts) const {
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

  /// The statistic's mean, then the size at each level.
  [[nodiscard]] std::vector<double> enumerate() const {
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

  const Settings* settings_;
  std::int64_t n_;
  std::string tested_;
  TypeDraws draws_;
  Lazy<std::vector<double>> enumerated_;
};

class WilksSeries final : public Series {
 public:
  explicit WilksSeries(Arguments& arguments) : settings_(arguments) {}

  std::vector<Axis> axes() const override {
    return {axis_of("n", settings_.sizes), axis_of("level", settings_.levels)};
  }
  std::unique_ptr<Cell> cell(std::int64_t n) const override {
    return std::make_unique<WilksCell>(settings_, n);
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    out.put({"degrees_of_freedom", "of the limiting chi^2, and so its mean"}, settings_.degrees);
    for (std::size_t i = 0; i < settings_.levels.size(); ++i) {
      out.at("level", settings_.levels[i])
          .put({"critical_value", "the point of chi^2 with that chance above it"},
               settings_.critical_values[i]);
    }
    std::vector<Estimate> errors;
    std::vector<Estimate> gaps;
    for (const Outcomes& outcomes : cells) {
      const Tally* theta = outcomes.tally("counts", 1 + settings_.levels.size());
      errors.push_back(theta ? theta_rmse(*theta) : Estimate{});
      const std::vector<double>* exact = outcomes.values("exact");
      const Tally* simulated = outcomes.tally("counts");
      gaps.push_back(distance_from(exact       ? Estimate{exact->front()}
                                   : simulated ? mean_statistic(*simulated)
                                               : Estimate{},
                                   settings_.degrees));
    }
    if (cells.size() < 2) return;
    put_rate(out, {"theta_rmse_rate", "the slope of log theta_rmse in log n, which tends to -1/2"},
             settings_.sizes, errors);
    judge_approach(out, {"consistent", "theta_rmse falls as n grows"}, errors.front(),
                   errors.back(), true);
    judge_approach(out, {"wilks", "mean_statistic nears degrees_of_freedom as n grows"},
                   gaps.front(), gaps.back(), true);
  }

 private:
  Settings settings_;
};

const Registry<Experiment>::Add wilks_experiment(
    {{"wilks",
      "the minimum-divergence estimate and its test statistic, against Wilks's theorem",
      {{"distribution", "", "the true law, which is discrete; or just a list of probabilities"},
       {"n", "", "a grid of sample sizes"},
       {"model", "full",
        "every law on the letters, or the exponential family {statistics: [...]} through the true "
        "law"},
       {"hypothesis", "simple",
        "the true law itself, {independence: [rows, columns]}, or a smaller family {statistics: "
        "[...]}"},
       {"level", "0.05", "a grid of nominal levels"}}},
     {"n", "level"},
     {{{"degrees_of_freedom", "theta_rmse_rate"}, ""},
      {{"mean_statistic", "mean_statistic_exact", "theta_rmse", "on_boundary"}, ""},
      {{"size", "size_exact"}, ""}},
     {"distribution: [0.2, 0.3, 0.5]", "n: [10, 30, 100]", "hypothesis: simple",
      "level: [0.01, 0.05, 0.1]", "realizations: 1e5"},
     [](Arguments& arguments) { return std::make_unique<WilksSeries>(arguments); }});

}  // namespace
}  // namespace entrosim::wilks
