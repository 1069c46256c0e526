#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "random/shuffle.hpp"
#include "support/support.hpp"

namespace entrosim::test::point_divergences {
namespace {

using Points = std::vector<double>;

EstimatorPtr make(const Node& node, std::int64_t n, std::int64_t m, std::size_t d) {
  const DivergenceMethod& method = Registry<DivergenceMethod>::find(node);
  const SampleShape shape{n, d};
  Arguments arguments(node, method.about.name, method.about.parameters, shape.variables());
  const EstimatorPtr estimator = method.make(arguments, {.subject = Subject::divergence, .m = m});
  estimator->check(shape);
  return estimator;
}

Observation observed(const Points& p, const Points& q, std::size_t d) {
  Observation observation;
  observation.assign({p, d});
  observation.second().assign({q, d});
  return observation;
}

double between(const Node& estimator, const Points& p, const Points& q, std::size_t d) {
  Observation both = observed(p, q, d);
  return make(estimator, std::ssize(both.sample()), std::ssize(both.second()), d)->apply(both);
}

double between(const std::string& estimator, const Points& p, const Points& q, std::size_t d = 1) {
  return between(yaml(estimator), p, q, d);
}

constexpr std::array types{"knn", "knn_renyi, order: 0.5", "henze_penrose"};

TEST(PointDivergences, MatchTheReference) {
  const Node file = reference("neighbours");
  for (const Node& row : table(file, "divergences")) {
    const Points p = read_numbers(*row.find("p")), q = read_numbers(*row.find("q"));
    const auto d = static_cast<std::size_t>(number(row, "d"));
    for (const Node& own : table(row, "values")) {
      EXPECT_TRUE(close(between(*own.find("estimator"), p, q, d), number(own, "value"), 1e-10))
          << yaml_line(own);
    }
    const Interval bounds = bayes_error_bounds(between("henze_penrose", p, q, d),
                                               as_real(p.size()) / as_real(p.size() + q.size()));
    const std::vector<double> expected = read_numbers(*row.find("bayes_bounds"));
    EXPECT_TRUE(close(bounds.low, expected[0], 1e-10));
    EXPECT_TRUE(close(bounds.high, expected[1], 1e-10));
  }
}

TEST(PointDivergences, StandardiseByThePooledDeviation) {
  const Points p = draw(*normal_law(), 600, 1), q = draw(*normal_law(2, 3), 900, 2);
  const auto stretched = [](Points x, std::array<double, 2> factors) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] *= factors[i % 2];
    return x;
  };
  std::array<double, 2> sums{}, squares{}, factors{};
  for (std::size_t i = 0; const double x : joined(p, q))
    sums[i % 2] += x, squares[i++ % 2] += x * x;
  for (const int axis : {0, 1})
    factors[axis] = 1 / std::sqrt(squares[axis] - square(sums[axis]) / 750);
  for (const char* type : types) {
    EXPECT_NEAR(
        between(fmt::format("{{type: {}, rescale: standardise}}", type), stretched(p, {1e-9, 1e9}),
                stretched(q, {1e-9, 1e9}), 2),
        between(fmt::format("{{type: {}}}", type), stretched(p, factors), stretched(q, factors), 2),
        1e-11);
  }
}

TEST(PointDivergences, IgnoreAScaleAndTheOrderOfRows) {
  for (const std::size_t d : {1, 2, 7}) {
    const Points p = draw(*normal_law(), 500 * d, 1), q = draw(*normal_law(1, 2), 2100 * d, 2);
    for (const double scale : {0x1p-900, 0x1p900}) {
      const auto moved = [&](const Points& x) {
        Points own(x.rbegin(), x.rend());
        for (double& value : own) value *= scale;
        return own;
      };
      for (const char* type : types) {
        const std::string estimator = fmt::format("{{type: {}}}", type);
        EXPECT_NEAR(between(estimator, moved(p), moved(q), d), between(estimator, p, q, d), 1e-12);
      }
    }
  }
}

TEST(PointDivergences, FollowTheSecondSampleWhenOnlyItChanges) {
  const Points p = draw(*normal_law(), 600, 1), q = draw(*normal_law(1, 2), 600, 2);
  Observation both = observed(p, draw(*normal_law(), 600, 3), 2);
  KnnDivergence(4).apply(both);
  both.second().assign({q, 2});
  EXPECT_EQ(KnnDivergence(4).apply(both), between("knn", p, q, 2));
}

TEST(PointDivergences, SayWhatIsWrong) {
  const Points x{0, 1, 3, 7, 15, 31};
  const auto refused = [](const char* estimator, const Points& p, const Points& q,
                          std::size_t d = 1) {
    return refusal([&] { between(estimator, p, q, d); });
  };
  EXPECT_THAT(refused("knn", x, {2, 4, 5}), HasSubstr("4 points in the second sample"));
  EXPECT_THAT(refused("knn", {2, 4, 5, 6}, x), HasSubstr("smaller k"));
  EXPECT_THAT(refused("{type: knn_renyi, order: 5}", x, x), HasSubstr("order"));
  EXPECT_THAT(refused("{type: knn_renyi, order: 1}", x, x), HasSubstr("use knn"));
  EXPECT_THAT(refused("henze_penrose", x, {}), HasSubstr("points in both samples"));
  EXPECT_THAT(refused("{type: henze_penrose, rescale: standardise}", {0, 1, 2, 1}, {3, 1}, 2),
              HasSubstr("leave it out"));
  EXPECT_THROW(between("{type: knn, k: 1}", x, {3, 4}), TieError);
  EXPECT_THROW(between("{type: knn, k: 1}", {2, 2, 4}, x), TieError);
  EXPECT_THROW(between("henze_penrose", {2, 2}, {2}), TieError);
  Observation unlike = observed(x, x, 1);
  unlike.second().assign({x, 2});
  EXPECT_THAT(refusal([&] { HenzePenrose().apply(unlike); }), HasSubstr("the same axes"));
}

TEST(HenzePenrose, AveragesZeroOverAllShufflesWhichItsTreeServes) {
  for (const std::size_t d : {1, 3}) {
    const Points p = draw(*normal_law(), 2 * d, 1), q = draw(*normal_law(), 4 * d, 2);
    const Points pool = joined(p, q);
    const HenzePenrose estimator(Rescale::standardise);
    Observation both = observed(p, q, d), anew;
    const Estimator::Shuffled shuffled = estimator.shuffled(both);
    std::vector<std::uint32_t> order = indices_below(6);
    double sum = 0;
    do {
      anew.assign({pool, d}, std::span(order).first(2));
      anew.second().assign({pool, d}, std::span(order).subspan(2));
      ASSERT_EQ(shuffled(order), estimator.apply(anew));
      sum += shuffled(order);
    } while (std::ranges::next_permutation(order).found);
    EXPECT_NEAR(sum, 0, 1e-11);
  }
}

// Any tree that is blind to the samples gives a standard deviation of about 1/√(n + m) = 0.016.
TEST(HenzePenrose, IsNotMisledByTies) {
  for (const std::size_t d : {1, 2}) {
    Points p = draw(*normal_law(), 2000 * d, 1), q = draw(*normal_law(), 2000 * d, 2);
    for (Points* sample : {&p, &q}) {
      for (double& x : *sample) x = std::round(2 * x);
    }
    EXPECT_NEAR(between("henze_penrose", p, q, d), 0, z_limit * 0.016);
  }
}

}  // namespace
}  // namespace entrosim::test::point_divergences
