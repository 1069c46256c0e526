// Whole studies, repeated under many seeds.
#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// The study has one cell and one estimator, so each array has an entry for each seed.
CaseResults under_seeds(const std::string& settings, int seeds) {
  return run_config(
             fmt::format("{{{}, sweep: {{seed: {{from: 1, to: {}, step: 1}}}}}}", settings, seeds))
      .cases[0];
}

struct Coverage {
  std::int64_t seeds = 0;
  std::int64_t stated = 0;  // limits that were not withheld
  std::int64_t missed = 0;
  double calibration = 0;  // the mean of (error/standard error)², which should be 1

  Coverage(const CaseResults& results, const std::string& name, double truth) {
    const QuantityArray* quantity = results.quantity(name);
    if (!quantity) throw std::logic_error("no quantity " + name);
    for (std::size_t i = 0; i < quantity->value.size(); ++i) {
      const Estimate own = quantity->at(i);
      ++seeds;
      stated += own.high < infinity ? 1 : 0;
      missed += own.low <= truth && truth <= own.high ? 0 : 1;
      calibration +=
          square((own.value - truth) / own.se) / static_cast<double>(quantity->value.size());
    }
  }

  testing::AssertionResult holds(double least_missed = 0) const {
    return testing::AssertionResult(plausible_share(missed, seeds, least_missed, 0.05))
           << missed << " of " << seeds << " missed, and " << stated << " were stated";
  }
};

struct PluginMoments {
  double bias = 0;
  double mse = 0;

  /// On two symbols, by the binomial sum.
  PluginMoments(double p, int n) {
    const auto entropy = [](double q) { return -x_log_x(q) - x_log_x(1 - q); };
    for (int k = 0; k <= n; ++k) {
      const double chance =
          std::exp(std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1) +
                   k * std::log(p) + (n - k) * std::log1p(-p));
      bias += chance * (entropy(1.0 * k / n) - entropy(p));
      mse += chance * square(entropy(1.0 * k / n) - entropy(p));
    }
  }
  double variance() const { return mse - square(bias); }
};

const std::array<std::string, 2> on_symbols{"experiment: accuracy, estimators: plugin",
                                            "experiment: histogram, methods: monte_carlo"};

// Of 3,000 seeds the test accepts 1.6 to 7.1% missed, and standard errors that are off by 8%.
TEST(Coverage, LimitsAreNeitherTooNarrowNorTooWide) {
  const PluginMoments exact(0.2, 40);
  for (const std::string& experiment : on_symbols) {
    const CaseResults results =
        under_seeds(experiment + ", distribution: [0.2, 0.8], n: 40, realizations: 500", 3000);
    for (const auto& [name, truth] : {std::pair{"bias", exact.bias},
                                      {"variance", exact.variance()},
                                      {"rmse", std::sqrt(exact.mse)}}) {
      const Coverage coverage(results, name, truth);
      EXPECT_TRUE(coverage.holds(0.03)) << name;
      EXPECT_GT(coverage.stated, 2990) << name;
      EXPECT_NEAR(coverage.calibration, 1, 0.16) << name;
    }
  }
}

TEST(Coverage, HoldsWithARareSymbol) {
  for (const std::string& experiment : on_symbols) {
    for (const double p : {1e-6, 1e-5, 1e-4, 2e-3}) {
      const PluginMoments exact(p, 100);
      const CaseResults results =
          under_seeds(fmt::format("{}, distribution: [{}, {}], n: 100, realizations: 1000",
                                  experiment, p, 1 - p),
                      400);
      for (const auto& [name, truth] : {std::pair{"bias", exact.bias},
                                        {"variance", exact.variance()},
                                        {"rmse", std::sqrt(exact.mse)}}) {
        const Coverage coverage(results, name, truth);
        EXPECT_TRUE(coverage.holds()) << name << " " << p;
        EXPECT_EQ(coverage.stated, 400) << name << " " << p;
        EXPECT_GT(std::ranges::min(results.quantity(name)->se), 0);
      }
    }
  }
}

