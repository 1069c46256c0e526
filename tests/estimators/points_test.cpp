#include <cmath>

#include "estimators/read_estimators.hpp"
#include "inference/standard_error.hpp"
#include "statistics/estimates.hpp"
#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

double from_points(const std::string& estimator, const std::vector<double>& points,
                   std::size_t d = 1) {
  Observation observation;
  observation.assign({points, d});
  const EstimatorPtr own =
      EstimatorReader({{std::ssize(points) / std::int64_t(d), d}, false})(yaml(estimator)).object;
  return own->apply(observation);
}

TEST(Knn, GivesTheKnownValues) {
  EXPECT_NEAR(from_points("{type: knn, k: 1}", {0, 1, 3, 7, 15}), 3.608257130565, 1e-11);
  EXPECT_NEAR(from_points("{type: knn, k: 1}", {0, 0.01, 0.03, 0.07, 0.15}), -0.996913055423,
              1e-11);
  EXPECT_NEAR(from_points("{type: knn, k: 2}", {0, 0, 1, 3, 7}), 2.354554865473, 1e-11);
  EXPECT_THAT(refusal([] { from_points("{type: knn, k: 1}", {0, 0, 1, 3, 7}); }),
              HasSubstr("2 points are each tied"));
  std::vector<double> crowded(10'000, 2.5);
  EXPECT_THAT(refusal([&] { from_points("knn", crowded, 2); }),
              HasSubstr("5,000 points are each tied"));
  EXPECT_THAT(refusal([] { from_points("knn", {1, 2, 3, 4}); }), HasSubstr("smaller k"));
}

// The values are from NumPy, with the symmetric root of the correlation matrix.
TEST(Rescale, MatchesIndependentValues) {
  const std::vector<double> points{0.12, 95,  0.35, 310, 0.58, 640, 0.91, 870,
                                   0.27, 330, 0.73, 660, 0.44, 480, 0.05, 120,
                                   0.66, 590, 0.83, 905, 0.19, 150, 0.51, 445};
  const auto knn = [&](const std::string& more) {
    return from_points("{type: knn, k: 3" + more + "}", points, 2);
  };
  EXPECT_NEAR(knn(""), 12.9447714348, 1e-9);
  EXPECT_NEAR(knn(", rescale: none"), 12.9447714348, 1e-9);
  EXPECT_NEAR(knn(", rescale: standardise"), 6.78851822483, 1e-9);
  EXPECT_NEAR(knn(", rescale: whiten"), 5.83719914429, 1e-9);
  EXPECT_NEAR(knn(", rescale: auto"), 5.83719914429, 1e-9);
}

TEST(Rescale, AutoIsTheLeastAndWhiteningFollowsAnyLinearMap) {
  for (int seed = 0; seed < 30; ++seed) {
    const std::vector<double> x =
        draw(*law_of("{type: student_t, df: 2}"), 2 * (50 + 90 * seed), seed);
    const auto with = [](const std::string& type, const std::string& how, const auto& points) {
      return from_points("{type: " + type + ", rescale: " + how + "}", points, 2);
    };
    EXPECT_NEAR(
        with("knn", "auto", x),
        std::min({with("knn", "none", x), with("knn", "standardise", x), with("knn", "whiten", x)}),
        1e-12);
    std::vector<double> sheared = x;
    for (std::size_t i = 0; i < x.size(); i += 2) sheared[i + 1] = 1e3 * x[i] + 0.01 * x[i + 1];
    for (const char* type : {"knn", "knn_renyi, order: 2", "knn_graph", "mst"})
      EXPECT_NEAR(with(type, "whiten", sheared), with(type, "whiten", x) + std::log(0.01), 1e-8)
          << type;
  }
}

TEST(PointEstimators, FollowAnyShiftOrScale) {
  RandomEngine engine(Stream("shift"), 0);
  for (const std::size_t d : {1, 2}) {
    std::vector<double> points(60 * d);
    for (double& x : points) x = static_cast<double>(engine() >> 44);
    std::vector<std::string> estimators{"knn",
                                        "{type: knn_renyi, order: 2}",
                                        "kde",
                                        "{type: mst, gamma: 0.5}",
                                        "{type: knn_graph, gamma: 0.5, k: 2}",
                                        "{type: plugin, partition: {bins: scott}}"};
    if (d == 1) estimators.insert(estimators.end(), {"vasicek", "van_es", "ebrahimi", "correa"});
    for (const std::string& estimator : estimators) {
      for (const auto& [scale, shift] : {std::pair{1.0, 0x1p52}, {0x1p-900, 0.0}, {0x1p900, 0.0}}) {
        std::vector<double> moved = points;
        for (double& x : moved) x = x * scale + shift;
        const double tolerance = shift > 0 && estimator.find("scott") != std::string::npos
                                     ? 1e-4
                                     : 1e-10;  // its edges are rounded
        EXPECT_NEAR(from_points(estimator, moved, d),
                    from_points(estimator, points, d) + d * std::log(scale), tolerance)
            << estimator << scale;
      }
    }
  }
}

TEST(Binning, CountsAsTheCasesRequire) {
  EXPECT_NEAR(
      from_points("{type: plugin, partition: {bins: 2, range: [0, 1]}}", {0.1, 0.2, 0.6, 1}), 0,
      1e-15);
  EXPECT_NEAR(
      from_points("{type: plugin, partition: {edges: [0, 0.5, 1, 1.5]}}", {0.1, 0.2, 0.7, 1.2}),
      0.34657359028, 1e-11);
  EXPECT_THAT(
      refusal([] { from_points("{type: plugin, partition: {edges: [0, 1]}}", {0.5, 2, -1}); }),
      HasSubstr("2 points lie outside"));
  std::vector<double> distant;
  for (const double x : {0.05, 0.35, 0.65, 0.95}) distant.insert(distant.end(), 20, x);
  EXPECT_NEAR(from_points("{type: plugin, partition: {bins: 10, range: [0, 1]}}", distant, 20),
              std::log(4) + 20 * std::log(0.1), 1e-12);
}

using EstimatorAndLaw = std::pair<std::string, std::string>;
class ErrorsOnALaw : public testing::TestWithParam<EstimatorAndLaw> {};

// The interval is about the estimator's own mean, since the standard error leaves out bias. It
// should cover 95%; at n = 200 its own noise and second-order terms may move that by two points.
// With 4,000 samples, the test accepts 91.0 to 98.2%.
TEST_P(ErrorsOnALaw, CoverTheEstimatorsMean) {
  constexpr int samples = 4000;
  const auto& [name, law_text] = GetParam();
  const DistributionPtr law = law_of(law_text);
  const Node settings = yaml(name);
  const auto for_size = [&](std::int64_t n) {
    return EstimatorReader({{n, law->dimension()}, law->atoms() != nullptr})(settings).object;
  };
  const EstimatorPtr estimator = for_size(200);
  Observation observation;
  std::vector<double> values;
  std::vector<double> errors;
  for (int r = 0; r < samples; ++r) {
    RandomEngine engine(Stream(name), r);
    law->sample(engine, observation.reset(200, law->dimension()));
    values.push_back(estimator->apply(observation));
    errors.push_back(standard_error(*estimator, for_size, observation, Stream(std::to_string(r))));
  }
  const double mean = sum_of(values) / samples;
  std::int64_t covered = 0;
  for (std::size_t r = 0; r < samples; ++r)
    covered += std::abs(values[r] - mean) <= z_95 * errors[r] ? 1 : 0;
  EXPECT_TRUE(plausible_share(covered, samples, 0.93, 0.97)) << name << " " << covered;
}

INSTANTIATE_TEST_SUITE_P(Estimators, ErrorsOnALaw,
                         testing::ValuesIn(std::vector<EstimatorAndLaw>{
                             {"{type: knn, k: 1}", "normal"},
                             {"knn", "{type: uniform, dimension: 2}"},
                             {"vasicek", "exponential"},
                             {"correa", "normal"},
                             {"mst", "{type: normal, dimension: 2}"},
                             {"{type: tsallis_kernel, v: 0.1}", "normal"},
                             {"miller_madow", "{type: zipf, size: 12}"},
                             {"chao_shen", "{type: zipf, size: 30}"},
                             {"{type: plugin, partition: {bins: 8, range: [0, 1]}}",
                              "{type: beta, a: 2, b: 5}"}}));

}  // namespace
}  // namespace entrosim::test
