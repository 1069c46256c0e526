#include <fmt/format.h>

#include <algorithm>

#include "accuracy/cell.hpp"
#include "core/limits.hpp"

namespace entrosim::accuracy {
namespace {

class AccuracySeries final : public SeriesOf<Settings, AccuracyCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    return {axis_of("estimator", settings().labels), axis_of("n", settings().sizes),
            axis_of("epsilon", settings().epsilons)};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    std::vector<std::vector<Estimate>> rmse(settings().labels.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const AccuracyCell cell(settings(), settings().sizes[i]);
      for (std::size_t e = 0; e < rmse.size(); ++e) {
        const std::optional<ErrorSummary> errors = cell.errors(cells[i], e);
        rmse[e].push_back(errors ? errors->rmse : Estimate{});
      }
    }
    for (std::size_t e = 0; e < rmse.size(); ++e)
      put_rate(out.at("estimator", settings().labels[e]), rmse_rate, settings().sizes, rmse[e]);
  }
};

const Registry<Experiment>::Add accuracy_experiment(
    {{"accuracy",
      "any estimators on the same samples, scored against the truth",
      {{"distribution", "", "the law to sample"},
       {"n", "", "a grid of sample sizes"},
       {"estimators", "", "a list of estimators"},
       {"partition", "", "the bins for estimators of counts that have none of their own"},
       {"baseline", "", "the label of an estimator to take paired differences from"},
       {"epsilon", "", "a grid of errors, for the chance of exceeding each"},
       {"bounds", "",
        "your own claims: a list of {quantity, at_most or at_least, and perhaps estimator}"}}},
     {"n", "epsilon"},
     {{{"truth", "bias", "variance", "rmse", "mse_difference", "failures"}, ""},
      {{"rmse_rate"}, ""},
      {{"p_error"}, "n"}},
     {"distribution: normal", "n: {from: 100, to: 1600, factor: 2}",
      "estimators: [vasicek, knn, {type: plugin, partition: {bins: scott}}]", "baseline: knn",
      "epsilon: [0.05, 0.1]", "bounds: [{quantity: variance, at_most: \"log(n)^2/n\"}]",
      "realizations: 1e4"},
     [](Arguments& arguments) { return std::make_unique<AccuracySeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo"}),
      law(read_distribution(arguments.node("distribution"))),
      law_where(arguments.node("distribution").where),
      rounding(Rounding::of(*law.law)),
      estimators(arguments.node("estimators")),
      labels(estimator_labels(estimators)),
      sizes(read_sizes(arguments, 1, limit::points)) {
  if (arguments.has("partition")) partition = arguments.node("partition");
  if (arguments.has("epsilon")) epsilons = read_grid(arguments.node("epsilon"), positive);
  if (arguments.has("baseline")) {
    baseline =
        std::ranges::find(labels, read_choice(arguments.node("baseline"), labels)) - labels.begin();
  }
  if (arguments.has("bounds"))
    bounds = read_user_bounds(arguments.node("bounds"), labels, !epsilons.empty());
}

Truth Settings::truth_of(const SampleEstimator& estimator) const {
  const Estimator& own = estimator.estimator();
  const std::string target =
      own.has_units() ? fmt::format("{} {}", own.target(), own.order()) : estimator.identity();
  const std::scoped_lock lock(finding_);
  const auto known = truths_.find(target);
  if (known != truths_.end()) return known->second;
  return truths_[target] = Truth::of(
             [&] { return own.truth(*law.law); },
             fmt::format("this law's {} is infinite, so there is nothing to estimate; choose an "
                         "order nearer to 1",
                         own.target()));
}

}  // namespace entrosim::accuracy
