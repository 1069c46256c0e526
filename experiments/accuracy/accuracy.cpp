#include <fmt/format.h>

#include "accuracy/cell.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "estimators/permutation_test.hpp"
#include "scoring/error_rates.hpp"

namespace entrosim::accuracy {
namespace {

std::span<const Boundable> boundable() {
  using enum Boundable::Range;
  static const std::vector<Boundable> all{
      {{"estimator", "n"}, any, {"bias", "relative_bias"}},
      {{"estimator", "n"}, not_negative, {"variance", "sd", "mse", "rmse", "mae", "posterior_sd"}},
      {{"estimator", "n"}, any, {"bias_difference", "mse_difference"}, "baseline"},
      {{"estimator", "n"}, probability, {"coverage"}, "coverage"},
      {{"estimator", "n"}, not_negative, {"interval_width"}, "coverage"},
      {{"estimator", "n", "epsilon"}, probability, {"p_error"}, "epsilon"},
      {{"estimator", "n", "probability"}, any, {"quantile"}, "quantiles"},
      {{"estimator", "n", "level"}, probability, {"rejection_rate"}, "permutations"},
      {{"estimator"}, any, {"bias_rate", "variance_rate", "rmse_rate"}},
      {{"estimator"}, not_negative, {"n_needed"}, "n_for"}};
  return all;
}

}  // namespace

Accuracy::Accuracy(Arguments& arguments)
    : CommonSettings(arguments, Methods::monte_carlo, 1, limit::sample_size),
      law(arguments.node("distribution")),
      question(arguments, law),
      estimators(arguments, *this, question.answered_by()) {
  arguments.remember("distribution", law.identity);
  law.require_fits(sizes, arguments.node("n"));
  if (arguments.has("epsilon")) epsilons = read_grid(arguments.node("epsilon"), positive);
  if (arguments.has("quantiles"))
    probabilities = read_grid(arguments.node("quantiles"), Allowed::between(0, 1));
  if (arguments.has("keep"))
    keeps_estimates = arguments.choice("keep", {"estimates", "nothing"}) == "estimates";
  if (keeps_estimates && realizations > limit::kept_realizations) {
    arguments.node("keep").fail(
        fmt::format("a cell keeps the estimates of at most {}; lower 'realizations', or ask for "
                    "'quantiles' instead",
                    counted(limit::kept_realizations, "realization")));
  }
  if (arguments.has("coverage")) wants_coverage = arguments.flag("coverage");
  if (arguments.has("permutations")) {
    const Node& node = arguments.node("permutations");
    permutations = read_integer(node, 1, PermutationTest::most_shuffles);
    node.locate([&] { PermutationTest::require_testable(question.at(sizes.front())); });
    levels = read_grid(arguments.node("level"), Allowed::between(0, 1));
    if (PermutationTest::p_value(0, permutations) > levels.front())
      node.fail(fmt::format("so few can never reject at the level {}; give at least {}",
                            number_text(levels.front()), std::ceil(1 / levels.front() - 1 - 1e-9)));
  } else if (arguments.has("level")) {
    arguments.node("level").fail("this is the level of a permutation test; add 'permutations'");
  }
  if (arguments.has("n_for"))
    goal.emplace(arguments.node("n_for"), law.discrete ? 1 : law->dimension());
  if (goal && as_real(realizations) < fewest_for_second_moments)
    arguments.node("realizations")
        .fail(fmt::format("n_for needs at least {} realizations; raise them",
                          fewest_for_second_moments));
  if (arguments.has("baseline"))
    baseline = read_choice(arguments.node("baseline"), estimators.labels());
  bounds = {arguments, *this, boundable(), law->dimension()};
}

std::vector<Axis> Accuracy::axes() const {
  return {estimators.axis(), axis_of("n", sizes), axis_of("epsilon", epsilons),
          axis_of("probability", probabilities), axis_of("level", levels)};
}

void Accuracy::conclude(std::span<const CellErrors> cells, const Recorder& out) const {
  if (goal) out.put({"goal_" + goal->quantity, "the goal of n_for"}, goal->value);
  const auto has_pairs = [&](const CellErrors& cell) {
    return cell.size() > 1 && cell.contains(baseline) && cell.at(baseline).abs_bias.known();
  };
  if (std::ranges::any_of(cells, has_pairs))
    out.note("the baseline of mse_difference and bias_difference is " + baseline);
  if (cells.size() < 2) return;
  const BoundJudge judge(bounds, out);
  for (const std::string& label : estimators.labels()) {
    const auto trend = [&](const CellErrors& cell) {
      return cell.contains(label) ? cell.at(label).trend : ErrorTrend{};
    };
    put_error_rates(judge.out().at("estimator", label), sizes, mapped(cells, trend));
  }
  judge.judge_series();
}

void Accuracy::search(std::span<const CellErrors> grid, const AskFor<CellErrors>& ask,
                      const Recorder& out) const {
  const BoundJudge judge(bounds, out);
  for (const std::string& label : estimators.labels())
    goal->search(label, sizes, grid, ask, judge.out().at("estimator", label));
  judge.judge_series();
}

namespace {

const Registry<Experiment>::Add accuracy_experiment(
    {{"accuracy",
      "any estimators on the same samples, scored against the truth",
      {{"distribution", "", "the law to sample"},
       {"n", "", "a grid of sample sizes"},
       StudyQuestion::parameter(),
       {"estimators", "", "a list of estimators", InKey::never},
       {"partition", "", "the bins for estimators of counts that have none of their own",
        InKey::never},
       {"baseline", "", "the label of an estimator to take paired differences from", InKey::never},
       {"epsilon", "", "a grid of errors, for the chance of exceeding each", InKey::never},
       {"quantiles", "", "a grid of probabilities, for the estimate's quantile at each",
        InKey::never},
       {"keep", "nothing", "estimates, to store the estimate of each realization", InKey::never},
       {"coverage", "false", "true, for how often the limits of 'entrosim estimate' hold the truth",
        InKey::never},
       {"permutations", "", "the shuffles of a test that the mutual information or divergence is 0",
        InKey::never},
       {"level", "0.05", "a grid of levels, for how often that test rejects at each", InKey::never},
       {"n_for", "",
        "{rmse: GOAL}, or mae, sd or abs_bias, and perhaps up_to: the n that each estimator needs",
        InKey::never},
       UserBounds::parameter()}},
     {"n", "epsilon", "quantiles", "level"},
     {{{"truth", "bias", "variance", "rmse", "posterior_sd", "mse_difference", "failures"}},
      {{"rmse_rate", "bias_rate", "variance_rate"}},
      {{"n_needed"}},
      {{"coverage", "interval_width", "no_limits"}},
      {{"rejection_rate"}, "level"},
      {{"quantile"}, "probability"},
      {{"p_error"}, "n"}},
     {"distribution: normal", "n: {from: 100, to: 1600, factor: 2}",
      "estimators: [vasicek, knn, {type: plugin, partition: {bins: scott}}]", "baseline: knn",
      "epsilon: [0.05, 0.1]", "bounds: [{quantity: variance, at_most: \"log(n)^2/n\"}]",
      "realizations: 1e4"},
     series_of<Accuracy, AccuracyCell>});

}  // namespace

}  // namespace entrosim::accuracy
