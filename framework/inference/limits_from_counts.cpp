#include <fmt/format.h>

#include "estimators/built_in.hpp"
#include "inference/entropy_limits.hpp"
#include "inference/standard_error.hpp"
#include "information/entropy.hpp"
#include "statistics/estimates.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// With fewer repeats than this, nothing shows how many symbols are unseen.
constexpr double fewest_repeats = 5;
/// Below these orders unseen symbols decide the entropy, and above them the largest count.
constexpr Interval orders_with_limits{0.5, 4};
/// The upper limit allows for symbols of this n·p: so many times rarer than a singleton seems.
constexpr double rarest = 1e-5;

/// The chance that draw n·(1 + u) is of a new symbol, as a share of that chance at draw n. It is
/// (1 + β·c·u)^(−1/c) if the unseen symbols' n·p follow a gamma law with mean β and squared
/// coefficient of variation c. For c = 0 they are equally likely; c = 1/β is Zipf's law.
struct Discovery {
  double beta;
  double c = 0;
  double rare = 0;  // the share of the unseen mass that has n·p = `rarest` instead

  double at(double u) const {
    const double of_tail = std::exp(c > 0 ? -std::log1p(beta * c * u) / c : -beta * u);
    return rare > 0 ? of_tail + rare * std::max(std::exp(-rarest * u) - of_tail, 0.0) : of_tail;
  }
};

/// Chao, Wang and Jost's, which is the fastest decay that f₁ and f₂ allow.
Discovery fastest_decay(const Counts& counts) {
  const double f1 = counts.seen_times(1);
  const double f2 = counts.seen_times(2);
  return {f2 > 0 ? 2 * f2 / f1 : 2 / std::max(f1 - 1, 0.0)};
}

/// The share of the singletons that the symbols seen twice and three times may leave unexplained,
/// if f₂ is a standard error too high and f₃ one too low. A tail has 2f₂/β singletons, where
/// β = 3f₃/f₂ − β·c. The constants were set on the laws of docs/coverage.md.
double unexplained_singletons(double f1, double f2, double f3) {
  constexpr double heaviest_tail = 0.75;  // its β·c
  constexpr double least_beta = 2.0 / 3;  // unless even equal probabilities have a smaller one
  const double if_equal = 3 * (f3 + std::sqrt(f3 + 1)) / f2;
  const double beta = std::max(if_equal - heaviest_tail, std::min(if_equal, least_beta));
  return std::max(1 - 2 * (f2 - std::sqrt(f2)) / beta / f1, 0.0);
}

/// c by the moments f₁, 2f₂ and 6f₃, up to Zipf's. Towards a slower decay, f₃ is moved by a
/// standard error and, as c nears Zipf's, f₂ by one and a half.
Discovery slow_decay(const Counts& counts) {
  const double f1 = counts.seen_times(1);
  const double f2 = std::max(counts.seen_times(2), 1.0);
  const double f3 = counts.seen_times(3);
  const double beta = 2 * f2 / f1;
  const double c = std::clamp(1.5 * f1 * (f3 + std::sqrt(f3 + 1)) / square(f2) - 1, 0.0, 1 / beta);
  const double slower = 1 + 1.5 * beta * c / std::sqrt(f2);
  return {beta / slower, c * slower, unexplained_singletons(f1, f2, f3)};
}

/// The unseen symbols of a known alphabet share their probability equally, which gives them the
/// most entropy. It is a bound for every law, by Jensen's inequality, since ∫g = f₀/f₁ for any
/// decay g.
Discovery even_spread(const Counts& counts, double alphabet) {
  return {counts.seen_times(1) / (alphabet - counts.seen())};
}

/// Whether the counts show a mass of symbols far rarer than those seen twice. The moments give
/// β·c = 3f₃/f₂ − 2f₂/f₁, which is 1 for every power law and less for a lighter tail.
bool outruns_power_laws(const Counts& counts) {
  constexpr double clearly_more = 1.25;  // large samples of words come near 1, but not to it
  constexpr double z_needed = 2.58;      // a power law is mistaken once in 200 samples at most
  const double f2 = std::max(counts.seen_times(2), 1.0);
  const double f3 = counts.seen_times(3);
  const double f1 = counts.seen_times(1);
  const double beta = 2 * f2 / f1;
  if (!(3 * f3 / f2 - beta > clearly_more)) return false;
  // Of the logarithm below, for Poisson f₁, f₂ and f₃.
  const double share = beta / (1 + beta);
  const double variance = square(share) / f1 + square(1 + share) / f2 + 1 / f3;
  return std::log(3 * f3 / f2 / (1 + beta)) > z_needed * std::sqrt(variance);
}

/// From e⁻¹⁵ to e¹⁰⁰, in steps of ½ in the logarithm.
std::span<const double> trapezoid_nodes() {
  static const std::vector<double> nodes = [] {
    std::vector<double> all;
    for (int node = -30; node < 200; ++node) all.push_back(std::exp(node / 2.0));
    return all;
  }();
  return nodes;
}

/// Σ p^α is a series in the chances of a new symbol at draws 1, 2, …. Its first n − 1 terms have an
/// unbiased estimate, and `decay` extrapolates the rest. Chao and Jost, "Estimating Diversity and
/// Entropy Profiles via Discovery Rates of New Species", 2015.
class ByDiscovery final : public CountEstimator {
 public:
  using Decay = std::function<Discovery(const Counts&)>;

  ByDiscovery(double order, Decay decay) : order_(order), decay_(std::move(decay)) {}

