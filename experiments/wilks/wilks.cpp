#include "core/limits.hpp"
#include "scoring/errors.hpp"
#include "scoring/probability.hpp"
#include "statistics/special.hpp"
#include "wilks/cell.hpp"

namespace entrosim::wilks {
namespace {

class WilksSeries final : public SeriesOf<Settings, WilksCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    return {axis_of("n", settings().sizes), axis_of("level", settings().levels)};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    out.put({"degrees_of_freedom", "of the limiting chi^2, and so its mean"}, settings().degrees);
    for (std::size_t i = 0; i < settings().levels.size(); ++i) {
      out.at("level", settings().levels[i])
          .put({"critical_value", "the point of chi^2 with that chance above it"},
               settings().critical_values[i]);
    }
    std::vector<Estimate> errors;
    std::vector<Estimate> gaps;
    for (const Outcomes& outcomes : cells) {
      const std::int64_t n = settings().sizes[errors.size()];
      const Tally* theta = outcomes.tally("counts", 1 + settings().levels.size());
      errors.push_back(theta ? Moments(*theta).root_mean_square() : Estimate{});
      const std::vector<double>* exact = outcomes.values("exact");
      const Tally* simulated = outcomes.tally("counts");
      gaps.push_back(distance_from(exact       ? Estimate{exact->front()}
                                   : simulated ? mean_statistic(*simulated, settings(), n)
                                               : Estimate{},
                                   settings().degrees));
    }
    if (cells.size() < 2) return;
    put_rate(out, {"theta_rmse_rate", "the slope of log theta_rmse in log n, which tends to -1/2"},
             settings().sizes, errors);
    judge_approach(out, {"consistent", "theta_rmse falls as n grows"}, errors.front(),
                   errors.back(), true);
    judge_approach(out, {"wilks", "mean_statistic nears degrees_of_freedom as n grows"},
                   gaps.front(), gaps.back(), true);
  }
};

const Registry<Experiment>::Add wilks_experiment(
    {{"wilks",
      "the minimum-divergence estimate and its test statistic, against Wilks's theorem",
      {{"distribution", "", "the true law, which is discrete"},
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

Settings::Settings(Arguments& arguments)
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

}  // namespace entrosim::wilks
