// The estimators for counts that miss many symbols: sums over a table, and posterior means.
#include <rapidcheck.h>

#include <numbers>
#include <numeric>
#include <thread>

#include "estimators/counts/best_polynomial.hpp"
#include "estimators/counts/bub_fit.hpp"
#include "estimators/counts/dirichlet_run.hpp"
#include "estimators/read_estimators.hpp"
#include "inference/standard_error.hpp"
#include "statistics/special.hpp"
#include "support/support.hpp"

namespace entrosim::test::undersampled {
namespace {

const std::vector<std::string> all_names{"zhang", "schuermann",    "bonachela", "wu_yang",
                                         "bub",   "wolpert_wolf",  "nsb",       "nsb_asymptotic",
                                         "pym",   "chao_wang_jost"};

Posterior posterior_of(const std::string& estimator, const Counts& counts) {
  return read_estimator(yaml(estimator), {1, 1})->of_counts()->posterior_or_fail(counts);
}

CountTable table_of(const Node& sample) {
  const double alphabet = number(sample, "alphabet");
  if (const Node* counts = sample.find("counts")) {
    const auto whole = [](const Node& k) { return std::int64_t{std::llround(read_number(k))}; };
    return CountTable(mapped(counts->children, whole), alphabet);
  }
  const auto class_of = [](const Node& f) { return CountClass{std::stoll(f.key), read_number(f)}; };
  return CountTable::of_profile(mapped(sample.find("profile")->children, class_of), alphabet);
}

void expect_reference(const Node& sample, const Node& expected) {
  SCOPED_TRACE(sample.key + ", " + expected.key);
  const std::string& name = expected.key;
  const std::string estimator = name == "schuermann_xi_0.5"     ? "{type: schuermann, xi: 0.5}"
                                : name == "wolpert_wolf_a_0.02" ? "{type: wolpert_wolf, a: 0.02}"
                                                                : name;
  const Posterior found = posterior_of(estimator, table_of(sample));
  const double relative = name == "bub" ? 1e-7 : name == "pym" ? 1e-6 : 1e-9;
  if (expected.is_list()) {
    const double of_sd = name != "nsb" ? relative : sample.key == "both_huge" ? 1e-3 : 1e-8;
    EXPECT_TRUE(close(found.mean, read_number(expected.children[0]), relative));
    EXPECT_TRUE(close(found.sd, read_number(expected.children[1]), of_sd));
  } else if (expected.text != "none") {
    EXPECT_TRUE(close(found.mean, read_number(expected), relative, 1e-12));
    EXPECT_TRUE(std::isnan(found.sd));
  } else {
    EXPECT_TRUE(std::isnan(found.mean));
  }
}

TEST(Undersampled, MatchIndependentValues) {
  const Node file = reference("count_estimators");
  int compared = 0;
  for (const char* kind : {"counts", "profiles"}) {
    for (const Node& sample : table(file, kind)) {
      for (const Node& expected : std::span(sample.children).subspan(2)) {
        expect_reference(sample, expected);
        ++compared;
      }
    }
  }
  EXPECT_EQ(compared, 151);
}

TEST(WuYang, HasTheBestPolynomials) {
  const Node file = reference("count_estimators");
  for (const Node& expected : table(*file.find("tables"), "best_polynomial_error")) {
    double at_zero = 0;  // where the error is greatest, and T_j is ±1
    for (double sign = -1; const double c : best_polynomial(std::stoi(expected.key)))
      at_zero += (sign = -sign) * c;
    EXPECT_TRUE(close(at_zero, read_number(expected), 1e-9)) << expected.key;
  }
}

// Enough bins have each count for their g to show in the sum, and one more holds the other points.
TEST(WuYang, HasEveryTermOnTheLargestAlphabet) {
  const Node file = reference("count_estimators");
  const std::vector<double> g = mapped(table(*file.find("tables"), "wu_yang_n_1e12_alphabet_1e12"),
                                       [](auto& x) { return read_number(x); });
  constexpr double n = 1e12, alphabet = 1e12, f = 1e6;
  for (std::int64_t k = 1; k < std::ssize(g); ++k) {
    const double rest = n - f * as_real(k);
    const auto counts = CountTable::of_profile({{k, f}, {std::llround(rest), 1}}, alphabet);
    const double others = (alphabet - f - 1) * g[0] - x_log_x(rest / n) + 0.5 / n;
    EXPECT_NEAR(WuYang().estimate(counts), others + f * g[k], 1e-9 * std::abs(f * g[k]) + 1e-13)
        << k;
  }
}

TEST(Bub, FitsIndependentTerms) {
  const Node file = reference("count_estimators");
  for (const auto& [n, alphabet] : {std::pair{100, 200}, {1000, 10000}}) {
    const std::vector<Node>& g =
        table(*file.find("tables"),
              "bub_n_" + std::to_string(n) + "_alphabet_" + std::to_string(alphabet));
    const std::vector<double> corrections = bub_corrections(n, alphabet, 11);
    ASSERT_EQ(corrections.size(), g.size() + 1);
    for (std::size_t k = 0; k < g.size(); ++k) {
      const double share = as_real(k) / n;
      EXPECT_TRUE(
          close(corrections[k] - x_log_x(share) - share / (2 * n), read_number(g[k]), 1e-7));
    }
  }
}

/// Some counts, small and large, of which the first has repeats.
std::vector<std::int64_t> some_counts() {
  const int largest = *rc::gen::element(2, 5, 70, 6000);
  auto counts = *rc::gen::container<std::vector<std::int64_t>>(
      *rc::gen::inRange<std::size_t>(2, 40),
      rc::gen::resize(100, rc::gen::inRange<std::int64_t>(0, largest)));
  counts[0] += 3;
  return counts;
}

TEST(Undersampled, DependOnTheProfileAlone) {
  EXPECT_TRUE(rc::check([] {
    std::vector<std::int64_t> counts = some_counts();
    const CountTable listed(counts);
    std::ranges::reverse(counts);
    const CountTable profile =
        CountTable::of_profile(mapped(counts, [](std::int64_t k) { return CountClass{k, 1}; }));
    for (const std::string& name : all_names)
      RC_ASSERT(
          close(posterior_of(name, profile).mean, posterior_of(name, listed).mean, 1e-12, 1e-13));
  }));
}

TEST(Undersampled, KeepTheirBitsWhateverAThreadHasCached) {
  EXPECT_TRUE(rc::check([] {
    const CountTable counts(some_counts(), *rc::gen::element(40.0, 41.0, 1e6));
    for (const std::string& name : all_names) {
      Posterior fresh;
      std::jthread([&] { fresh = posterior_of(name, counts); }).join();
      const Posterior used = posterior_of(name, counts);
      RC_ASSERT(used.mean == fresh.mean);
      RC_ASSERT(used.sd == fresh.sd || std::isnan(fresh.sd));
    }
  }));
}

TEST(Undersampled, MeetWhereTheirPapersSay) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::int64_t> counts = some_counts();
    const CountTable all(counts), two({counts[0], counts[1]});
    const double n = Counts(all).n;
    RC_ASSERT(close(Schuermann(1).estimate(all), Zhang().estimate(all), 1e-12, 1e-13));
    RC_ASSERT(close(Schuermann(0.5).estimate(all),
                    Grassberger().estimate(all) + digamma(n) - std::log(n), 1e-10, 1e-10));
    RC_ASSERT(close(Bonachela().estimate(two), WolpertWolf().estimate(two), 1e-12, 1e-13));
    RC_ASSERT(WolpertWolf(0.5).estimate(all) < Dirichlet(0.5).estimate(all));  // by Jensen
    RC_ASSERT(Nsb().estimate(all) < std::log(as_real(counts.size())));
  }));
}

