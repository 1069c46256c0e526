#include <fmt/format.h>

#include <cmath>
#include <numbers>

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
    const Estimate weighted = results.quantity("log10_beta_importance")->at(0);
    if (const Quantity* exact = results.quantity("log10_beta_exact"))
      EXPECT_TRUE(agrees(weighted, exact->value[0])) << laws;
  }
  EXPECT_NEAR(entry(run_stein("p0: [0.3, 0.7], p1: [0.3, 0.7], n: 50"), "beta_exact", {50}).value,
              0.95, 1e-12);
  EXPECT_EQ(entry(run_stein("p0: [0.5, 0.5], p1: [1, 0], n: 50"), "beta_exact", {50}).value, 0);
}

}  // namespace
}  // namespace entrosim::test
