#include <rapidcheck.h>

#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "random/multinomial.hpp"
#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// P[K ≥ k] from Boost's incomplete beta function, which the samplers do not use.
double binomial_at_least(std::int64_t k, std::int64_t n, Chance chance) {
  if (k <= 0 || k > n) return k <= 0 ? 1 : 0;
  const auto a = static_cast<double>(k);
  const auto b = static_cast<double>(n - k + 1);
  return chance.p <= 0.5 ? beta_lower(a, b, chance.p) : beta_upper(b, a, chance.q);
}

/// Tests draws in cells half a standard deviation wide, out to 5σ, and each far tail by itself.
void expect_binomial(const std::vector<std::int64_t>& draws, std::int64_t n, Chance chance) {
  const double mean = static_cast<double>(n) * chance.p;
  const double sd = std::sqrt(mean * chance.q);
  std::vector<std::int64_t> cuts{0, n + 1};
  for (int half = -10; half <= 10; ++half) {
    cuts.push_back(
        std::clamp<std::int64_t>(std::llround(mean + half * std::max(sd / 2, 1.0)), 0, n));
  }
  std::ranges::sort(cuts);
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  std::vector<double> seen(cuts.size() - 1);
  for (const std::int64_t k : draws)
    ++seen.at(std::ranges::upper_bound(cuts, k) - cuts.begin() - 1);
  std::vector<double> expected;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    expected.push_back(binomial_at_least(cuts[i - 1], n, chance) -
                       binomial_at_least(cuts[i], n, chance) + 1e-15);
  }
  EXPECT_GT(chi_square_p_value(seen, expected), false_alarm) << "n = " << n << ", p = " << chance.p;
  for (const std::size_t end : {std::size_t{0}, seen.size() - 1}) {
    const double p = std::min(1.0, expected[end]);
    EXPECT_TRUE(plausible_share(static_cast<std::int64_t>(seen[end]), std::ssize(draws), p, p))
        << "n = " << n;
  }
}

/// Counts by bin, from realization `first` on.
std::vector<std::vector<std::int64_t>> draw_counts(const Multinomial& law, std::size_t bins,
                                                   std::int64_t first, int draws) {
  Multinomial::Sampler sampler(law, Stream("counts"));
  std::vector counts(bins, std::vector<std::int64_t>(draws));
  for (int r = 0; r < draws; ++r) {
    for (const auto [bin, count] : sampler.occupied(first + r)) counts[bin][r] = count;
  }
  return counts;
}

/// Draws in vectors, each from its own number of trials.
std::vector<std::int64_t> draw_batch(std::vector<double> trials, double p, float slack = 0) {
  std::vector<double> counts(trials.size());
  BinomialBatch(Stream("batch"), std::llround(trials[0]), slack)
      .draw(std::vector{Split(p)}, trials, counts);
  return {counts.begin(), counts.end()};
}

TEST(Philox, GivesTheKnownAnswers) {
  constexpr std::uint64_t ones = ~std::uint64_t{0};
  EXPECT_THAT(philox::generate(0, {0, 0}), ElementsAre(0xe169c58d6627e8d5, 0x9b00dbd8bc57ac4c));
  EXPECT_THAT(philox::generate(ones, {ones, ones}),
              ElementsAre(0x41c83b0e408f276d, 0x6d5451fda20bc7c6));
  EXPECT_THAT(philox::generate(0x299f31d0a4093822, {0x85a308d3243f6a88, 0x0370734413198a2e}),
              ElementsAre(0x94fdccebd16cfe09, 0x24126ea15001e420));
}

TEST(Philox, VectorTwinAgreesAcrossACarry) {
  on_every_instruction_set([] {
    std::vector<std::uint64_t> first(104);
    std::vector<std::uint64_t> second(104);
    philox::generate_many(77, {5, 0xFFFFFFF0}, first, second);
    for (std::uint64_t i = 0; i < first.size(); ++i) {
      ASSERT_THAT(philox::generate(77, {5, 0xFFFFFFF0 + i}), ElementsAre(first[i], second[i]));
    }
  });
}

