#include <algorithm>
#include <cmath>
#include <numbers>

#include "distributions/cumulative_table.hpp"
#include "estimators/permutation_test.hpp"
#include "estimators/read_estimators.hpp"
#include "random/shuffle.hpp"
#include "support/support.hpp"

namespace entrosim::test::from_cells {
namespace {

using Column = std::vector<double>;

const Column u{3, 2, 1, 1, 3, 2, 1, 2, 2, 2, 1, 3, 3, 2, 2,
               3, 2, 1, 1, 2, 1, 3, 1, 2, 1, 3, 2, 3, 1, 1};
const Column v{3, 4, 4, 1, 4, 2, 1, 2, 2, 2, 1, 4, 2, 2, 2,
               3, 2, 2, 1, 4, 1, 3, 1, 3, 2, 3, 2, 4, 3, 1};
const Column w{2, 2, 2, 1, 2, 1, 2, 2, 2, 1, 1, 2, 1, 1, 2,
               1, 1, 1, 2, 2, 2, 1, 1, 1, 2, 1, 2, 2, 2, 2};
const Column a{-0.8004, 0.2945, -2.2119, 2.2682,  0.6109,  -0.5797, 0.907,
               -0.5625, 0.3775, -1.4544, -0.7833, 0.011,   -1.4982, 1.0384,
               -0.6754, 0.6093, -0.3771, 1.243,   -0.2307, 0.6589};
const Column b{-2.8541, 2.1188,  -7.6552, 5.9146,  1.66,    -2.2052, 2.049,
               0.6817,  -0.5732, -5.8388, -4.2655, 1.9815,  -4.3696, 4.0679,
               -1.9272, 1.5268,  -0.5879, 3.5825,  -1.1745, 2.5482};

void load(Observation& observation, const std::vector<Column>& columns, std::size_t rows) {
  const std::span<double> points = observation.reset(rows, columns.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = columns[i % columns.size()][i / columns.size()];
}

Question information_among(std::size_t axes, bool are_labels) {
  return {Subject::mutual_information,
          std::vector<bool>(axes, are_labels),
          {{0}, {1}, axes > 2 ? AxisBlocks::Axes{2} : AxisBlocks::Axes{}}};
}

EstimatorPtr read(const std::string& estimator, const Question& question, SampleShape shape) {
  return EstimatorReader({shape, false, nullptr, nullptr, question})(yaml(estimator)).object;
}

double information(const std::string& estimator, const std::vector<Column>& columns,
                   bool are_labels = true) {
  Observation observation;
  load(observation, columns, columns[0].size());
  return read(estimator, information_among(columns.size(), are_labels),
              {std::ssize(columns[0]), columns.size()})
      ->apply(observation);
}

void spell_out(const std::vector<std::size_t>& counts, Sample& sample) {
  Column symbols;
  for (double symbol = 0; const std::size_t count : counts)
    symbols.insert(symbols.end(), count, symbol++);
  sample.assign({symbols, 1});
}

// The values are from an independent program, by whole tables.
TEST(CountInformation, MatchesTheReference) {
  for (const auto& [estimator, plain, conditional] :
       std::vector<std::tuple<std::string, double, double>>{
           {"plugin", 0.433928894984, 0.501428890839},
           {"miller_madow", 0.367262228317, 0.451428890839},
           {"jackknife", 0.29260427682, 0.3390542366},
           {"grassberger", 0.335052290616, 0.163600843601},
           {"chao_shen", 0.199418275062, 0.24652209467},
           {"dirichlet", 0.271501301437, 0.168646234747},
           {"shrinkage", 0.190600576874, 0.104730099932}}) {
    EXPECT_NEAR(information(estimator, {u, v}), plain, 1e-10) << estimator;
    EXPECT_NEAR(information(estimator, {u, v, w}), conditional, 1e-10) << estimator;
  }
  EXPECT_NEAR(information("{type: plugin, partition: {bins: 3}}", {a, b}, false), 0.544598102313,
              1e-10);
  EXPECT_NEAR(information("{type: plugin, partition: {quantiles: 3}}", {a, b}, false),
              0.695718721954, 1e-10);
  EXPECT_EQ(information("plugin", {{1, 1, 1, 2, 2, 2}, {1, 2, 3, 1, 2, 3}}), 0);
}

TEST(CountInformation, RefusesWhatTheIdentityDoesNotGive) {
  EXPECT_THAT(refusal([] { information("{type: plugin, order: 2}", {u, v}); }),
              HasSubstr("remove 'order'"));
  EXPECT_THAT(refusal([] { information("plugin", {a, b}, false); }), HasSubstr("give it some"));
  EXPECT_THAT(refusal([] { information("knn", {a, b}, false); }),
              HasSubstr("'knn' estimates an entropy"));
  EXPECT_THAT(refusal([] { information("{type: plugin, partition: {bins: 2}}", {u, v}); }),
              HasSubstr("labels need no bins"));
}

TEST(CountDivergence, MatchesTheReference) {
  Sample p, q;
  spell_out({9, 4, 2, 0}, p);
  spell_out({3, 5, 8, 4}, q);
  EXPECT_NEAR(CountDivergence().estimate(p, q), 0.702505250486, 1e-10);
  EXPECT_EQ(CountDivergence().estimate(q, p), infinity);
  EXPECT_EQ(CountDivergence({.order = 2}).estimate(q, p), infinity);
  EXPECT_NEAR(CountDivergence({}, 0.5).estimate(p, q), 0.518120573346, 1e-10);
  EXPECT_NEAR(CountDivergence({}, 0.5).estimate(q, p), 0.555736330991, 1e-10);
  for (const auto& [first, second] : {std::pair(&p, &q), std::pair(&q, &p)}) {
    EXPECT_NEAR(CountDivergence({.order = 0.5}).estimate(*first, *second), 0.473625609097, 1e-10);
    EXPECT_NEAR(CountDivergence({Divergence::Kind::jensen_shannon}).estimate(*first, *second),
                0.176611643446, 1e-10);
  }
  // Σ p²/q = (81/3 + 16/5 + 4/8)·20/225.
  EXPECT_NEAR(CountDivergence({.order = 2}).estimate(p, q), std::log(30.7 * 20 / 225), 1e-12);
  EXPECT_NEAR(CountDivergence({.order = 1 + 1e-11}).estimate(p, q), 0.702505250486, 1e-10);
}

TEST(CountDivergence, CountsSortedSamplesAsAnyOthers) {
  const auto bins = std::make_shared<Binning>(std::vector{AxisBins{.edges = {0, 1, 3, 4, 9}}});
  const CountDivergence estimator({}, 0.5, {bins});
  Sample p, q, sorted_p, sorted_q;
  const auto fill = [](Sample& plain, Sample& sorted, std::size_t n, double top) {
    const std::span<double> x = plain.reset(n, 1);
    for (std::size_t i = 0; i < n; ++i)  // with values on each edge
      x[i] = std::round(2 * top * as_real(i) / as_real(n)) / 2;
    std::ranges::copy(x, sorted.reset_sorted(n, Stream("order"), 0).begin());
  };
  fill(p, sorted_p, 300, 9);
  fill(q, sorted_q, 500, 3.5);
  EXPECT_EQ(estimator.estimate(sorted_p, sorted_q), estimator.estimate(p, q));
  fill(q, sorted_q, 500, 10);
  EXPECT_THROW(estimator.estimate(sorted_p, sorted_q), ValueError);
}

TEST(CountDivergence, OfSamplesApartIsAsLargeAsItCanBe) {
  Sample p, q;
  spell_out({3, 4}, p);
  spell_out({0, 0, 5, 1, 9}, q);
  EXPECT_NEAR(CountDivergence({Divergence::Kind::jensen_shannon}).estimate(p, q), std::numbers::ln2,
              1e-14);
  EXPECT_EQ(CountDivergence({.order = 0.5}).estimate(p, q), infinity);
}

// Under the exponential law, −ln(1 − u) has the image u.
TEST(AgainstKnown, IsMinusTheEntropyOfTheImages) {
  const Column images{0.1, 0.15, 0.4, 0.45, 0.7, 0.99};
  Observation given, moved;
  load(given, {mapped(images, [](double x) { return -std::log1p(-x); })}, images.size());
  load(moved, {images}, images.size());
  const auto knn = std::make_shared<Knn>(2);
  EXPECT_NEAR(AgainstKnown(knn, exponential_law()).apply(given), -knn->apply(moved), 1e-12);
  EXPECT_THAT(refusal([&] { AgainstKnown(knn, uniform_law()).apply(given); }),
              HasSubstr("outside the reference law"));
  EXPECT_THAT(refusal([&] { AgainstKnown(knn, normal_law(0, 0.1)).apply(given); }),
              HasSubstr("less than 1e-308"));
  EXPECT_THAT(
      refusal([&] { AgainstKnown(knn, multivariate_normal_law({0, 0}, {{1, 0.5}, {0.5, 1}})); }),
      HasSubstr("product"));
}

// Under Laplace's law, the images of x and y on one side lie |exp(−|x|) − exp(−|y|)|/2 apart. Each
// point's nearest is on its own side, so at k = 1 the estimates follow from those distances.
TEST(AgainstKnown, KeepsTheDigitsOfBothTails) {
  const Column points{-90, -60, -50, -1, -0.8, 1, 1.3, 45, 70, 200};
  const Column nearest{-60, -90, -60, -0.8, -1, 1.3, 1, 70, 200, 70};
  Observation given, evenly;
  load(given, {points}, points.size());
  load(evenly, {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, points.size());  // whose distances are all 1
  double mean_log = 0, mean_root = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double gap =
        std::abs(std::exp(-std::abs(points[i])) - std::exp(-std::abs(nearest[i]))) / 2;
    mean_log += std::log(gap) / 10;
    mean_root += std::pow(gap, 0.01) / 10;
  }
  const auto knn = std::make_shared<Knn>(1);
  EXPECT_NEAR(AgainstKnown(knn, laplace_law()).apply(given), -knn->apply(evenly) - mean_log, 1e-9);
  const EstimatorPtr renyi =
      read_estimator(yaml("{type: knn_renyi, k: 1, order: 0.99}"), {10, 1}).object;
  EXPECT_NEAR(AgainstKnown(renyi, laplace_law()).apply(given),
              -renyi->apply(evenly) - std::log(mean_root) / 0.01, 1e-9);
}

TEST(AgainstKnown, TheTableOfAStudyAgreesWithTheLaw) {
  for (const std::string name :
       {"{type: normal, mean: 1e6}", "{type: student_t, df: 1}", "{type: gamma, shape: 0.2}",
        "laplace", "{type: beta, a: 3, b: 0.5}",
        "{type: mixture, components: [uniform, {type: normal, mean: 30, sd: 0.01}]}"}) {
    const DensityPtr law = density_of(law_of(name));
    Column points(20'000);
    RandomEngine engine(Stream(name), 0);
    law->sample(engine, points);
    Column images = points;
    CumulativeTable(*law).apply(images, 1);
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_NEAR(images[i], cumulative(*law, points[i]), 1e-13) << name << " at " << points[i];
  }
}

// Of the 5,040 pairings of the first seven rows, 3,600 reach the estimate.
TEST(PermutationTest, DrawsEachPairingAlike) {
  Observation observation;
  load(observation, {u, v}, 7);
  const Question question = information_among(2, true);
  const EstimatorPtr plugin = read("plugin", question, {7, 2});
  const Estimator::Shuffled shuffled = plugin->shuffled(observation);
  std::vector<std::uint32_t> order = indices_below(7);
  int reaching = 0;
  do {
    reaching += shuffled(order) >= 0.608158369877 - 1e-10 ? 1 : 0;
  } while (std::ranges::next_permutation(order).found);
  EXPECT_EQ(reaching, 3600);
  RandomEngine engine(Stream("pairings"), 0);
  EXPECT_TRUE(
      plausible_share(PermutationTest(*plugin, observation, question).reaching(100'000, engine),
                      100'000, 5.0 / 7, 5.0 / 7));
}

// X and Y both equal Z, so no shuffle within Z's labels changes a row.
TEST(PermutationTest, ShufflesWithinTheLabelsThatAreGiven) {
  Observation observation;
  load(observation, {u, u, u}, u.size());
  RandomEngine engine(Stream("strata"), 0);
  const auto p_value = [&](const Question& question) {
    return permutation_p_value(*read("plugin", question, {30, 3}), observation, question, 99,
                               engine);
  };
  EXPECT_EQ(p_value(information_among(3, true)), 1);
  EXPECT_EQ(p_value(information_among(2, true)), 0.01);
  // In strata of two unlike rows every shuffle gives ln 2, which few shuffles of all rows reach.
  const auto rows = indices_below(30);
  const Column side = mapped(rows, [](std::uint32_t row) -> double { return row % 2; });
  const Column pair = mapped(rows, [](std::uint32_t row) { return std::floor(row / 2.0); });
  load(observation, {side, side, pair}, rows.size());
  EXPECT_EQ(p_value(information_among(3, true)), 1);
  EXPECT_THAT(refusal([] { PermutationTest::require_testable(information_among(3, false)); }),
              HasSubstr("only on labels"));
}

}  // namespace
}  // namespace entrosim::test::from_cells
