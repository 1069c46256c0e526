#include <cmath>
#include <numbers>

#include "statistics/rate.hpp"
#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

CaseResults run_accuracy(const std::string& settings) {
  return run_config("{experiment: accuracy, " + settings + "}").cases[0];
}

// For uniform points a spacing of m is Beta(m, n + 1 − m), so van Es's bias is exactly 0. On a fair
// coin with n = 2 the plug-in's error is 0 or −ln 2, and Miller–Madow's 1/4 or −ln 2.
TEST(Accuracy, MatchesCasesThatCanBeWorkedByHand) {
  EXPECT_TRUE(agrees(
      entry(run_accuracy("distribution: uniform, n: 30, estimators: van_es, realizations: 1e5"),
            "bias", {"van_es", 30}),
      0));

  constexpr double ln2 = std::numbers::ln2;
  const std::string coin =
      "distribution: {type: categorical, values: [0, 1]}, n: 2, estimators: [plugin, "
      "miller_madow], "
      "baseline: plugin, epsilon: [0.3, 0.8], realizations: 1e5";
  const CaseResults nats = run_accuracy(coin);
  EXPECT_EQ(entry(nats, "truth", {"plugin", 2}).value, ln2);
  EXPECT_TRUE(agrees(entry(nats, "bias", {"plugin", 2}), -ln2 / 2));
  EXPECT_TRUE(agrees(entry(nats, "variance", {"plugin", 2}), ln2 * ln2 / 4));
  EXPECT_TRUE(agrees(entry(nats, "rmse", {"plugin", 2}), ln2 / std::sqrt(2)));
  EXPECT_TRUE(agrees(entry(nats, "mse_difference", {"miller_madow", 2}), 1.0 / 32));
  EXPECT_TRUE(close(entry(nats, "mse_difference", {"miller_madow", 2}).se,
                    1.0 / 32 / std::sqrt(1e5), 1e-3));
  EXPECT_THAT(nats.notes, testing::Contains(HasSubstr("bias_difference is plugin")));
  EXPECT_TRUE(agrees(entry(nats, "p_error", {"miller_madow", 2, 0.3}), 0.5));
  EXPECT_EQ(entry(nats, "p_error", {"miller_madow", 2, 0.8}).value, 0);
  const CaseResults bits = run_accuracy(coin + ", units: bits");
  EXPECT_EQ(entry(bits, "p_error", {"miller_madow", 2, 0.3}).value, 1);
  EXPECT_TRUE(agrees(entry(bits, "p_error", {"miller_madow", 2, 0.8}), 0.5));
}

// 2n times the plug-in's error on a uniform law tends to −χ² with D − 1 degrees of freedom.
TEST(Accuracy, ADiscreteLawNeedsNoPoints) {
  const std::string die = "distribution: [1, 1, 1, 1, 1, 1], n: 1e12, realizations: 2e4, ";
  const CaseResults results = run_accuracy(die + "estimators: plugin");
  EXPECT_TRUE(agrees(entry(results, "bias", {"plugin", 1e12}), -2.5e-12));
  EXPECT_TRUE(agrees(entry(results, "variance", {"plugin", 1e12}), 2.5e-24));
  const CaseResults halves = run_accuracy(die + "estimators: {type: plugin, partition: {bins: 2}}");
  EXPECT_TRUE(close(entry(halves, "bias", {"plugin", 1e12}).value, -std::log(3), 1e-11));
  EXPECT_THAT(refusal([] {
                run_accuracy("distribution: normal, n: 2e9, estimators: knn, realizations: 1");
              }),
              HasSubstr("limited to 1,000,000,000 points"));
}

// With a bin for each symbol, the partition's estimate comes from the points and equals the other.
TEST(Accuracy, ThePointsOfADiscreteLawAreThoseOfItsCounts) {
  const std::string zipf = "distribution: {type: zipf, size: 80}, n: 40, realizations: 1500, ";
  const CaseResults both =
      run_accuracy(zipf +
                   "baseline: plugin, estimators: [plugin, {type: plugin, name: binned, partition: "
                   "{bins: 80, range: [0.5, 80.5]}}]");
  EXPECT_NEAR(entry(both, "mse_difference", {"binned", 40}).value, 0, 1e-13);
  EXPECT_NEAR(entry(both, "bias_difference", {"binned", 40}).value, 0, 1e-13);
  EXPECT_EQ(entry(both, "bias", {"plugin", 40}).value,
            entry(run_accuracy(zipf + "estimators: plugin"), "bias", {"plugin", 40}).value);
}

