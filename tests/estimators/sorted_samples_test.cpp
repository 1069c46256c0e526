#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "estimators/read_estimators.hpp"
#include "geometry/line_kernels.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// Correa's estimate as his paper writes it, in extended precision.
double plain_correa(const std::vector<double>& sorted, int m) {
  const int n = static_cast<int>(sorted.size());
  long double logs = 0;
  for (int i = 0; i < n; ++i) {
    const auto x = [&](int j) {
      return static_cast<long double>(sorted[std::clamp(i + j, 0, n - 1)]) - sorted[i];
    };
    long double mean = 0, moment = 0, spread = 0;
    for (int j = -m; j <= m; ++j) mean += x(j) / (2 * m + 1);
    for (int j = -m; j <= m; ++j) {
      moment += (x(j) - mean) * j;
      spread += (x(j) - mean) * (x(j) - mean);
    }
    logs -= std::log(moment / (n * spread));
  }
  return static_cast<double>(logs / n);
}

TEST(Correa, KeepsItsDigitsBesideOutliersAndOffsets) {
  for (const char* law : {"normal", "{type: student_t, df: 0.2}", "{type: normal, mean: 1e9}",
                          "{type: gamma, shape: 0.05}",
                          "{type: mixture, components: [{type: normal, sd: 1e-200}, normal]}"}) {
    for (const auto& [n, m] : {std::pair{3, 1}, {10, 4}, {21, 3}, {22, 3}, {500, 22}, {500, 249}}) {
      std::vector<double> points = draw(*law_of(law), n, m);
      std::ranges::sort(points);
      on_every_instruction_set([&] {
        Sample sample;
        sample.assign({points, 1});
        EXPECT_NEAR(Correa(m).estimate(sample), plain_correa(points, m), 1e-11) << law << n;
      });
    }
  }
}

TEST(SortedBatch, GivesEachSampleItsOwnEstimate) {
  constexpr std::size_t n = 23, count = 16, tied = 5;
  std::vector<std::vector<double>> samples;
  for (std::size_t r = 0; r < count; ++r)
    std::ranges::sort(samples.emplace_back(draw(*law_of("laplace"), n, std::ssize(samples))));
  std::ranges::fill(samples[tied], 1);
  std::size_t with_batches = 0;
  for (const auto& [name, method] : Registry<Method>::all()) {
    Named<Estimator> estimator;
    if (!refusal([&] {
           estimator = EstimatorReader({{n, 1}, false})(yaml(example_of(method.about)));
         }).empty())
      continue;
    bool took = false;
    on_every_instruction_set([&] {
      SortedBatch batch;
      const std::span<double> values = batch.reset(n, count);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = samples[i % count][i / count];
      std::array<double, count> estimates{};
      took = estimator->apply_to_batch(batch, estimates);
      for (std::size_t r = 0; took && r < count; ++r) {
        Observation observation;
        observation.assign({samples[r], 1});
        if (const double alone = estimator->apply_or_fail(observation); std::isnan(alone)) {
          EXPECT_FALSE(std::isfinite(estimates[r])) << name;
        } else {
          EXPECT_NEAR(estimates[r], alone, 1e-12) << name;
        }
      }
    });
    with_batches += took ? 1 : 0;
  }
  EXPECT_GE(with_batches, 5);
}

TEST(SortedBatch, GetsBackTheOrderThatRoundingBroke) {
  on_every_instruction_set([] {
    for (const std::size_t count : {1, 8}) {
      for (std::size_t broken = count; broken < 40; ++broken) {
        std::vector<double> values(40);
        std::iota(values.begin(), values.end(), 1);
        std::vector<double> expected = values;
        expected[broken] = values[broken - count];
        values[broken] = std::nextafter(expected[broken], 0);
        restore_order(values, count);
        ASSERT_EQ(values, expected);
      }
    }
  });
}

// For the exponential law, E ln(x_{i+1} − x_i) = −γ − ln(n − i), which fixes van Es's mean at m
// = 1. The sizes take every way of drawing: batches that are sorted or born so, and single
// samples.
TEST(BornSorted, SamplesGiveTheExactMeanOfSpacings) {
  on_every_instruction_set([] {
    for (const auto& [n, realizations] :
         {std::pair{30, 128}, {5, 200'000}, {300, 10'000}, {600, 5000}}) {
      const Results results =
          run_config(fmt::format("{{experiment: accuracy, distribution: exponential, n: {}, "
                                 "realizations: {}, estimators: [{{type: van_es, m: 1}}]}}",
                                 n, realizations));
      double mean = -std::numbers::egamma - std::lgamma(n) / (n - 1);
      for (int i = 1; i <= n; ++i) mean += 1.0 / i;
      Estimate found = entry(results.cases[0], "bias", {"van_es", as_real(n)});
      found.value += 1;  // the law's entropy
      EXPECT_TRUE(agrees(found, mean)) << n;
    }
  });
}

TEST(BornSorted, PointsComeInEveryOrderAlike) {
  std::map<std::vector<double>, double> seen;
  Sample sample;
  for (std::int64_t realization = 0; realization < 24'000; ++realization) {
    std::ranges::copy(std::array{1, 2, 3, 4},
                      sample.reset_sorted(4, Stream("order"), realization).begin());
    const Point points = sample.points().coordinates;
    ++seen[{points.begin(), points.end()}];
    ASSERT_THAT(sample.line().values(2), ElementsAre(1, 2, 3, 4));
  }
  std::vector<double> counts;
  for (const auto& order : seen) counts.push_back(order.second);
  ASSERT_EQ(counts.size(), 24);
  EXPECT_GT(chi_square_p_value(counts, std::vector(24, 1.0 / 24)), false_alarm);
}

}  // namespace
}  // namespace entrosim::test
