#include "information/exact_counts.hpp"

#include <rapidcheck.h>

#include <cmath>

#include "information/convolve.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

double odd_term(std::size_t bin, std::int64_t k) {
  return std::sqrt(static_cast<double>(k * (bin + 1)));
}

struct Enumerated {
  long double outside = 0, inside = 0, first = 0, second = 0;

  void visit(const CountLimits& limits, std::size_t bin, std::int64_t rest, long double log_p,
             long double y, bool in_range) {
    if (bin == limits.ranges.size()) {
      const long double p = std::exp(log_p + std::lgamma(limits.n + 1.0L));
      (in_range ? inside : outside) += p;
      first += in_range ? p * y : 0;
      second += in_range ? p * y * y : 0;
      return;
    }
    for (std::int64_t k = bin + 1 == limits.ranges.size() ? rest : 0; k <= rest; ++k) {
      visit(limits, bin + 1, rest - k,
            log_p + k * std::log(static_cast<long double>(limits.probabilities[bin])) -
                std::lgamma(k + 1.0L),
            y + odd_term(bin, k), in_range && limits.ranges[bin].holds(k));
    }
  }
};

TEST(ExactCounts, MatchEnumerationForAnyRanges) {
  EXPECT_TRUE(rc::check([] {
    const auto pick = [](int low, int high) {
      return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
    };
    const int n = pick(1, 30);
    std::vector<double> p(pick(1, 4));
    for (double& x : p) x = std::pow(0.5, pick(0, 12));
    const double total = sum_of(p);
    CountLimits limits{n, p, {}};
    for (double& x : p) {
      x /= total;
      const int centre = static_cast<int>(n * x);
      limits.ranges.push_back({pick(0, centre + 1), pick(centre, n)});
    }
    Enumerated exact;
    exact.visit(limits, 0, n, 0, 0, true);
    const RestrictedMoments found = moments_inside(limits, odd_term);
    RC_ASSERT(
        static_cast<bool>(close(std::exp(log_probability_outside(limits)), exact.outside, 1e-10)));
    RC_ASSERT(static_cast<bool>(close(std::exp(found.log_probability), exact.inside, 1e-10)));
    if (exact.inside == 0) return;
    const long double mean = exact.first / exact.inside;
    RC_ASSERT(static_cast<bool>(close(found.mean, mean, 1e-10)));
    RC_ASSERT(static_cast<bool>(
        close(found.variance, exact.second / exact.inside - mean * mean, 1e-8, 1e-13)));
  }));
}

TEST(ExactCounts, ARangeMayReachBeyondTheSampleSize) {
  const std::vector<double> p{0.5, 0.5};
  const RestrictedMoments first_count =
      moments_inside({10, p, {{0, 15}, {0, 15}}},
                     [](std::size_t j, std::int64_t k) { return j == 0 ? as_real(k) : 0; });
  EXPECT_NEAR(first_count.log_probability, 0, 1e-12);
  EXPECT_NEAR(first_count.mean, 5, 1e-12);
  EXPECT_NEAR(first_count.variance, 2.5, 1e-12);
}

// Long doubles reach 1e-4900. With two bins, each excursion is also the other bin's.
TEST(ExactCounts, MatchEnumerationBelowTheRangeOfDoubles) {
  const std::vector<double> two{0.5, 0.5};
  const std::vector<double> three{0.25, 0.25, 0.5};
  for (const CountLimits& limits : {CountLimits{5000, two, {{250, 4750}, {250, 4750}}},
                                    CountLimits{2600, three, {{0, 2000}, {0, 2000}, {20, 2600}}}}) {
    Enumerated exact;
    exact.visit(limits, 0, limits.n, 0, 0, true);
    ASSERT_LT(exact.outside, 1e-600L);
    EXPECT_NEAR(log_probability_outside(limits), static_cast<double>(std::log(exact.outside)),
                1e-9);
  }
}

TEST(Convolution, VectorKernelAgreesWithThePlainSum) {
  on_every_instruction_set([] {
    RandomEngine engine(Stream("convolve"), 0);
    for (int round = 0; round < 50; ++round) {
      const auto window = [&] {
        Window made{static_cast<std::int64_t>(engine() % 40),
                    std::vector<double>(1 + engine() % 70)};
        for (double& weight : made.weights) weight = engine.uniform();
        return made;
      };
      const Window a = window();
      const Window b = window();
      Window sum = window();
      Window expected = sum;
      add_convolution(a, b, 2, sum);
      for (std::int64_t s = sum.first; s <= sum.last(); ++s) {
        for (std::int64_t k = std::max(a.first, s - b.last()); k <= std::min(a.last(), s - b.first);
             ++k) {
          expected.weights[s - sum.first] +=
              2 * a.weights[k - a.first] * b.weights[s - k - b.first];
        }
        ASSERT_TRUE(close(sum.weights[s - sum.first], expected.weights[s - sum.first], 1e-13));
      }
    }
  });
}

}  // namespace
}  // namespace entrosim::test
