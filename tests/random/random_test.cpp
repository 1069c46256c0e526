#include <rapidcheck.h>

#include <cmath>
#include <map>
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
std::vector<std::vector<std::int64_t>> draw_counts(const Multinomial& law, std::int64_t n,
                                                   std::size_t bins, std::int64_t first,
                                                   int draws) {
  Multinomial::Sampler sampler(law, Stream("counts"));
  const int block = Multinomial::block_size(n, bins);
  std::vector counts(bins, std::vector<std::int64_t>(draws));
  for (int r = 0; r < draws; ++r) {
    if (r % block == 0) sampler.draw(first + r, block);
    for (const auto [bin, count] : sampler.occupied(r % block)) counts[bin][r] = count;
  }
  return counts;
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
    philox::generate_many(77, {0xFFFFFFF0, 5}, {1, 3}, first, second);
    for (std::uint64_t i = 0; i < first.size(); ++i) {
      ASSERT_THAT(philox::generate(77, {0xFFFFFFF0 + i, 5 + 3 * i}),
                  ElementsAre(first[i], second[i]));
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

TEST(BinomialTable, VectorTwinAgrees) {
  const BinomialTable table({400, {0.6, 0.4}, {0.3, 0.7}});
  on_every_instruction_set([&] {
    RandomEngine engine(Stream("twin"), 0);
    for (int round = 0; round < 2000; ++round) {
      std::vector<std::uint64_t> words(256);
      std::vector<std::int32_t> trials(512);
      for (std::uint64_t& word : words)
        word = round == 0 ? engine() & 0x7F0000007F : engine();  // ties
      for (std::int32_t& m : trials) m = static_cast<std::int32_t>(190 + engine() % 100);
      std::vector<std::int32_t> rest = trials;
      std::vector<std::int32_t> counts(512);
      const std::vector<std::size_t> escapes =
          table.look_up_many(rest, words.data(), counts.data());
      ASSERT_EQ(std::ssize(escapes), std::ranges::count(counts, BinomialTable::escape));
      for (std::size_t i = 0; i < 512; ++i) {
        ASSERT_EQ(counts[i],
                  table.look_up(trials[i], static_cast<std::uint32_t>(words[i / 2] >> i % 2 * 32)));
        ASSERT_EQ(rest[i], trials[i] - std::max<std::int64_t>(counts[i], 0));
      }
    }
  });
}

// No sampling error here: each column's threshold is found by bisection over all 2³² words.
TEST(BinomialTable, WordsAndEscapesAddUpToTheExactLaw) {
  const Chance chance{0.3, 0.7};
  const BinomialTable::Shape shape(200, {1, 0}, chance);
  const BinomialTable table(shape);
  const std::uint32_t levels = 1U << (32 - shape.column_bits);
  std::map<std::int64_t, double> mass;
  for (std::uint32_t column = 0; std::cmp_less(column, shape.columns()); ++column) {
    const auto at = [&](std::uint32_t level) {
      return table.look_up(200, level << shape.column_bits | column);
    };
    std::uint32_t low = 0;
    for (std::uint32_t step = levels / 2; step > 0; step /= 2)
      low += at(low + step) == at(levels - 1) ? 0 : step;
    mass[at(0)] += low * 0x1p-32;
    mass[at(levels - 1)] += (levels - 1 - low) * 0x1p-32;
  }
  for (std::int64_t k = shape.base(200); k < shape.base(200) + shape.columns() - 1; ++k) {
    EXPECT_NEAR(mass[k], binomial_at_least(k, 200, chance) - binomial_at_least(k + 1, 200, chance),
                shape.columns() * 0x1p-32)
        << k;
  }
  // An escape from the last column lands outside the row, by the exact law.
  std::vector<double> seen(201);
  std::vector<double> expected(201);
  const auto word = static_cast<std::uint32_t>(2 * shape.columns() - 1);
  for (int i = 0; i < 50'000; ++i) {
    LaneEngine engine(Stream("escape"), i, 1);
    ++seen.at(table.finish(200, word, engine));
  }
  for (std::int64_t k = 0; k <= 200; ++k) {
    if (k < shape.base(200) || k >= shape.base(200) + shape.columns() - 1)
      expected[k] = std::exp(binomial_log_pmf(k, 200, chance));
  }
  const double outside = sum_of(expected);
  for (double& p : expected) p /= outside;
  EXPECT_GT(chi_square_p_value(seen, expected), false_alarm);
}

TEST(Multinomial, EveryOutcomeOfASmallLawHasItsProbability) {
  const std::vector p{0.2, 0.05, 0.45, 0.3};
  const Multinomial law(6, p);
  on_every_instruction_set([&] {
    const auto counts = draw_counts(law, 6, 4, 0, 500'000);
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
  });
}

// Each bin, and each pair of bins together, is binomial; that pins the covariances too.
TEST(Multinomial, MarginalsFitByEveryMethod) {
  std::vector<double> many(300, 0.5 / 299);
  many[1] = 0.5;
  const std::vector<std::pair<std::int64_t, std::vector<double>>> laws{
      {1, {0.3, 0.3, 0.4}},
      {50, {0.097, 0.24, 0.566, 0.097}},
      {1600, {0.6, 0.16, 0.1, 0.11, 0.03}},
      {300, {1 - 2e-5, 1e-5, 1e-5}},
      {300, {1e-300, 1e-3, 1 - 1e-3}},
      {4'000'000, {0.25, 0.75}},
      {1'000'000'000, {1e-9, 0.001, 0.999 - 1e-9}},
      {40, many}};
  for (const auto& sizes : laws) {
    const auto& [n, p] = sizes;
    const Multinomial law(n, p);
    const bool tabulated = law.first_tabulated() < INT64_MAX;
    const auto check = [&](std::int64_t first, int draws) {
      auto counts = draw_counts(law, n, p.size(), first, draws);
      const std::vector<Chance> chances = marginal_chances(p);
      for (const std::size_t j : {std::size_t{0}, std::size_t{1}, p.size() - 1})
        expect_binomial(counts[j], n, chances[j]);
      if (p.size() < 4) return;
      std::ranges::transform(counts[0], counts[2], counts[0].begin(), std::plus());
      expect_binomial(counts[0], n, {p[0] + p[2], 1 - p[0] - p[2]});
    };
    if (tabulated) on_every_instruction_set([&] { check(law.first_tabulated(), 500'000); });
    if (const auto direct = std::min<std::int64_t>(law.first_tabulated(), 100'000); direct > 0)
      check(0, static_cast<int>(direct));
  }
}

TEST(Multinomial, AShortBlockIsThePrefixOfAWholeOne) {
  const Multinomial law(800, {0.1, 0.2, 0.7});
  for (const std::int64_t first : {std::int64_t{0}, law.first_tabulated()}) {
    Multinomial::Sampler whole(law, Stream("prefix"));
    Multinomial::Sampler part(law, Stream("prefix"));
    whole.draw(first, 512);
    part.draw(first, 301);
    for (std::size_t bin = 0; bin < 3; ++bin) {
      for (std::size_t i = 0; i < 301; ++i) EXPECT_EQ(whole.count(bin, i), part.count(bin, i));
    }
  }
}

}  // namespace
}  // namespace entrosim::test
