#include "random/gaussian.hpp"

#include <cmath>
#include <numbers>

#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

TEST(Gaussian, VectorsAgreeWithThePlainTransform) {
  on_every_instruction_set([] {
    for (std::int64_t realization = 0; realization < 200; ++realization) {
      std::array<std::uint64_t, 256> words{};
      RandomEngine(Stream("transform"), realization).fill(words);
      std::array<double, 256> values{};
      RandomEngine engine(Stream("transform"), realization);
      draw_normals(engine, 3, 2, values);
      for (std::size_t i = 0; i < 128; ++i) {
        const double radius = std::sqrt(-2 * std::log(unit_interval(words[i])));
        const double angle = 2 * std::numbers::pi * (unit_interval(words[128 + i]) - 0.5);
        ASSERT_NEAR(values[i], 3 + 2 * radius * std::cos(angle), 1e-14);
        ASSERT_NEAR(values[128 + i], 3 + 2 * radius * std::sin(angle), 1e-14);
      }
    }
  });
}

// Vectors and single draws share one engine; a word used twice would show in the sum's spread.
TEST(Gaussian, DrawsOfAnyLengthAreNormalAndIndependent) {
  const std::vector<double> cuts{-infinity, -4, -3, -2, -1, -0.3, 0, 0.3, 1, 2, 3, 4, infinity};
  std::vector<double> expected;
  for (std::size_t i = 1; i < cuts.size(); ++i)
    expected.push_back(normal_cdf(cuts[i]) - normal_cdf(cuts[i - 1]));
  const auto cell = [&](double z) { return std::ranges::upper_bound(cuts, z) - cuts.begin() - 1; };

  for (const std::size_t size : {5, 16, 37, 300}) {
    std::vector<double> singles(expected.size());
    std::vector<double> sums(expected.size());
    std::vector<double> values(2 * size);
    for (std::int64_t realization = 0; realization < 20'000; ++realization) {
      RandomEngine engine(Stream("lengths"), realization);
      draw_normals(engine, 0, 1, std::span(values).first(size));
      draw_normals(engine, 0, 1, std::span(values).last(size));
      for (const double z : values) ++singles[cell(z)];
      ++sums[cell(sum_of(values) / std::sqrt(values.size()))];
    }
    EXPECT_GT(chi_square_p_value(singles, expected), false_alarm) << size;
    EXPECT_GT(chi_square_p_value(sums, expected), false_alarm) << size;
  }
}

}  // namespace
}  // namespace entrosim::test
