#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "stein/neyman_pearson.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

CaseResults run_stein(const std::string& settings) {
  return run_config(
             "{experiment: stein, methods: [monte_carlo, exact, importance], realizations: 1e5, " +
             settings + "}")
      .cases[0];
}

TEST(Stein, MatchesTheReference) {
  const Node all = reference("types");
  for (const Node& row : table(all, "neyman_pearson")) {
    const CaseResults results =
        run_stein(fmt::format("p0: [1 - {0}, {0}], p1: [1 - {1}, {1}], n: {2}", text(row, "p0"),
                              text(row, "p1"), text(row, "n")));
    const Label n = number(row, "n");
    const double log10_beta = number(row, "log_beta") / std::numbers::ln10;
    EXPECT_TRUE(close(entry(results, "log10_beta_exact", {n}).value, log10_beta, 1e-9));
    EXPECT_TRUE(close(entry(results, "reject_on_boundary", {n}).value,
                      number(row, "reject_on_boundary"), 1e-9));
    EXPECT_TRUE(close(entry(results, "rate_second_order", {n}).value,
                      number(row, "rate_second_order"), 1e-9));
    EXPECT_TRUE(close(entry(results, "rate_limit").value, number(row, "D_p0_p1"), 1e-9));
    EXPECT_TRUE(agrees(entry(results, "log10_beta_importance", {n}), log10_beta));
    EXPECT_TRUE(agrees(entry(results, "beta", {n}), std::pow(10, log10_beta)));
    EXPECT_TRUE(agrees(entry(results, "size", {n}), 0.05));
  }
}

TEST(Stein, HoldsItsLevelOnAnyAlphabet) {
  for (const std::string laws : {"p0: [0.2, 0.3, 0.5], p1: [0.45, 0.35, 0.2], n: 10000",
                                 "p0: [1, 1, 1, 1], p1: [1, 2, 4, 8], n: 3000",
                                 "p0: [0.5, 0.5, 0], p1: [0.3, 0.4, 0.3], n: 20",
                                 "p0: [0.6, 0.39, 0.01], p1: [0.3, 0.7, 0], n: 20",
                                 "p0: [1, 1, 1, 1, 1, 1], p1: [6, 5, 4, 2, 2, 1], n: 2000"}) {
    const CaseResults results = run_stein(laws);
    EXPECT_TRUE(agrees(results.quantity("size")->at(0), 0.05)) << laws;
    ASSERT_TRUE(results.quantity("log10_beta_exact")) << laws;
    EXPECT_TRUE(agrees(results.quantity("log10_beta_importance")->at(0),
                       results.quantity("log10_beta_exact")->value[0]))
        << laws;
  }
  EXPECT_NEAR(entry(run_stein("p0: [0.3, 0.7], p1: [0.3, 0.7], n: 50"), "beta_exact", {50}).value,
              0.95, 1e-12);
  EXPECT_EQ(entry(run_stein("p0: [0.5, 0.5], p1: [1, 0], n: 50"), "beta_exact", {50}).value, 0);
}

// Weights that are powers of 3 put the log ratios on a lattice, where the test is found by
// convolution. Off it by 10⁻¹¹, β is the same to six digits, and the types are too many to list.
TEST(Stein, NearALatticeHasTheLatticesBeta) {
  for (const std::string settings : {"n: 100", "n: 500", "n: 20000", "n: 200, level: 1e-12",
                                     "n: 200, level: 0.5", "n: 200, level: 0.999"}) {
    const auto log10_beta = [&](const std::string& last) {
      const CaseResults results =
          run_config(fmt::format("{{experiment: stein, methods: exact, p0: [1, 1, 1, 1, 1, 1], "
                                 "p1: [1, 3, 9, 27, 81, {}], {}}}",
                                 last, settings))
              .cases[0];
      EXPECT_EQ(results.notes.empty(), last == "243");
      return results.quantity("log10_beta_exact")->value[0];
    };
    EXPECT_NEAR(log10_beta("243.000000002"), log10_beta("243"), 1e-6) << settings;
  }
  const CaseResults typed = run_stein(
      "p0: [1, 1, 1, 1, 1, 1], n: [100, 500], "
      "p1: [0.00274725, 0.00824176, 0.02472527, 0.07417582, 0.22252747, 0.66758242]");
  for (const auto& [n, log10_beta] : {std::pair{100, -47.79754}, {500, -267.65616}}) {
    EXPECT_NEAR(entry(typed, "log10_beta_exact", {n}).value, log10_beta, 1e-4);
    EXPECT_TRUE(agrees(entry(typed, "log10_beta_importance", {n}), log10_beta));
    EXPECT_TRUE(agrees(entry(typed, "size", {n}), 0.05));
  }
}

// Where the types can be listed, that is the independent value. Some letters are ruled out.
TEST(Stein, TheSmoothedTestIsAsGoodAsTheExactOne) {
  for (std::int64_t round = 0; round < 14; ++round) {
    RandomEngine engine(Stream("smoothed test"), round);
    std::array<std::vector<double>, 2> laws;
    for (std::vector<double>& law : laws) {
      while (law.size() < static_cast<std::size_t>(3 + round % 2))
        law.push_back(std::pow(engine.uniform(), 1 + round % 5));
    }
    if (round % 7 < 2) {
      laws[round % 7][0] = 0;
      laws[1 - round % 7][0] = 0.003;
    }
    for (std::vector<double>& law : laws) {
      const double total = sum_of(law);
      for (double& p : law) p /= total;
    }
    const stein::Hypotheses hypotheses(laws[0], laws[1]);
    const stein::BestTest best(hypotheses, 5 + 4 * round, std::array{0.05, 1e-9, 0.9}[round % 3]);
    const double exact = best->log_beta;
    const stein::Test smoothed = best.smoothed_test();
    EXPECT_TRUE(close(smoothed.log_beta, exact, 0, smoothed.loss())) << round;
  }
}

}  // namespace
}  // namespace entrosim::test