TEST(Stream, RealizationsAndPurposesShareNoWords) {
  std::set<std::uint64_t> words;
  for (const char* name : {"a", "b"}) {
    for (const std::int64_t realization : {0LL, 1LL, 1LL << 32}) {
      RandomEngine engine(Stream(name), realization);
      LaneEngine lane(Stream(name), realization, 1);
      for (int i = 0; i < 200; ++i) words.insert({engine(), lane()});
    }
  }
  EXPECT_EQ(words.size(), 2400);
}

TEST(Alias, EncodesEachProbabilityToFiftyBits) {
  EXPECT_TRUE(rc::check([] {
    std::vector<double> p;
    for (const int power :
         *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 60)))) {
      p.push_back(power == 59 && !p.empty() ? 0 : std::pow(0.6, power));
    }
    const double total = sum_of(p);
    for (double& x : p) x /= total;
    const std::vector<std::uint64_t> table = AliasTable(p).entries();
    const std::uint64_t mask = table.size() - 1;
    std::vector<long double> encoded(table.size());
    for (std::size_t column = 0; column < table.size(); ++column) {
      const long double stays = static_cast<long double>(table[column] & ~mask) * 0x1p-64L;
      encoded[column] += stays / table.size();
      encoded[table[column] & mask] += (1 - stays) / table.size();
    }
    p.resize(table.size());
    for (std::size_t i = 0; i < p.size(); ++i)
      RC_ASSERT(std::abs(encoded[i] - p[i]) <= (p[i] == 0 ? 0 : 0x1p-50));
  }));
}

TEST(Binomial, LogPmfAndTailsMatchTheIncompleteBetaFunction) {
  for (const auto& [n, p, k] : {std::tuple{10, 0.3, 2},
                                {10, 0.3, 10},
                                {800, 0.1, 150},
                                {6400, 0.1, 1250},
                                {100000, 0.5, 49000}}) {
    const Chance chance{p, 1 - p};
    const double tail = binomial_at_least(k, n, chance);
    EXPECT_TRUE(
        close(std::exp(BinomialTail::at_least(k, n, chance).log_probability()), tail, 1e-10));
    EXPECT_TRUE(close(std::exp(BinomialTail::at_most(n - k, n, chance.flipped()).log_probability()),
                      tail, 1e-10));
    EXPECT_TRUE(close(std::exp(binomial_log_pmf(k, n, chance)),
                      tail - binomial_at_least(k + 1, n, chance), 1e-10, 1e-15 * tail));
  }
  EXPECT_TRUE(close(deviance(1e12 + 1e6, 1e12), 0.5 - 1e-6 / 6 + 1e-12 / 12, 1e-14));
}

