// The quick ways to an estimate from data, against the thorough one.
#include "distributions/laws.hpp"
#include "inference/quick_estimates.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// Ordinary samples, each followed by one with something that a check must find.
std::vector<double> mixed_samples(std::size_t n) {
  const std::vector<std::function<double(double, std::size_t)>> changes{
      [](double x, std::size_t) { return std::round(5 * x) / 5; },
      [](double x, std::size_t i) { return i == 3 ? -999 : x; },
      [](double x, std::size_t i) { return i == 3 ? missing : x; },
      [](double x, std::size_t i) { return i < 2 ? 0.3 + as_real(i) * 1e-16 : x; },
      [](double x, std::size_t i) { return as_real(i) + std::floor(x * x) * 10'000; },
      [n](double x, std::size_t) { return (1 + 1e-4 * x) / as_real(n); },
      [](double x, std::size_t) { return 1e-200 * x; },
      [](double x, std::size_t i) { return as_real(i % 6) + 1e-5 * x; }};
  std::vector<double> x = draw(*normal_law(), 2 * n * changes.size() + n);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (i / n % 2 == 1) x[i] = changes[i / n / 2](x[i], i % n);
  }
  return x;
}

TEST(QuickEstimates, AreOfTheOrdinarySamplesAlone) {
  on_every_instruction_set([] {
    for (const std::size_t n : {20, 33, 500}) {
      const auto found = quick_from_measurements(Vasicek(3), mixed_samples(n), n);
      for (std::size_t i = 0; i < found.size(); ++i)
        EXPECT_EQ(std::isnan(found[i].value), i % 2 == 1) << i;
    }
  });
}

TEST(Batch, GivesWhatEachSampleGivesAlone) {
  constexpr std::size_t n = 40;
  std::vector<double> x = mixed_samples(n);
  x.resize(15 * n);  // less the clumps, which are refused
  const SampleBatch batch{x, n, 1};
  for (const char* name : {"vasicek", "knn", "kde", "{type: knn_renyi, order: 2}"}) {
    const EstimatorList estimators(yaml(name), {});
    const EstimateOptions options{.units = "bits"};
    const BatchEstimates found = estimate_batch(estimators, batch, options);
    ASSERT_EQ(found.values.size(), batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const DataEstimate alone =
          estimate(yaml(name), DataTable::borrowing(batch[i], 1), options)[0];
      const DataEstimate& example = found.examples[found.kinds[i]];
      EXPECT_TRUE(close(found.values[i], alone.value, 1e-13, 1e-13)) << name << i;
      EXPECT_EQ(std::tie(example.reading, example.cautions, example.n),
                std::tie(alone.reading, alone.cautions, alone.n));
    }
  }
  x = mixed_samples(n);
  const BatchEstimates found = estimate_batch({yaml("knn"), {}}, {x, n, 1}, {});
  for (std::size_t i = 0; i < 16; ++i) EXPECT_EQ(std::isnan(found.values[i]), i == 15) << i;
  EXPECT_THAT(found.examples[found.kinds[15]].cautions, ElementsAre(HasSubstr("clumps")));
}

TEST(Batch, OfCountsGoesOnPastASampleThatIsRefusedAndNamesNoGroups) {
  const std::vector<double> x{1, 1, 1, 1, 5, 3, 1, 0, 4, 4, 1, 0, 0, 0, 0, 0};
  const EstimateOptions options{.counts = true, .units = "bits"};
  const Node pym = yaml("pym");
  const BatchEstimates found = estimate_batch({pym, {}}, {x, 4, 1}, options);
  ASSERT_EQ(found.values.size(), 4U);
  for (const std::size_t i : {0, 3}) EXPECT_TRUE(std::isnan(found.values[i]));
  for (const std::size_t i : {1, 2}) {
    const DataEstimate alone =
        estimate(pym, DataTable::borrowing(std::span(x).subspan(4 * i, 4), 1), options)[0];
    EXPECT_EQ(found.values[i], alone.value);
    EXPECT_EQ(found.examples[found.kinds[i]].posterior_sd, alone.posterior_sd);
  }
  EXPECT_THAT(found.examples[found.kinds[0]].cautions,
              ElementsAre(testing::StartsWith("No estimate: this estimator needs")));
  for (const DataEstimate& own : found.examples) EXPECT_EQ(own.group, "");
  EXPECT_THAT(refusal([&] { estimate_batch({pym, {}}, {std::span(x).first(4), 4, 1}, options); }),
              AllOf(HasSubstr("every sample"), HasSubstr("repeats")));
}

TEST(Batch, KeepsTheUnitAfterARefusalAndWarnsOfEachEstimateAboveTheAlphabet) {
  const std::vector<double> x{0, 0, 9, 1, 5, 5, 1, 9, 0, 0, 9, 1};
  const BatchEstimates found = estimate_batch({yaml("miller_madow"), {}}, {x, 2, 1},
                                              {.counts = true, .alphabet = 2, .units = "bits"});
  for (const std::size_t i : {3, 5}) EXPECT_TRUE(close(found.values[i], found.values[1], 1e-13, 0));
  EXPECT_THAT(found.examples[found.kinds[2]].cautions, ElementsAre(HasSubstr("no law exceeds")));
  EXPECT_TRUE(found.examples[found.kinds[3]].cautions.empty());
}

