#include <rapidcheck.h>

#include <cmath>

#include "support/support.hpp"

namespace entrosim::test {
namespace {

TEST(Levels, SpreadEachValueOverWhatWasRoundedToIt) {
  std::vector<double> column;
  for (const auto& [value, count] : std::vector<std::pair<double, int>>{
           {9.8, 10}, {9.9, 10}, {10, 55}, {11, 100}, {12, 90}, {40, 1}})
    column.insert(column.end(), count, value);
  const std::vector<Catchment> found = Levels(column).catchments();
  EXPECT_NEAR(found[1].width, 0.1, 1e-12);
  EXPECT_NEAR(10 + found[2].centre - found[2].width / 2, 9.95, 1e-12);
  EXPECT_NEAR(10 + found[2].centre + found[2].width / 2, 10.5, 1e-12);
  EXPECT_NEAR(found[4].width, 1, 1e-12);
  EXPECT_NEAR(found[5].width, 0.1, 1e-12);
}

TEST(Levels, JoinValuesThatDifferInTheirLastBitsAlone) {
  EXPECT_EQ(Levels(std::vector{0.3, 0.1 + 0.2, 0.0, 0.1 + 0.2 - 0.3, 1.0}).size(), 3);
  std::vector<double> seconds;
  for (int i = 0; i < 1000; ++i) seconds.push_back(1.7e9 + 1e-3 * i);
  EXPECT_FALSE(Levels(seconds).has_repeats());
}

// No refusal is a false alarm that a seed could excuse: each of these is an ordinary data set.
TEST(Checks, PassOrdinaryRoundedData) {
  const std::vector<std::string> laws{"normal", "exponential", "lognormal",
                                      "{type: student_t, df: 2}", "{type: uniform, high: 4}"};
  EXPECT_TRUE(rc::check([&] {
    const DistributionPtr law = law_of(*rc::gen::elementOf(laws));
    const auto d = *rc::gen::inRange<std::size_t>(1, 6);
    const auto n = *rc::gen::element<std::size_t>(60, 200, 1000, 5000);
    const double step = *rc::gen::element(0.3, 0.1, 0.03, 0.01, 1e-3, 1e-6);
    const double carried = *rc::gen::element(0.0, 0.9);
    std::vector<double> x = draw(*law, n * d, *rc::gen::inRange(0, 1000));
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += i % d > 0 ? carried * x[i - 1] : 0;
    const double exact = estimate(Knn(4), PointSet{x, d}).value;
    for (double& value : x) value = std::round(value / step) * step;
    // An edge adds up to 0.35 of a step on each axis, and the spreading some noise.
    RC_ASSERT(std::abs(estimate(Knn(4), PointSet{x, d}).value - exact) <
              0.5 * step * d + 4 / std::sqrt(n));
  }));
}

}  // namespace
}  // namespace entrosim::test
