// What every registered estimator, law and bin rule must do. None is listed here.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "estimators/read_estimators.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

template <class Entry>
std::vector<std::string> registered_names() {
  std::vector<std::string> names;
  for (const auto& entry : Registry<Entry>::all()) names.push_back(entry.first);
  return names;
}

std::string as_test_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

/// Writing a default out leaves the key alone, and any other number that is accepted changes it.
void expect_faithful_keys(const Description& about,
                          const std::function<std::string(const Node&)>& key_of) {
  const Node example = yaml(example_of(about));
  const std::string key = key_of(example);
  const auto key_with = [&](const std::string& name, const std::string& value) {
    Node changed = example;
    changed.put(Node::scalar(name, value, {}));
    return key_of(changed);
  };
  for (const Parameter& parameter : about.parameters) {
    SCOPED_TRACE(parameter.name);
    if (std::set<std::string>{"type", "name", "latex", "partition"}.contains(parameter.name))
      continue;
    if (!parameter.fallback.empty() && !example.find(parameter.name))
      EXPECT_EQ(key_with(parameter.name, parameter.fallback), key);
    std::vector<std::string> keys;
    for (const char* value : {"0.3", "0.7", "0.9", "2", "3", "7", "whiten", "auto", "euclidean",
                              "max", "true", "false"})
      refusal([&] { keys.push_back(key_with(parameter.name, value)); });
    std::ranges::sort(keys);
    EXPECT_EQ(std::ranges::adjacent_find(keys), keys.end());
    if (!parameter.fallback.empty()) EXPECT_GE(keys.size(), 2);
  }
}

class EveryEstimator : public testing::TestWithParam<std::string> {
 protected:
  const Description& about = Registry<Method>::all().at(GetParam()).about;

  /// One of counts gets bins that move with the sample.
  EstimatorPtr make(std::int64_t n, std::size_t d) const {
    const Node bins = yaml("{bins: sturges}");
    return EstimatorReader({{n, d}, false, nullptr, &bins})(yaml(example_of(about))).object;
  }

  double on(const std::vector<double>& points, std::size_t d) const {
    Observation observation;
    observation.assign({points, d});
    return make(std::ssize(PointSet{points, d}), d)->apply(observation);
  }

  /// Calls `check` with 60 points of whole coordinates, in each dimension that it takes.
  void in_each_dimension(const std::function<void(std::vector<double>, std::size_t)>& check) const {
    int taken = 0;
    for (const std::size_t d : {1, 2, 3}) {
      if (!refusal([&] { make(60, d); }).empty()) continue;
      ++taken;
      std::vector<double> points = draw(*normal_law(0, 1e5), 60 * d);
      for (double& x : points) x = std::round(x);
      if (!make(60, d)->estimand()->has_units()) {  // its parameters are in the data's unit
        for (double& x : points) x *= 0x1p-17;
      }
      SCOPED_TRACE(d);
      check(points, d);
    }
    EXPECT_GT(taken, 0) << "its Description needs an example that it accepts";
  }
};

TEST_P(EveryEstimator, IgnoresTheOrderOfRows) {
  in_each_dimension([&](const std::vector<double>& points, std::size_t d) {
    std::vector<double> shuffled;
    for (std::size_t i = 0; i < 60; ++i)
      std::ranges::copy(PointSet{points, d}[i * 37 % 60], std::back_inserter(shuffled));
    EXPECT_TRUE(close(on(shuffled, d), on(points, d), 1e-10, 1e-12));
  });
}

TEST_P(EveryEstimator, FollowsAShiftAndAnEntropyAnyScale) {
  in_each_dimension([&](const std::vector<double>& points, std::size_t d) {
    const auto moved = [&](double scale, double shift) {
      std::vector<double> own = points;
      for (double& x : own) x = x * scale + shift;
      return on(own, d);
    };
    EXPECT_NEAR(moved(1, 0x1p20), moved(1, 0), 1e-8);
    if (!make(60, d)->estimand()->renyi_order()) return;
    for (const double scale : {0x1p-200, 3.0, 0x1p200})
      EXPECT_NEAR(moved(scale, 0), moved(1, 0) + d * std::log(scale), 1e-10) << scale;
  });
}