// The variance is 3.135e-6 and the bias −6.913e-5. In 37% of the seeds the rare symbol never shows.
TEST(Coverage, NoVerdictRestsOnAnErrorOfZero) {
  const Results results{
      "",
      "",
      {under_seeds(
          "experiment: accuracy, estimators: plugin, distribution: [0.99999, 0.00001], n: 100, "
          "realizations: 1000, bounds: [{quantity: variance, at_least: 1e-6}, {quantity: abs_bias, "
          "at_most: 1e-4}, {quantity: variance, at_most: 1e-12}]",
          100)},
      {}};
  EXPECT_GT(count_verdicts(results, Verdict::inconclusive), 250);
  for (const Claim& claim : results.cases[0].claims) {
    EXPECT_EQ(
        std::ranges::count(claim.verdict,
                           claim.name == "variance_at_most" ? Verdict::holds : Verdict::violated),
        0)
        << claim.name;
  }
  // No step is known for bins on a density, so there the limits are withheld.
  const CaseResults binned = under_seeds(
      "experiment: accuracy, distribution: {type: exponential, truncate: [0, 40]}, n: 10, "
      "estimators: plugin, partition: {edges: [0, 30, 40]}, realizations: 100",
      2);
  EXPECT_EQ(binned.quantity("bias")->high[0], infinity);
  EXPECT_THAT(binned.notes, testing::Contains(HasSubstr("the same value")));
}

// An outlier adds the square of its distance to the estimate, so the errors have no third moment.
// Their mean and mean square, from 10⁷ realizations, are 0.2735(3) and about 1.15.
TEST(Coverage, LimitsOfHeavyTailedErrorsAreWithheld) {
  const CaseResults results = under_seeds(
      "experiment: accuracy, distribution: {type: student_t, df: 5}, n: 50, realizations: 200, "
      "estimators: {type: kde, bandwidth: 0.4}, bounds: {quantity: mse, at_most: 1}",
      400);
  EXPECT_TRUE(Coverage(results, "mse", 1.15).holds());
  EXPECT_TRUE(Coverage(results, "bias", 0.2735).holds());
  EXPECT_THAT(results.notes, testing::Contains(HasSubstr("a few realizations carry")));
  for (std::size_t seed = 0; seed < 400; ++seed) {
    if (results.quantity("mse")->high[seed] == infinity)
      EXPECT_EQ(results.claims[0].verdict[seed], Verdict::inconclusive);
  }
}

// One sample in 500 has a far point.
TEST(Coverage, LimitsWaitForARareComponentToShow) {
  const std::string law =
      "n: 20, distribution: {type: mixture, weights: [1, 1e-4], components: [normal, {type: "
      "normal, sd: 1000}]}";
  for (const auto& [experiment, name] :
       {std::pair{"experiment: accuracy, estimators: kde", "variance"},
        {"experiment: tsallis, methods: monte_carlo, v: 1e4", "s2"}}) {
    const CaseResults results =
        under_seeds(fmt::format("{}, {}, realizations: 200", experiment, law), 20);
    EXPECT_EQ(Coverage(results, name, 0).stated, 0);
    EXPECT_THAT(results.notes, testing::Contains(HasSubstr("hardly ever drawn")));
  }
  const CaseResults longer =
      under_seeds("experiment: accuracy, estimators: kde, realizations: 5e4, " + law, 2);
  EXPECT_EQ(Coverage(longer, "bias", 0).stated, 2);
}

