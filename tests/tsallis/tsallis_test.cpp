#include <fmt/format.h>

#include <cmath>

#include "distributions/smoothed.hpp"
#include "estimators/points/tsallis_kernel.hpp"
#include "support/support.hpp"
#include "tsallis/theory.hpp"

namespace entrosim::test {
namespace {

const Node& poster() {
  static const Node values = reference("tsallis");
  return values;
}

std::string poster_law(const std::string& name) {
  if (name == "uniform") return name;
  const Node& law = *poster().find("laws")->find(name);
  std::vector<std::string> parts;
  for (const Node& mean : table(law, "means"))
    parts.push_back(
        fmt::format("{{type: normal, mean: {}, variance: {}}}", mean.text, text(law, "variance")));
  return fmt::format("{{type: mixture, weights: {}, components: [{}]}}",
                     yaml_line(*law.find("weights")), join(parts, ", "));
}

void expect_roots(std::span<const double> roots, const Node& row) {
  const std::vector<double> expected = read_numbers(*row.find("V"));
  ASSERT_EQ(roots.size(), expected.size()) << yaml_line(row);
  for (std::size_t i = 0; i < roots.size(); ++i)
    EXPECT_TRUE(close(measure_v(roots[i], number(row, "k")), expected[i], 1e-9));
}

TEST(Tsallis, FixedPointSetsMatchTheReference) {
  Sample sample;
  for (const Node& row : table(poster(), "fixed_points")) {
    load_points(poster(), text(row, "points"), sample);
    const Tsallis2 found(sample.pair_sums().at(number(row, "v")), number(row, "v"),
                         sample.dimension());
    EXPECT_TRUE(close(found.value, number(row, "S2_hat"), 1e-9));
    EXPECT_TRUE(close(found.slope, number(row, "dS2_hat_dv"), 1e-9));
    EXPECT_TRUE(close(found.curvature, number(row, "d2S2_hat_dv2"), 1e-9));
  }
  for (const Node& row : table(poster(), "fixed_points_V")) {
    load_points(poster(), text(row, "points"), sample);
    expect_roots(slope_roots(sample, number(row, "k")), row);
  }
}

TEST(Tsallis, ExactValuesMatchTheReference) {
  for (const Node& row : table(poster(), "expected_estimate")) {
    const Tsallis2 found(smoothed_means(*law_of(poster_law(text(row, "law"))), number(row, "v")),
                         number(row, "v"), 1);
    EXPECT_TRUE(close(found.value, number(row, "S2"), 1e-9));
    EXPECT_TRUE(close(found.slope, number(row, "dS2_dv"), 1e-9));
    EXPECT_TRUE(close(found.relative_slope, number(row, "R"), 1e-9));
  }
  for (const Node& row : table(poster(), "measure_V"))
    expect_roots(slope_roots(*law_of(poster_law(text(row, "law"))), number(row, "k")), row);
  for (const Node& row : table(poster(), "variance_normal")) {
    EXPECT_TRUE(
        close(tsallis::estimator_variance(*law_of("normal"), number(row, "v"), number(row, "L")),
              number(row, "variance"), 1e-9));
  }
}

TEST(Tsallis, AddingIndependentNoiseRaisesEveryOrder) {
  const DistributionPtr sum_of_two =
      law_of("{type: formula, pdf: '1 - abs(x - 1)', support: [0, 2]}");
  for (const Node& row : table(poster(), "entropy_of_order_q")) {
    EXPECT_NEAR(law_of("uniform")->tsallis(number(row, "q")), 0, 1e-15);
    EXPECT_TRUE(
        close(sum_of_two->tsallis(number(row, "q")), number(row, "sum_of_two_uniforms"), 1e-9));
    EXPECT_TRUE(close(law_of("normal")->tsallis(number(row, "q")), number(row, "normal"), 1e-9));
  }
}

TEST(Tsallis, EstimatesAreUnbiasedInAnyDimension) {
  for (const std::string& law :
       {poster_law("gmm2_unequal"), std::string("{type: normal, dimension: 2}"),
        std::string("{type: zipf, size: 5}"),
        std::string("{type: multivariate_normal, covariance: [[1, 0.7], [0.7, 2]]}"),
        std::string("{type: product, factors: [exponential, {type: beta, a: 2, b: 3}]}")}) {
    const CaseResults results =
        run_config("{experiment: tsallis, n: 30, v: [0.1, 1], realizations: 5e4, distribution: " +
                   law + "}")
            .cases[0];
    for (const double v : {0.1, 1.0}) {
      for (const std::string name : {"s2", "s2_slope", "s2_curvature"}) {
        EXPECT_TRUE(
            agrees(entry(results, name, {30, v}), entry(results, name + "_exact", {v}).value))
            << name << law;
      }
      if (law_of(law)->gaussians().size() == 1 && law.find("covariance") == std::string::npos) {
        EXPECT_TRUE(agrees(entry(results, "s2_variance", {30, v}),
                           entry(results, "s2_variance_exact", {30, v}).value))
            << law;
      }
      EXPECT_EQ(verdict(results, "slope_bound", {v}), Verdict::holds);
      EXPECT_EQ(verdict(results, "sample_slope_bound", {30, v}), Verdict::holds);
    }
  }
}

TEST(Tsallis, NoiseAddsRootsAsInTheReferenceStudy) {
  const CaseResults results = run_config(
                                  "{experiment: tsallis, distribution: normal, n: [10, 30, 100], "
                                  "k: [2, 10, 100], realizations: 1500}")
                                  .cases[0];
  for (const Node& row : table(poster(), "root_study")) {
    const std::vector<Label> at{number(row, "L"), number(row, "k")};
    const double runs = number(row, "replicates");
    const Estimate several = entry(results, "several_roots", at);
    EXPECT_TRUE(agrees(several, number(row, "share_several_roots"),
                       std::sqrt(several.high * (1 - several.value) / runs)));
    EXPECT_TRUE(agrees(entry(results, "measure_v_largest", at), number(row, "mean_V_largest"),
                       number(row, "sd_V_largest") / std::sqrt(runs)));
  }
  EXPECT_EQ(verdict(results, "v_at_least_beta", {10}), Verdict::holds);
}

TEST(Tsallis, SamplesShowAllThreeRootsAndSurviveAnOutlier) {
  Sample sample;
  RandomEngine engine(Stream("roots"), 0);
  const std::span<double> points = sample.reset(20'000, 1);
  law_of(poster_law("gmm2_far"))->sample(engine, points);
  points[7] = 1e150;
  const std::span<const double> roots = slope_roots(sample, 3);
  ASSERT_EQ(roots.size(), 3);
  EXPECT_TRUE(close(measure_v(roots[0], 3), 0.0347998, 0.1));
  EXPECT_TRUE(close(measure_v(roots[2], 3), 1.19203, 0.02));
  std::ranges::fill(sample.reset(9, 1), 1);
  EXPECT_THAT(refusal([&] { slope_roots(sample, 2); }), HasSubstr("tied"));
}

}  // namespace
}  // namespace entrosim::test