// `apply` turns what is not finite into a refusal, so these look for crashes and other exceptions.
TEST_P(EveryEstimator, AnswersOrSaysWhatToDoOnTinyAndTiedSamples) {
  in_each_dimension([&](const std::vector<double>& points, std::size_t d) {
    std::vector<std::vector<double>> samples{std::vector(60 * d, 2.5), points};
    for (std::size_t i = 0; i < points.size(); ++i) samples.back()[i] = points[i % (6 * d)];
    for (std::size_t n = 1; n <= 6; ++n)
      samples.emplace_back(points.begin(),
                           points.begin() + std::ssize(points) / 60 * std::ptrdiff_t(n));
    for (const std::vector<double>& sample : samples) {
      const std::string refused = refusal([&] { EXPECT_TRUE(std::isfinite(on(sample, d))); });
      if (!refused.empty()) EXPECT_THAT(refused, HasSubstr("; "));
    }
  });
}

TEST_P(EveryEstimator, OwesNothingToWhatWasEstimatedBefore) {
  in_each_dimension([&](const std::vector<double>& points, std::size_t d) {
    Observation used;
    used.assign({draw(*uniform_law(), 90 * d), d});
    make(90, d)->apply(used);
    used.assign({points, d});
    Knn(9).apply(used);
    Kde().apply(used);
    EXPECT_TRUE(close(make(60, d)->apply(used), on(points, d), 1e-13));
  });
}

// The sampling error is below 0.02, so this is about bias, and cannot fail by chance.
TEST_P(EveryEstimator, NearsItsEstimandOnALargeNormalSample) {
  if (about.name == "nsb_asymptotic") return;  // it is a limit for samples with few repeats
  const std::size_t d = refusal([&] { make(8000, 1); }).empty() ? 1 : 2;
  const DistributionPtr law = product_of(std::vector<DistributionPtr>(d, normal_law()));
  EXPECT_NEAR(on(draw(*law, 8000), d), make(8000, d)->estimand()->truth(*law).value, 0.15);
}

TEST_P(EveryEstimator, HasEachParameterInItsKey) {
  const std::size_t d = refusal([&] { make(200, 2); }).empty() ? 2 : 1;
  expect_faithful_keys(about,
                       [&](const Node& node) { return read_estimator(node, {200, d}).identity; });
}

/// A supplied function has no code here; the package's tests give it some.
std::vector<std::string> estimators_with_code() {
  std::vector<std::string> names = registered_names<Method>();
  std::erase(names, "external");
  return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryEstimator, testing::ValuesIn(estimators_with_code()),
                         as_test_name);

/// distributions_test.cpp walks the registry too, for masses, draws and entropies.
class EverySampler : public testing::TestWithParam<std::string> {
 protected:
  const Description& about = Registry<DistributionKind>::all().at(GetParam()).about;
};

TEST_P(EverySampler, DrawsFinitePointsThatItsStreamFixes) {
  const Named<Sampler> law = read_sampler(yaml(example_of(about)));
  for (const std::size_t n : {1, 2, 1001}) {
    const std::vector<double> points = draw(*law, n, 5);
    EXPECT_TRUE(std::ranges::all_of(points, [](double x) { return std::isfinite(x); }));
    EXPECT_EQ(points, draw(*law, n, 5));
  }
  EXPECT_NE(draw(*law, 100, 5), draw(*law, 100, 6));
  // A law that is partly discrete has no entropy.
  const bool has_entropy = law->is_discrete() || !law->is_discrete_on(0);
  EXPECT_TRUE(std::isfinite(has_entropy ? law->entropy() : law->information({{0}, {1}}).value));
}

TEST_P(EverySampler, HasEachParameterInItsKey) {
  Description own = about;
  if (!read_sampler(yaml(example_of(about)))->as_distribution())
    std::erase_if(own.parameters, [](const Parameter& one) { return one.name == "dimension"; });
  expect_faithful_keys(own, [](const Node& node) { return read_sampler(node).identity; });
}

INSTANTIATE_TEST_SUITE_P(Registry, EverySampler,
                         testing::ValuesIn(registered_names<DistributionKind>()), as_test_name);

class EveryBinRule : public testing::TestWithParam<std::string> {};

TEST_P(EveryBinRule, CoversTheRangeWithAscendingEdges) {
  for (const std::size_t n : {2, 3, 50, 5000}) {
    std::vector<double> sorted = draw(*lognormal_law(), n);
    std::ranges::sort(sorted);
    std::vector<double> edges;
    bin_rule(GetParam())->place(sorted, {0, sorted.back() + 1}, edges);
    ASSERT_GE(edges.size(), 2);
    EXPECT_EQ((Interval{edges.front(), edges.back()}), (Interval{0, sorted.back() + 1}));
    EXPECT_EQ(std::ranges::adjacent_find(edges, std::greater_equal()), edges.end());
  }
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryBinRule, testing::ValuesIn(registered_names<BinRuleKind>()),
                         as_test_name);

}  // namespace
}  // namespace entrosim::test
