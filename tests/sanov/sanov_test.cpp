#include <cmath>

#include "support/support.hpp"

namespace entrosim::test {
namespace {

CaseResults run_sanov(const std::string& settings,
                      const std::string& law = "{type: categorical, values: [1, 2, 3, 4, 5, 6]}") {
  return run_config(
             "{experiment: sanov, methods: [monte_carlo, exact, importance], distribution: " + law +
             ", " + settings + "}")
      .cases[0];
}

TEST(Sanov, TheDieMatchesTheReference) {
  const CaseResults results =
      run_sanov("n: [10, 50, 100, 500, 2000], event: {mean: {at_least: 4.5}}, realizations: 1e5");
  const Node all = reference("types");
  for (const Node& row : table(all, "sanov")) {
    const Label n = number(row, "n");
    for (const auto& [ours, theirs] : {std::pair{"probability_exact", "probability"},
                                       {"rate_exact", "rate"},
                                       {"probability_bound", "chernoff"},
                                       {"probability_bahadur_rao", "bahadur_rao"}}) {
      EXPECT_TRUE(close(entry(results, ours, {n}).value, number(row, theirs), 1e-9)) << ours;
    }
    const Estimate weighted = entry(results, "probability_importance", {n});
    EXPECT_TRUE(agrees(weighted, number(row, "probability")));
    EXPECT_LT(weighted.se, 0.02 * weighted.value);
    EXPECT_TRUE(agrees(entry(results, "probability", {n}), number(row, "probability")));
    for (int face = 0; const double expected : read_numbers(*row.find("first_roll_given_event"))) {
      EXPECT_TRUE(close(entry(results, "conditional_exact", {n, ++face}).value, expected, 1e-9));
      EXPECT_TRUE(agrees(entry(results, "conditional_importance", {n, face}), expected));
    }
    for (const char* claim : {"chernoff", "types_lower"})
      EXPECT_EQ(verdict(results, claim, {n}), Verdict::holds);
  }
  EXPECT_EQ(verdict(results, "sanov"), Verdict::holds);
}

TEST(Sanov, TheTwoSidedEventComesOutRightWithHonestErrorBars) {
  const CaseResults results = run_sanov(
      "n: 100, event: {any: [{mean: {at_least: 4.5}}, {mean: {at_most: 2.5}}]}, realizations: "
      "3000, "
      "sweep: {seed: {from: 1, to: 600, step: 1}}");
  EXPECT_TRUE(
      close(entry(results, "probability_exact", {1, 100}).value, 2 * 1.51901649868e-09, 1e-9));
  for (const std::string name : {"probability", "conditional"}) {
    const QuantityArray& found = *results.quantity(name + "_importance");
    const double exact = results.quantity(name + "_exact")->value[0];
    std::int64_t covered = 0;
    for (std::size_t i = 0; i < found.value.size(); i += found.value.size() / 600)
      covered += found.low[i] <= exact && exact <= found.high[i] ? 1 : 0;
    EXPECT_TRUE(plausible_share(covered, 600, 0.95, 0.99)) << name << " " << covered;
  }
}

// A constraint that always holds forces the other method.
TEST(Sanov, ConvolutionAndEnumerationAgree) {
  for (const std::string event :
       {"mean: {at_least: 1.3, at_most: 2}", "mean: {equals: 0.7}",
        "any: [{mean: {at_most: 0.2}}, {mean: {at_least: 2}}, {mean: {at_least: 2.2}}]"}) {
    const std::string law =
        "{type: categorical, values: [0.1, 0.3, 0.7, 2.5], probabilities: [0.4, 0.3, 0.2, 0.1]}";
    const CaseResults convolved =
        run_sanov("n: [1, 30], realizations: 2e4, event: {" + event + "}", law);
    const CaseResults listed = run_sanov("n: [1, 30], realizations: 1, event: {" + event +
                                             ", statistic: {values: x^2, at_least: 0}}",
                                         law);
    for (const int n : {1, 30}) {
      const double exact = entry(listed, "probability_exact", {n}).value;
      EXPECT_TRUE(close(entry(convolved, "probability_exact", {n}).value, exact, 1e-10))
          << event << n;
      EXPECT_TRUE(agrees(entry(convolved, "probability_importance", {n}), exact)) << event << n;
    }
    EXPECT_TRUE(close(entry(convolved, "conditional_exact", {30, 0.3}).value,
                      entry(listed, "conditional_exact", {30, 0.3}).value, 1e-10));
  }
}

TEST(Sanov, BoundaryInfeasibleAndImpossibleEventsAreNamed) {
  const CaseResults sixes = run_sanov("n: 1000, event: {mean: {at_least: 6}}, realizations: 10");
  EXPECT_NEAR(entry(sixes, "log10_probability_exact", {1000}).value, -1000 * std::log10(6), 1e-9);
  EXPECT_NEAR(entry(sixes, "log10_probability_importance", {1000}).value, -1000 * std::log10(6),
              1e-9);
  EXPECT_THAT(sixes.notes, testing::Contains(HasSubstr("boundary")));
  const CaseResults beyond = run_sanov("n: 10, event: {mean: {at_least: 7}}, realizations: 10");
  EXPECT_EQ(entry(beyond, "probability_exact", {10}).value, 0);
  EXPECT_THAT(beyond.notes, testing::Contains(HasSubstr("infeasible")));
  const CaseResults odd = run_sanov("n: [10, 11], event: {mean: {equals: 4.5}}, realizations: 10");
  EXPECT_EQ(entry(odd, "probability_exact", {11}).value, 0);
  EXPECT_EQ(verdict(odd, "sanov"), Verdict::assumption_not_met);
}

}  // namespace
}  // namespace entrosim::test