TEST(Binomial, DrawsFitAtEveryExtreme) {
  const std::vector<std::pair<std::int64_t, Chance>> laws{{1, {0.5, 0.5}},
                                                          {2, {0.1, 0.9}},
                                                          {23, {0.5, 0.5}},
                                                          {24, {0.5, 0.5}},
                                                          {1000, {0.011, 0.989}},
                                                          {1000, {0.999, 0.001}},
                                                          {1'000'000, {0.3, 0.7}},
                                                          {1'000'000'000, {0.001, 0.999}},
                                                          {1'000'000'000'000, {3e-14, 1 - 3e-14}},
                                                          {1'000'000'000'000, {1 - 2e-11, 2e-11}},
                                                          {1'000'000'000'000, {6e-17, 1}},
                                                          {1'000'000'000'000, {1e-6, 1 - 1e-6}}};
  for (const auto& [n, chance] : laws) {
    RandomEngine engine(Stream("binomial"), n);
    std::vector<std::int64_t> draws(1'000'000);
    for (std::int64_t& k : draws) k = draw_binomial(n, chance, engine);
    expect_binomial(draws, n, chance);
  }
}

TEST(Binomial, TailDrawsFitTheirConditionalLaw) {
  for (const std::int64_t edge : {20, 35, 45, 90, 100}) {
    const Chance chance{0.3, 0.7};
    RandomEngine engine(Stream("tail"), edge);
    std::vector<double> seen(101);
    std::vector<double> expected(101);
    const BinomialTail tail = BinomialTail::at_most(100 - edge, 100, chance.flipped());
    for (int i = 0; i < 100'000; ++i) ++seen.at(100 - tail.draw(engine));
    for (std::int64_t k = edge; k <= 100; ++k) {
      expected[k] = (binomial_at_least(k, 100, chance) - binomial_at_least(k + 1, 100, chance)) /
                    binomial_at_least(edge, 100, chance);
    }
    EXPECT_GT(chi_square_p_value(seen, expected), false_alarm) << edge;
  }
}

TEST(BinomialBatch, DrawsFitOnBothSidesOfEachSwitch) {
  for (const auto& [n, p] : {std::pair<std::int64_t, double>{1, 0.5},
                             {7, 0.1},
                             {80, 0.5},
                             {81, 0.5},
                             {1000, 0.039},
                             {1000, 0.041},
                             {1'000'000, 0.3},
                             {1'000'000'000'000, 6e-17},
                             {1'000'000'000'000, 5e-11},
                             {1'000'000'000'000, 0.4}})
    expect_binomial(draw_batch(std::vector(1 << 21, as_real(n)), p), n, {p, 1 - p});
}

// With a wide slack, scalar code in doubles settles every draw. The vectors must agree on each.
TEST(BinomialBatch, FloatsDecideAsDoublesWould) {
  for (const double p : {0.5, 0.13, 1e-9}) {
    for (const double mean : {0.0, 0.3, 6.0, 12.5, 39.0, 41.0, 300.0, 1e5, 4e11}) {
      if (mean / p > 1e12) continue;
      std::vector<double> trials(1 << 15);
      for (std::size_t i = 0; i < trials.size(); ++i)  // a large one takes its group to rejection
        trials[i] = std::floor(mean / p) * (mean < 20 && i % 32 == 0 ? 8 : 1) + as_real(i % 3);
      const std::vector<std::int64_t> settled = draw_batch(trials, p, 1000);
      on_every_instruction_set(
          [&] { EXPECT_TRUE(draw_batch(trials, p) == settled) << mean << ", " << p; });
    }
  }
}

TEST(BinomialTable, VectorTwinAgrees) {
  const BinomialTable small({400, 0.6, 0.3}), large({20'000, 0.6, 0.3});
  on_every_instruction_set([&] {
    RandomEngine engine(Stream("twin"), 0);
    for (int round = 0; round < 500; ++round) {
      const bool wide = round % 2 == 0;
      const BinomialTable& table = wide ? large : small;
      std::vector<std::uint16_t> words(512), trials(512), counts(512);
      for (std::uint16_t& word : words) word = static_cast<std::uint16_t>(engine());
      for (std::uint16_t& m : trials)
        m = static_cast<std::uint16_t>(wide ? 11'700 + engine() % 600 : 190 + engine() % 100);
      std::vector<std::uint16_t> rest = trials;
      LaneEngine escapes(Stream("twin"), round, 1);
      LaneEngine same = escapes;
      table.draw(rest, words.data(), counts.data(), escapes);
      for (std::size_t i = 0; i < 512; ++i) {
        const int found = table.look_up(trials[i], words[i]);
        ASSERT_EQ(counts[i],
                  found == BinomialTable::escape ? table.finish(trials[i], words[i], same) : found);
        ASSERT_EQ(rest[i], trials[i] - counts[i]);
      }
    }
  });
}

// Every word is tried, so the only sampling error is in the 200 draws that stand for an escape. A
// count's error is then below 2⁻¹⁶·√(columns/(4·200)) < 5·10⁻⁶, and the limit is six times that.
TEST(BinomialTable, WordsAndEscapesAddUpToTheExactLaw) {
  const Chance chance{0.3, 0.7};
  const BinomialTable::Shape shape(200, 1, chance.p);
  const BinomialTable table(shape);
  std::vector<double> mass(201);
  LaneEngine ties(Stream("ties"), 0, 1);
  for (int each = 0; each < 1 << 16; ++each) {
    const auto word = static_cast<std::uint16_t>(each);
    const int found = table.look_up(200, word);
    for (int i = 0; i < 200; ++i)
      mass.at(found == BinomialTable::escape ? table.finish(200, word, ties) : found) +=
          0x1p-16 / 200;
  }
  for (std::int64_t k = 0; k <= 200; ++k) {
    EXPECT_NEAR(mass[k], binomial_at_least(k, 200, chance) - binomial_at_least(k + 1, 200, chance),
                3e-5)
        << k;
  }
  // An escape from the last column lands outside the row, by the exact law.
  std::vector<double> seen(201);
  std::vector<double> expected(201);
  const auto word = static_cast<std::uint16_t>(shape.columns() - 1);
  for (int i = 0; i < 50'000; ++i) {
    LaneEngine engine(Stream("escape"), i, 1);
    const int k = table.finish(200, word, engine);
    if (k < shape.base(200) || k >= shape.base(200) + shape.columns() - 1) ++seen.at(k);
  }
  for (std::int64_t k = 0; k <= 200; ++k) {
    if (k < shape.base(200) || k >= shape.base(200) + shape.columns() - 1)
      expected[k] = std::exp(binomial_log_pmf(k, 200, chance));
  }
  ASSERT_GT(sum_of(seen), 1000);
  const double outside = sum_of(expected);
  for (double& p : expected) p /= outside;
  EXPECT_GT(chi_square_p_value(seen, expected), false_alarm);
}

// The second law has a pool, whose bins are counted as one.
TEST(Multinomial, EveryOutcomeOfASmallLawHasItsProbability) {
  const std::vector p{0.2, 0.05, 0.45, 0.3};
  std::vector<double> spread(p.begin(), p.begin() + 3);
  spread.resize(33, 0.01);
  for (const std::vector<double>& probabilities : {p, spread}) {
    const Multinomial law(6, probabilities);
    const auto check = [&](std::int64_t first, int draws) {
      const auto counts = draw_counts(law, probabilities.size(), first, draws);
      std::vector<double> seen(343);
      std::vector<double> expected(343);
      for (std::size_t r = 0; r < counts[0].size(); ++r)
        ++seen[counts[0][r] * 49 + counts[1][r] * 7 + counts[2][r]];
      for (int code = 0; code < 343; ++code) {
        const std::array k{code / 49, code / 7 % 7, code % 7,
                           6 - code / 49 - code / 7 % 7 - code % 7};
        expected[code] = k[3] < 0 ? 0 : 720;
        for (std::size_t j = 0; j < 4 && k[3] >= 0; ++j)
          expected[code] *= std::pow(p[j], k[j]) / std::tgamma(k[j] + 1);
      }
      EXPECT_GT(chi_square_p_value(seen, expected), false_alarm);
    };
    on_every_instruction_set([&] {
      check(0, static_cast<int>(law.first_tabulated()));
      check(law.first_tabulated(), 200'000);
    });
  }
}

TEST(EqualBins, EveryOutcomeOfASmallLawHasItsProbability) {
  for (const int n : {2, 9}) {
    const EqualBins law(n, 3);
    std::vector<double> seen(100), expected(100);
    for (int r = 0; r < 200'000; ++r) {
      std::array<std::uint32_t, 3> k{};
      law.draw(Stream("equal"), r, 0, k);
      ASSERT_EQ(k[0] + k[1] + k[2], n);
      ++seen[10 * k[0] + k[1]];
    }
    for (int a = 0; a <= n; ++a) {
      for (int b = 0; a + b <= n; ++b) {
        expected[10 * a + b] =
            std::tgamma(n + 1) / std::pow(3, n) /
            (std::tgamma(a + 1) * std::tgamma(b + 1) * std::tgamma(n - a - b + 1));
      }
    }
    EXPECT_GT(chi_square_p_value(seen, expected), false_alarm) << n;
  }
}

// The total of half the bins would have twice its variance if the counts were independent.
TEST(EqualBins, HalfOfManyBinsHoldABinomialShare) {
  const EqualBins law(10'000, 1500);
  std::vector<std::uint32_t> counts(1500);
  std::vector<std::int64_t> halves;
  for (int r = 0; r < 20'000; ++r) {
    law.draw(Stream("halves"), r, 0, counts);
    halves.push_back(std::reduce(counts.begin() + 750, counts.end()));
  }
  expect_binomial(halves, 10'000, {0.5, 0.5});
}

// Each bin, and each pair of bins together, is binomial; that pins the covariances too.
TEST(Multinomial, MarginalsFitByEveryMethod) {
  std::vector<double> many(300, 0.5 / 299);
  many[1] = 0.5;
  std::vector<double> halving{0x1p-59};
  for (int j = 59; j > 0; --j) halving.push_back(std::ldexp(1, -j));
  const std::vector<std::pair<std::int64_t, std::vector<double>>> laws{
      {1, {0.3, 0.3, 0.4}},
      {50, {0.097, 0.24, 0.566, 0.097}},
      {1600, {0.6, 0.16, 0.1, 0.11, 0.03}},
      {300, {1 - 2e-5, 1e-5, 1e-5}},
      {300, {1e-300, 1e-3, 1 - 1e-3}},
      {50'000, {0.25, 0.75}},
      {9000, {0.3, 0.2, 0.4, 0.1}},
      {4'000'000, {0.25, 0.75}},
      {1'000'000'000, {1e-9, 0.001, 0.999 - 1e-9}},
      {1'000'000'000'000, halving},
      {18, many},
      {18, std::vector(300, 1.0 / 300)},
      {40, many},
      {40, std::vector(300, 1.0 / 300)},
      {400, std::vector(300, 1.0 / 300)},
      {500, std::vector(300, 1.0 / 300)},
      {10'000, std::vector(1100, 1.0 / 1100)},
      {2'000'000, std::vector(300, 1.0 / 300)},
      {3000, many}};
  for (const auto& sizes : laws) {
    const auto& [n, p] = sizes;
    const Multinomial law(n, p);
    const auto check = [&](std::int64_t first, std::int64_t most) {
      const auto draws = static_cast<int>(std::min(most, 2'000'000 / std::ssize(p)));
      auto counts = draw_counts(law, p.size(), first, draws);
      const std::vector<Chance> chances = marginal_chances(p);
      for (const std::size_t j : {std::size_t{0}, std::size_t{1}, p.size() / 3, p.size() - 1})
        expect_binomial(counts[j], n, chances[j]);
      for (int r = 0; r < draws; r += 97) {
        std::int64_t total = 0;
        for (const std::vector<std::int64_t>& row : counts) total += row[r];
        ASSERT_EQ(total, n);
      }
      if (p.size() < 4) return;
      std::ranges::transform(counts[0], counts[2], counts[0].begin(), std::plus());
      expect_binomial(counts[0], n, {p[0] + p[2], 1 - p[0] - p[2]});
    };
    check(0, law.first_tabulated());
    if (law.first_tabulated() < INT64_MAX) check(law.first_tabulated(), 500'000);
  }
}

TEST(Multinomial, ARealizationIsTheSameInAnyOrderAndOnAnyProcessor) {
  std::vector<double> p(100, 0.002);
  p[7] = 0.802;
  for (const std::int64_t n : {50, 800, 100'000}) {
    const Multinomial law(n, p);
    for (const std::int64_t first : {0, 1 << 24}) {
      const auto in_order = draw_counts(law, p.size(), first, 1000);
      on_every_instruction_set([&] {
        Multinomial::Sampler sampler(law, Stream("counts"));
        std::vector<double> counts(p.size());
        for (const int r : {999, 3, 700, 2, 64, 511, 512}) {
          sampler.write_counts(first + r, counts);
          for (std::size_t bin = 0; bin < p.size(); ++bin) ASSERT_EQ(counts[bin], in_order[bin][r]);
        }
      });
    }
  }
}

}  // namespace
}  // namespace entrosim::test
