#include <numbers>

#include "estimators/built_in.hpp"
#include "estimators/counts/corrections.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account bonachela_account{
    .formula = R"(The sum of the posterior means of each −p·ln p, under a flat prior on that p
alone. The sum is over all D bins, the empty ones too:

    Ĥ = Σ (k + 1)·(ψ(n + 3) − ψ(k + 2))/(n + 2)

For D = 2 it equals `wolpert_wolf`. Programs that leave out the empty bins agree with it when
`alphabet` is the number of symbols seen. With bins of widths w it adds Σ (k/n)·ln w.)",
    .source = R"(Bonachela, Hinrichsen and Muñoz, "Entropy Estimates of Small Data Sets", 2008.)",
    .assumes = R"(The alphabet is known and has only a few symbols.)",
    .fails = R"(Each empty bin adds about (ln n)/n, and nothing makes the probabilities add up to 1.
Unless D is far below n/ln n the estimate is far too high, and can exceed ln D many times over.)"};

double bonachela_term(double k) { return (k + 1) * digamma(k + 2); }
double digamma_three_on(double n) { return digamma(n + 3); }

const Registry<Method>::Add bonachela_method(count_method<Bonachela>(
    "bonachela", "balances bias and variance in small samples of a few symbols",
    bonachela_account));

}  // namespace

double Bonachela::estimate(const Counts& counts) const {
  constexpr double empty_term = 1 - std::numbers::egamma;  // ψ(2)
  const double bins = bins_of(counts);
  const Tabulated<bonachela_term> term;
  const double sum = (bins - counts.seen()) * empty_term +
                     counts.sum_by_bin([&](const Occupied& bin) { return term(bin.count); });
  return ((counts.n + bins) * counts.of_n<digamma_three_on>() - sum) / (counts.n + 2) +
         counts.width_term();
}

std::string Bonachela::caution(const Counts& counts) const {
  return on_excess(estimate(counts), counts, bins_of(counts));
}

}  // namespace entrosim
