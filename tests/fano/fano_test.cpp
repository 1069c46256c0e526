#include <fmt/format.h>

#include <cmath>

#include "fano/likelihood.hpp"
#include "statistics/estimates.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

const std::vector<fano::Member> example{{0.89, 0.59}, {0.9, 0.6}, {0.91, 0.61}};

CaseResults run_fano(const std::vector<fano::Member>& members, const std::string& settings) {
  std::vector<std::string> laws;
  for (const fano::Member own : members)
    laws.push_back(fmt::format("{{type: normal, mean: {}, variance: {}}}", own.mean, own.variance));
  return run_config(
             fmt::format("{{experiment: fano, family: [{}], {}}}", join(laws, ", "), settings))
      .cases[0];
}

TEST(Fano, MatchesTheReference) {
  const Node all = reference("fano");
  for (const Node& family : all.children) {
    SCOPED_TRACE(family.key);
    std::vector<fano::Member> members;
    for (const Node& pair : table(family, "mean_variance"))
      members.push_back({read_number(pair.children[0]), read_number(pair.children[1])});
    std::vector<std::string> sizes;
    for (const Node& row : table(family, "values")) sizes.push_back(text(row, "n"));
    const CaseResults results = run_fano(
        members, fmt::format("delta: {}, delta_l1: {}, n: [{}], realizations: 2e4",
                             text(family, "delta"), text(family, "delta_l1"), join(sizes, ", ")));
    for (const char* name :
         {"kl_max", "kl_mean", "alpha", "l1_min", "recovery_threshold", "estimation_threshold"}) {
      EXPECT_TRUE(close(entry(results, name).value, number(family, name), 1e-9)) << name;
    }
    EXPECT_EQ(entry(results, "n_recovery").value, number(family, "recovery_n"));
    EXPECT_EQ(entry(results, "n_estimation").value, number(family, "estimation_n"));
    EXPECT_EQ(entry(results, "n_bayes").value,
              number(family, "first_n_with_bayes_error_below_delta"));
    for (const Node& row : table(family, "values")) {
      const Label n = number(row, "n");
      for (const auto& [ours, theirs] : {std::pair{"error_lower_bound", "fano_mean_kl"},
                                         {"worst_error_lower_bound", "fano_max_kl"},
                                         {"l1_risk_lower_bound", "l1_bound"},
                                         {"bayes_error", "bayes_error"}}) {
        EXPECT_TRUE(close(entry(results, ours, {n}).value, number(row, theirs), 1e-9)) << ours;
      }
      const std::vector<Label> at{"maximum_likelihood", n};
      EXPECT_TRUE(
          close(entry(results, "l1_risk_exact", at).value, number(row, "ml_worst_l1_risk"), 1e-9));
      EXPECT_TRUE(agrees(entry(results, "l1_risk", at), number(row, "ml_worst_l1_risk")));
      EXPECT_TRUE(agrees(entry(results, "error", at), number(row, "bayes_error")));
      EXPECT_TRUE(agrees(entry(results, "error", {"random_guess", n}),
                         1 - 1.0 / static_cast<double>(members.size())));
      for (int member = 0; const double error : read_numbers(*row.find("ml_errors"))) {
        EXPECT_TRUE(
            agrees(entry(results, "member_error", {"maximum_likelihood", n, ++member}), error));
      }
    }
  }
}