TEST(Batch, WordsFarValuesOnlyUntilThereAreEnoughCautions) {
  constexpr std::size_t n = 100;
  const std::vector<double> x = draw(*law_of("{type: student_t, df: 1}"), 200 * n);
  const EstimatorList estimators(yaml("vasicek"), {});
  const BatchEstimates all = estimate_batch(estimators, {x, n, 1}, {});
  const BatchEstimates brief = estimate_batch(estimators, {x, n, 1}, {}, 3);
  EXPECT_LT(2 * brief.examples.size(), all.examples.size());
  std::size_t told = 0;
  for (std::size_t i = 0; i < all.values.size(); ++i) {
    EXPECT_TRUE(close(brief.values[i], all.values[i], 1e-13, 1e-13)) << i;
    const std::vector<std::string>& own = brief.examples[brief.kinds[i]].cautions;
    if (told < 3 || !own.empty()) {
      EXPECT_EQ(own, all.examples[all.kinds[i]].cautions) << i;
    }
    told += own.size();
  }
}

// The fault least likely to show is the atom, of which a glance expects 100 rows and needs 3.
TEST(Glance, PassesADensityAndSeesWhatMovesAnEstimateFromBins) {
  const auto glance =
      [](const std::function<double(const std::vector<double>&, std::size_t)>& value) {
        static const std::vector<double> x = draw(*normal_law(), 100'000);
        static const EstimateOptions options;
        std::vector<double> changed(x.size());
        for (std::size_t i = 0; i < x.size(); ++i) changed[i] = value(x, i);
        return Measurements::at_a_glance(samples_of(DataTable::of(changed, 1), options)[0],
                                         options);
      };
  const auto far = glance([](const auto& x, std::size_t i) { return i == 7 ? -999 : x[i]; });
  ASSERT_TRUE(far);
  EXPECT_EQ(far->extent(0).range.low, -999);
  EXPECT_FALSE(glance([](const auto& x, std::size_t i) { return x[i / 2]; }));
  EXPECT_FALSE(glance([](const auto& x, std::size_t i) { return std::round(1e4 * x[i]); }));
  EXPECT_FALSE(glance([](const auto& x, std::size_t i) { return i % 100 == 0 ? 0 : x[i]; }));
  EXPECT_FALSE(glance([](const auto& x, std::size_t i) { return as_real(i % 9) + 1e-6 * x[i]; }));
}

TEST(Glance, ServesTheComparisonsThatRareTiesDoNotMove) {
  constexpr std::size_t n = 30'000;
  std::vector<double> points = draw(*normal_law(), 2 * n);
  for (std::size_t i = 0; i < n; ++i) points[2 * i + 1] += points[2 * i];
  const auto estimates = [&](bool with_error) {
    const EstimatorList list(yaml("[gaussian, ksg, {type: plugin, partition: {bins: 8}}]"), {});
    return mutual_information(list, DataTable::of(points, 2), {{0}, {1}, {}},
                              {.with_error = with_error});
  };
  const auto is_spread = [](const DataEstimate& own) {
    return own.reading.back().starts_with("rounded values spread");
  };
  points[2] = points[0];
  const std::vector<DataEstimate> quick = estimates(false), full = estimates(true);
  EXPECT_FALSE(is_spread(quick[2]));
  EXPECT_EQ(quick[2].value, full[2].value);
  EXPECT_TRUE(is_spread(quick[1]));
  EXPECT_EQ(quick[0].value, full[0].value);
  EXPECT_NEAR(full[0].value, std::numbers::ln2 / 2, z_limit * std::sqrt(0.5 / n));
  EXPECT_LT(full[0].low, full[0].value);
  for (double& x : points) x = std::round(10 * x) / 10;
  EXPECT_TRUE(is_spread(estimates(false)[2]));
}

TEST(EstimatorList, KeepsTheEstimatorsOfEachQuestionApart) {
  const EstimatorList list(yaml("knn"), {});
  const std::vector<double> x = draw(*normal_law(), 200);
  const DataTable table = DataTable::of(x, 1);
  const double entropy = estimate(list, table, {})[0].value;
  const Named<Sampler> law{normal_law(), "normal"};
  EXPECT_EQ(divergence(list, table, law, {})[0].value,
            divergence(EstimatorList(yaml("knn"), {}), table, law, {})[0].value);
  EXPECT_EQ(estimate(list, table, {})[0].value, entropy);
  EXPECT_THROW(estimate(list, table, {.discrete = true}), InputError);
  EXPECT_THROW(estimate(list, std::vector<DataSample>(), {}), InputError);
}

TEST(Extent, LeavesOutTheFurthestTenth) {
  for (std::size_t n = 2; n < 200; ++n) {
    std::vector<double> x = draw(*lognormal_law(0, 0.3), n, std::int64_t(n));
    const Extent extent = Levels(x).extent;
    for (double& value : x) value = std::abs(value - extent.median);
    std::ranges::sort(x, std::greater());
    EXPECT_EQ(extent.spread, x[(n - 1) / 10]);
  }
}

TEST(LabelTally, CountsLabelsOfAnySizeAndTheirRuns) {
  const std::vector<double> labels{0.0, -0.0, 5e-324, 1, 1, -1, 0.5, 1e15, 1e15, 1e15, 70'000, 1};
  const LabelTally tally = LabelTally::of<double>(labels);
  EXPECT_THAT(tally.counts, ElementsAre(1, 1, 1, 1, 2, 3, 3));
  EXPECT_EQ(tally.runs, 8);
  const std::vector<std::int64_t> whole{INT64_MIN, INT64_MAX, -3, -3, 100, INT64_MIN, 0};
  EXPECT_THAT(LabelTally::of<std::int64_t>(whole).counts, ElementsAre(1, 1, 1, 2, 2));
  EXPECT_EQ(LabelTally::of<std::int64_t>(whole).runs, 6);
}

}  // namespace
}  // namespace entrosim::test