TEST(Coverage, HoldsInTheOtherExperiments) {
  struct Study {
    std::string settings;
    std::vector<std::pair<std::string, std::string>> simulated_and_exact;
  };
  for (const auto& [settings, pairs] : std::vector<Study>{
           {"distribution: [1, 2, 3], n: 30, eta: 0.1, methods: [monte_carlo, exact, importance]",
            {{"restricted_bias", "restricted_bias_exact"},
             {"restricted_variance", "restricted_variance_exact"},
             {"chi4", "chi4_exact"},
             {"p_omega_c_importance", "p_omega_c_exact"}}},
           {"experiment: wilks, distribution: [0.999, 0.0009, 0.0001], n: 10",
            {{"mean_statistic", "mean_statistic_exact"}}},
           {"experiment: stein, p0: [1, 1], p1: [1, 9], n: 3000, methods: [exact, importance]",
            {{"log10_beta_importance", "log10_beta_exact"}}},
           {"experiment: sanov, distribution: [1, 1, 1], event: {mean: {at_least: 2.6}}, n: 200, "
            "methods: [exact, importance]",
            {{"probability_importance", "probability_exact"}}},
           {"experiment: tsallis, distribution: normal, n: 3, v: 1e-4",
            {{"s2", "s2_exact"}, {"s2_variance", "s2_variance_exact"}}},
           {"experiment: tsallis, distribution: normal, n: 10, v: 1",
            {{"s2", "s2_exact"}, {"s2_variance", "s2_variance_exact"}}},
           {"experiment: entropic_graphs, distribution: {type: uniform, dimension: 2}, n: 20, "
            "torus: true, graph: knn_graph",
            {{"normalized_length", "normalized_length_exact"}}}}) {
    const CaseResults results = under_seeds(settings + ", realizations: 200", 500);
    for (const auto& [simulated, exact] : pairs) {
      ASSERT_TRUE(results.quantity(exact)) << exact;
      EXPECT_TRUE(Coverage(results, simulated, results.quantity(exact)->value[0]).holds())
          << simulated << " in " << settings;
    }
  }
}

std::int64_t studies_with_a_violation(const std::string& settings, int seeds) {
  std::int64_t count = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    count += count_verdicts(run_config(fmt::format("{{{}, seed: {}}}", settings, seed), 1),
                            Verdict::violated) > 0
                 ? 1
                 : 0;
  }
  return count;
}

// It accepts up to 2.9% of 1,000 studies, where a level of 1% for each claim would give about 8%.
TEST(FalseAlarms, AreAtMostOnePercentOfStudies) {
  const std::string equalities =
      "distribution: [1, 2, 3], n: 30, eta: [0.4, 0.8], realizations: 4000, "
      "cases: {a: {n: 30}, b: {n: 31}, c: {n: 32}, d: {n: 33}}";
  EXPECT_TRUE(plausible_share(studies_with_a_violation(equalities, 1000), 1000, 0, 0.01));
  const double mse = PluginMoments(0.2, 40).mse;
  for (const int realizations : {30, 50, 200}) {
    const std::string bounds = fmt::format(
        "experiment: accuracy, estimators: plugin, distribution: [0.2, 0.8], n: 40, realizations: "
        "{1}, "
        "bounds: [{{quantity: mse, at_most: {0}, at_least: {0}}}]",
        mse, realizations);
    EXPECT_TRUE(plausible_share(studies_with_a_violation(bounds, 2000), 2000, 0, 0.01))
        << realizations;
  }
}

TEST(FalseAlarms, LeaveThePowerToCatchABoundThatIsTooLow) {
  const std::string too_low = fmt::format(
      "experiment: accuracy, estimators: plugin, distribution: [0.2, 0.8], n: 40, realizations: "
      "2000, "
      "bounds: [{{quantity: mse, at_most: {}}}]",
      PluginMoments(0.2, 40).mse / 1.2);
  EXPECT_TRUE(plausible_share(studies_with_a_violation(too_low, 200), 200, 0.98, 1));
}

TEST(FalseAlarms, AnEqualityThatCouldNotBeRejectedIsInconclusive) {
  const Results results = run_config(
      "{distribution: [1, 2, 3], n: [5, 50], eta: [0.1, 0.9], methods: [monte_carlo, exact, "
      "importance], realizations: 2}");
  int checks = 0;
  for (const Claim& claim : results.cases[0].claims) {
    if (!claim.is_self_check() || claim.name == "agree_p_omega_c_importance") continue;
    ++checks;
    EXPECT_THAT(claim.verdict, testing::Each(Verdict::inconclusive)) << claim.name;
  }
  EXPECT_EQ(checks, 6);
  EXPECT_EQ(verdict(results.cases[0], "agree_p_omega_c_importance", {50, 0.1}),
            Verdict::inconclusive);
}

}  // namespace
}  // namespace entrosim::test