TEST(Accuracy, EachEstimatorIsScoredAgainstItsOwnTarget) {
  const CaseResults results = run_accuracy(
      "distribution: {type: normal, dimension: 2}, n: 4000, realizations: 30, units: bits, "
      "estimators: "
      "[knn, kde, {type: knn_renyi, order: 1.5}, {type: mst, gamma: 0.5}, {type: knn_graph, gamma: "
      "0.5}, {type: tsallis_kernel, v: 1}]");
  const double pi = std::numbers::pi;
  EXPECT_NEAR(entry(results, "truth", {"knn_renyi", 4000}).value,
              std::log2(2 * pi) + std::log2(1.5) / 0.5, 1e-12);
  EXPECT_NEAR(entry(results, "truth", {"mst", 4000}).value,
              std::log2(2 * pi) - std::log2(0.75) / 0.25, 1e-12);
  EXPECT_NEAR(entry(results, "truth", {"tsallis_kernel", 4000}).value, 1 - 1 / (8 * pi), 1e-14);
  for (const double bias : results.quantity("bias")->value) EXPECT_LT(std::abs(bias), 0.1);
}

TEST(Accuracy, UserBoundsGetVerdicts) {
  const CaseResults results = run_accuracy(
      R"(distribution: normal, n: 100, estimators: [knn, vasicek], epsilon: 0.1, realizations: 2000, bounds: [
      {quantity: variance, at_most: "log(n)^2/n"}, {quantity: variance, at_most: 0.1/n, estimator: knn},
      {quantity: abs_bias, at_least: 0.05}, {quantity: p_error, at_most: 2/(n*epsilon^2)}])");
  EXPECT_EQ(verdict(results, "variance_at_most", {"knn", 100}), Verdict::holds);
  EXPECT_EQ(verdict(results, "variance_at_most_2", {"knn", 100}), Verdict::violated);
  EXPECT_EQ(verdict(results, "variance_at_most_2", {"vasicek", 100}), Verdict::none);
  EXPECT_EQ(verdict(results, "abs_bias_at_least", {"vasicek", 100}), Verdict::holds);
  EXPECT_EQ(verdict(results, "p_error_at_most", {"knn", 100, 0.1}), Verdict::vacuous);
}

TEST(Accuracy, SenselessPairingsAreRefused) {
  const auto message = [](const std::string& settings) {
    return refusal([&] { run_accuracy("n: 50, realizations: 9, " + settings); });
  };
  EXPECT_THAT(message("distribution: {type: zipf, size: 3}, estimators: knn"),
              HasSubstr("discrete"));
  EXPECT_THAT(message("distribution: normal, estimators: plugin"),
              HasSubstr("counts points in bins"));
  EXPECT_THAT(message("distribution: {type: normal, dimension: 2}, estimators: vasicek"),
              HasSubstr("one dimension"));
  EXPECT_THAT(message("distribution: normal, estimators: plugin, partition: {edges: [-1, 1]}"),
              HasSubstr("leaves out"));
  EXPECT_THAT(message("distribution: normal, estimators: mst"), HasSubstr("below 1"));
  EXPECT_THAT(
      message("distribution: {type: student_t, df: 1}, estimators: {type: knn_renyi, order: 0.4}"),
      HasSubstr("infinite"));
  EXPECT_THAT(message("distribution: normal, estimators: knn, baseline: kde"),
              HasSubstr("'baseline' cannot be"));
}

TEST(Rates, HaveHonestErrorsAndNoticeABend) {
  const std::vector<std::int64_t> sizes{10, 100, 1000};
  const auto fit = [&](double middle) {
    const auto within = [](double value, double se) {
      return Estimate{value, se, value, value}.widened(z_95 * se);
    };
    return *fit_power(sizes,
                      std::vector{within(1, 0.01), within(middle, 0.001), within(0.01, 0.0001)});
  };
  EXPECT_NEAR(fit(0.1).exponent.value, -1, 1e-14);
  EXPECT_NEAR(fit(0.1).exponent.se, 0.01 / std::sqrt(2) / std::log(10), 1e-14);
  EXPECT_GT(fit(0.1).straightness, 0.99);
  EXPECT_LT(fit(0.11).straightness, 1e-9);
}

}  // namespace
}  // namespace entrosim::test