TEST(Fano, OnePointAndABillionBothWork) {
  const CaseResults close_by =
      run_fano({{0, 1}, {1e-4, 1}, {5e-5, 1.0001}}, "n: [1, 1e9], realizations: 5e4");
  for (const int n : {1, 1'000'000'000}) {
    EXPECT_TRUE(agrees(entry(close_by, "error", {"maximum_likelihood", n}),
                       entry(close_by, "bayes_error", {n}).value));
  }
  const CaseResults pair = run_fano({{0, 1}, {1, 4}}, "n: 1, methods: exact");
  EXPECT_NEAR(entry(pair, "bayes_error", {1}).value, 0.5 - entry(pair, "l1_min").value / 4, 1e-10);
  const CaseResults far = run_fano({{0, 1}, {1, 1}}, "n: 900, methods: exact");
  EXPECT_TRUE(close(entry(far, "bayes_error", {900}).value, normal_cdf(-15), 1e-9));
}

TEST(Fano, DistancesKeepTheirDigitsForCloseMembers) {
  const double gap = 0x1p-30;
  EXPECT_TRUE(close(fano::kl_between({0, 1 + gap}, {0, 1}), gap * gap / 4, 1e-8));
  EXPECT_TRUE(close(fano::squared_hellinger({0, 1 + gap}, {0, 1}), gap * gap / 16, 1e-8));
  EXPECT_TRUE(close(fano::l1_distance({gap, 1}, {0, 1}), gap * 0.7978845608028654, 1e-8));
  EXPECT_TRUE(close(fano::l1_distance({0, 1 + gap}, {0, 1}), gap * 0.48394144903828673, 1e-8));
}

TEST(Fano, RawSamplesGiveTheSameErrorsAndDivergence) {
  const CaseResults results = run_fano(example, "n: 18, methods: exact");
  const auto log_density = [](fano::Member own, double x) {
    return -(std::log(own.variance) + square(x - own.mean) / own.variance) / 2;
  };
  std::vector<double> points(18);
  for (std::size_t truth = 0; truth < 3; ++truth) {
    const DistributionPtr law = law_of(fmt::format("{{type: normal, mean: {}, variance: {}}}",
                                                   example[truth].mean, example[truth].variance));
    std::int64_t wrong = 0;
    Tally ratios;
    for (int r = 0; r < 60'000; ++r) {
      RandomEngine engine(Stream(fmt::format("raw {}", truth)), r);
      law->sample(engine, points);
      std::array<double, 3> likelihoods{};
      for (const double x : points) {
        for (std::size_t own = 0; own < 3; ++own) likelihoods[own] += log_density(example[own], x);
      }
      wrong += std::ranges::max(likelihoods) > likelihoods[truth] ? 1 : 0;
      ratios.add(std::array{(likelihoods[truth] - likelihoods[0]) / 18}, r);
    }
    const auto member = static_cast<std::int64_t>(truth + 1);
    EXPECT_TRUE(
        agrees(proportion(wrong, 60'000),
               entry(results, "member_error_exact", {"maximum_likelihood", 18, member}).value));
    if (truth == 0) continue;  // every ratio is 0
    EXPECT_TRUE(agrees(Moments(ratios).mean(), entry(results, "kl", {member, 1}).value));
  }
}

TEST(Fano, ASubfamilyRestoresTheBoundThatAnOutlierEmpties) {
  std::vector<fano::Member> members = example;
  members.push_back({5, 1});
  const CaseResults results = run_fano(members, "n: 18, methods: exact");
  EXPECT_LT(entry(results, "recovery_threshold").value, 1);
  EXPECT_EQ(entry(results, "n_recovery_subfamily").value, 477);
  EXPECT_THAT(results.quantity("in_recovery_subfamily")->value, ElementsAre(1, 1, 1, 0));
  for (int i = 6; i < 26; ++i) members.push_back({1.0 * i, 1});
  const CaseResults many = run_fano(members, "n: 18, methods: monte_carlo, realizations: 1");
  EXPECT_EQ(entry(many, "n_recovery_subfamily").value, 477);
  EXPECT_THAT(many.notes, testing::Contains(HasSubstr("not exhaustive")));
}

TEST(Fano, ChiSquaresFitForAnyDegrees) {
  for (const double degrees : {1.0, 2.0, 3.0, 99.0, 1e6}) {
    RandomEngine engine(Stream("chi-square"), std::llround(degrees));
    std::vector<double> draws(200'000);
    fano::draw_chi_squares(engine, degrees, draws);
    std::vector<double> edges, expected;
    double before = 1;
    for (const double above : {0.999, 0.99, 0.9, 0.7, 0.5, 0.3, 0.1, 0.01, 0.001}) {
      edges.push_back(2 * gamma_upper_inverse(degrees / 2, above));
      expected.push_back(std::exchange(before, above) - above);
    }
    expected.push_back(before);
    std::vector<double> seen(expected.size());
    for (const double x : draws) ++seen[std::ranges::upper_bound(edges, x) - edges.begin()];
    EXPECT_GT(chi_square_p_value(seen, expected), false_alarm) << degrees;
  }
}

}  // namespace
}  // namespace entrosim::test
