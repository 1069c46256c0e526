#include <numbers>

#include "estimators/built_in.hpp"
#include "estimators/counts/belief.hpp"

namespace entrosim {
namespace {

constexpr Account nsb_asymptotic_account{
    .formula = R"(The limit of `nsb` as D → ∞ with few coincidences. There are n − m of those: the
observations that repeat an earlier symbol. With Euler's constant γ and the trigamma function ψ′:

    Ĥ = γ − ln 2 + 2·ln n − ψ(n − m)
    SD² = ψ′(n − m)

SD is the posterior standard deviation. With bins of widths w it adds Σ (k/n)·ln w to Ĥ.)",
    .source = R"(Nemenman, "Coincidences and Estimation of Entropies of Random Variables with Large
Cardinalities", 2011.)",
    .assumes = R"(Nearly every symbol is seen once, and the alphabet is vast. It need not be
known.)",
    .fails = R"(It is far too high on well-sampled data, and grows like ln n there, so `estimate`
warns when n − m > n/10. With no repeat there is no estimate.)"};

const Registry<Method>::Add nsb_asymptotic_method(count_method<NsbAsymptotic>(
    "nsb_asymptotic", "the limit of nsb for a vast alphabet and few repeats",
    nsb_asymptotic_account));

}  // namespace

Posterior NsbAsymptotic::posterior(const Counts& counts) const {
  using std::numbers::egamma, std::numbers::ln2;
  require_repeats(counts, 1);
  const double repeats = counts.n - counts.seen();
  return {egamma - ln2 + 2 * std::log(counts.n) - digamma(repeats) + counts.width_term(),
          std::sqrt((1 + trigamma_excess(repeats)) / repeats)};
}

std::string NsbAsymptotic::caution(const Counts& counts) const {
  if (10 * (counts.n - counts.seen()) <= counts.n) return {};
  return "This estimator is for samples with few repeats, and over a tenth of these observations "
         "are repeats, so it may be far too high: use nsb or pym.";
}

}  // namespace entrosim