  double estimate(const Counts& counts) const override {
    const double n = counts.n;
    const double unseen = rest_of_series(counts);
    if (order_ == 1) return digamma(n) - counts.weighted_sum<digamma>() / n + unseen;
    // Γ(k)/Γ(k + 1 − α), which is (k − 1)·(k − 2)··· for a whole order.
    const auto falling = [&](double k) { return k + 1 > order_ ? gamma_ratio(k, 1 - order_) : 0; };
    const double seen = counts.sum([&](double k) { return k / n * falling(k); }) / falling(n);
    const double rest = unseen > 0 ? unseen * std::pow(n, 1 - order_) / std::tgamma(1 - order_) : 0;
    return std::log(seen + rest) / (1 - order_);
  }

 private:
  /// (f₁/n)·∫ decay(u)·(1 + u)^(−α) du, by the trapezoid rule in ln u.
  double rest_of_series(const Counts& counts) const {
    const double f1 = counts.seen_times(1);
    if (f1 == 0 || order_ >= 2) return 0;
    const Discovery decay = decay_(counts);
    double sum = 0;
    for (const double u : trapezoid_nodes()) {
      const double weight = order_ == 1 ? 1 / (1 + u) : std::pow(1 + u, -order_);
      const double term = u / 2 * decay.at(u) * weight;
      sum += term;
      if (term <= 1e-9 * sum) break;
    }
    return f1 / counts.n * sum;
  }

  double order_;
  Decay decay_;
};

/// What nsb gives on a stated alphabet; NaN without one, or for counts that it refuses.
Posterior nsb_posterior(Counts counts, double alphabet) {
  counts.bins = alphabet;
  return alphabet > 0 ? Nsb().posterior_or_fail(counts) : Posterior();
}

}  // namespace

// Near the uniform law, the standard error of chao_wang_jost is about 1/√r for r repeats.
bool may_fill_alphabet(const Counts& counts) {
  constexpr double standard_errors = 3;
  const double repeats = std::max(counts.n - counts.seen(), 1.0);
  return ByDiscovery(1, fastest_decay).estimate(counts) + standard_errors / std::sqrt(repeats) >
         std::log(counts.bins);
}

EntropyLimits limits_from_counts(const Counts& counts, double order, double alphabet,
                                 const OptionNames& names) {
  const double n = counts.n;
  if (!orders_with_limits.holds(order))
    return EntropyLimits::none(
        "a sample says too little of an entropy of this order; use one from 0.5 to 4");
  if (n < fewest_points)
    return EntropyLimits::none(
        fmt::format("they need {} observations; collect more", fewest_points));
  if (n - counts.seen() < fewest_repeats) {
    return EntropyLimits::none(
        fmt::format("nearly every symbol was seen only once, so {}; collect more, or merge symbols",
                    alphabet > 0 ? "little shows how evenly the alphabet is used"
                                 : "any number may be unseen"));
  }
  const double most = alphabet > 0 ? std::log(alphabet) : infinity;
  if (counts.seen() == 1 && order >= 1) {
    const double p = unseen_events / n;
    const double high = std::min(most, renyi_entropy(std::array{p, 1 - p}, order));
    return {{0, high}, order == 1 ? "chao_wang_jost" : "", "", most};
  }
  const ByDiscovery least(order, fastest_decay);
  const double value = least.estimate(counts);
  const JackknifeError error = jackknife_error(least, counts);
  if (!std::isfinite(value + error.se) || (order > 1 && error.se > 0.5))
    return EntropyLimits::none(
        "too few symbols were seen as often as this order needs; collect more");
  const auto reach_above = [](JackknifeError of) { return z_95 * of.se + std::max(of.skew, 0.0); };
  const double reach_below = z_95 * error.se - std::min(error.skew, 0.0);
  double low = value - reach_below;
  // Near the uniform law the standard error vanishes, and only the posterior SD shows the doubt.
  const Posterior nsb = nsb_posterior(counts, order == 1 ? alphabet : 0);
  if (value + reach_above(error) >= most)
    low = std::min(low, std::isnan(nsb.mean) ? most - reach_below : nsb.mean - z_95 * nsb.sd);
  const auto up_to = [&](double high) -> EntropyLimits {
    const Interval range{std::max(low, 0.0),
                         std::min(std::max(high, value + reach_above(error)), most)};
    const char* const within = range.holds(nsb.mean)              ? "nsb"
                               : order == 1 && range.holds(value) ? "chao_wang_jost"
                                                                  : "";
    return {range, within, "", most};
  };
  const auto for_want_of_alphabet = [&](std::string_view trouble) {
    return fmt::format("{}; give the number of possible ones with {}", trouble,
                       names.option("alphabet"));
  };
  if (order < 1) {  // symbols too rare to leave any trace can make the series diverge
    return alphabet > 0 ? up_to(most)
                        : EntropyLimits::none(for_want_of_alphabet(
                              "unseen symbols could add any amount at this order"));
  }
  if (order == 1 && alphabet > 0) {
    const ByDiscovery greatest(order, [&](const Counts& of) { return even_spread(of, alphabet); });
    return up_to(greatest.estimate(counts) + reach_above(jackknife_error(greatest, counts)));
  }
  const double unseen = order == 1 ? counts.seen_times(1) / n : 0;  // their share of the mass
  if (unseen > error.se && outruns_power_laws(counts)) {
    return EntropyLimits::none(for_want_of_alphabet(
        "the counts show a mass of very rare symbols, which could add any amount"));
  }
  return up_to(ByDiscovery(order, slow_decay).estimate(counts) + reach_above(error));
}

}  // namespace entrosim