TEST(Undersampled, AnswerOnExtremeProfiles) {
  const std::vector<std::vector<CountClass>> profiles{{{1'000'000'000'000, 1}},
                                                      {{500'000'000'000, 2}},
                                                      {{1'000'000'000, 1000}},
                                                      {{1, 1e12 - 4}, {2, 2}},
                                                      {{2, 5e11}},
                                                      {{1, 5e11}, {500'000'000'000, 1}},
                                                      {{3, 1}},
                                                      {{1, 1}, {999'999'999'999, 1}}};
  for (const std::vector<CountClass>& profile : profiles) {
    for (const double alphabet : {0.0, 1e12}) {
      const CountTable counts = CountTable::of_profile(profile, alphabet);
      for (const std::string& name : all_names)
        EXPECT_GT(posterior_of(name, counts).mean, -0.1) << name << ", " << profile[0].count;
      const Posterior nsb = Nsb().posterior(counts);
      EXPECT_LE(nsb.mean, std::log(Counts(counts).bins) + 1e-12);
      EXPECT_LT(nsb.sd, 1);
    }
  }
}

// The weight is flat at its top in δ and falls steeply on one side. The values are from a fixed
// grid with steps of 1/16.
TEST(Pym, ResolvesASteepFlank) {
  const Posterior found =
      Pym().posterior(CountTable::of_profile({{1, 61}, {2, 6}, {4, 1}, {6, 1}, {12, 1}}));
  EXPECT_TRUE(close(found.mean, 5.7220353583, 1e-6));
  EXPECT_TRUE(close(found.sd, 0.4052930968, 1e-6));
}

// With every count large, each standard error is near the plug-in's √(Var(ln p)/n).
TEST(Undersampled, HaveStandardErrorsOnVeryManyDistinctCounts) {
  std::vector<std::int64_t> counts;
  for (std::int64_t rank = 1; rank <= 5000; ++rank) counts.push_back(1'000'000'000 / rank);
  const CountTable table(counts);
  const Counts all = table;
  const double squares = all.sum([&](double k) { return k / all.n * square(std::log(k / all.n)); });
  const double expected = std::sqrt((squares - square(all.plugin())) / all.n);
  for (const std::string& name : all_names) {
    if (name == "nsb_asymptotic") continue;
    const Named<Estimator> estimator = read_estimator(yaml(name), {1, 1});
    EXPECT_TRUE(close(standard_error(*estimator->of_counts(), all), expected, 0.005)) << name;
  }
}

TEST(Nsb, HasTheTermsOfLargeCountsThatPlainCodeGives) {
  RunTotals totals{.a = {1e-12, 0.01, 0.5, 1, 9, 300, 1e6, 1e15}};
  RunSample sample{.large = {{512, 1, 1}, {70'001, 1, 1}, {1'000'000'000'000, 1, 1}}};
  on_every_instruction_set([&] {
    std::array<RunTerms, 3> all{};
    large_terms(totals, sample, all.data());
    for (std::size_t c = 0; c < all.size(); ++c) {
      const double k = as_real(sample.large[c].k);
      for (std::size_t i = 0; const double a : totals.a) {
        const Polygammas plain = Polygammas::at(k + a + 1);
        EXPECT_TRUE(close(all[c].psi[i], plain.psi, 1e-15));
        EXPECT_TRUE(close(all[c].spread[i], plain.spread, 1e-14));
        // The totals lack R(a) here, and the kernel the terms in k alone.
        const double of_a = a < 10 ? log_gamma(a) - (a - 0.5) * std::log(a) + a
                                   : stirling_remainder(a) + std::log(2 * std::numbers::pi) / 2;
        EXPECT_TRUE(close(all[c].log_beta[i++] + of_a + stirling_remainder(k) - std::log(k) / 2,
                          log_beta(k, a), 1e-14, 1e-13));
      }
    }
  });
}

TEST(Nsb, IsHalfTheLogOfTheAlphabetOnOnePoint) {
  for (const double alphabet : {2.0, 1e3, 1e12})
    EXPECT_TRUE(close(Nsb(alphabet).estimate(CountTable({1})), std::log(alphabet) / 2, 1e-9));
}

TEST(Undersampled, TakeTheirAlphabetInPlaceOfThatOfTheCounts) {
  const std::vector<std::int64_t> counts{5, 3, 1, 1};
  for (const std::string name :
       {"bonachela", "wu_yang", "bub", "wolpert_wolf", "nsb", "dirichlet", "shrinkage"}) {
    EXPECT_EQ(posterior_of("{type: " + name + ", alphabet: 50}", CountTable(counts, 7)).mean,
              posterior_of(name, CountTable(counts, 50)).mean);
  }
}

TEST(Undersampled, SayWhatTheyLack) {
  const CountTable counts({2, 1, 1});
  EXPECT_THAT(refusal([&] { Nsb(2).estimate(counts); }), HasSubstr("3 symbols were seen"));
  EXPECT_THAT(refusal([&] { Nsb(2.5); }), HasSubstr("not whole"));
  EXPECT_THAT(refusal([&] { Pym().estimate(counts); }), HasSubstr("at least 2 repeats"));
  EXPECT_THAT(refusal([&] { NsbAsymptotic().estimate(CountTable({1, 1})); }),
              HasSubstr("has none"));
  EXPECT_THAT(refusal([&] { WuYang().estimate(CountTable({1, 1}, 1e13)); }),
              HasSubstr("takes up to"));
  EXPECT_THAT(refusal([&] { Nsb().estimate(CountTable({1'000'000'000'000, 1})); }),
              HasSubstr("takes up to"));
}

// Each has all of its estimate's width term, but for the share λ that a Dirichlet prior spreads.
TEST(Undersampled, WeighUnequalWidths) {
  const std::vector<Occupied> occupied{{0, 6}, {1, 3}, {3, 1}};
  const std::vector<double> log_widths{-1, 0.5, 2, 1.5};
  const Counts binned{10, occupied, log_widths, 4, 0.75};
  const CountTable symbols({6, 3, 0, 1});
  const auto added = [&](const std::string& name) {
    return posterior_of(name, binned).mean - posterior_of(name, symbols).mean;
  };
  for (const std::string& name : all_names) {
    if (name != "wolpert_wolf" && name != "nsb") EXPECT_NEAR(added(name), -0.3, 1e-13) << name;
  }
  EXPECT_NEAR(added("wolpert_wolf"), (10 * -0.3 + 4 * 0.75) / 14, 1e-13);
  constexpr double lambda = 0.240144957704;  // by quadrature in 40 digits
  EXPECT_NEAR(added("nsb"), (1 - lambda) * -0.3 + lambda * 0.75, 1e-9);
}

}  // namespace
}  // namespace entrosim::test::undersampled
