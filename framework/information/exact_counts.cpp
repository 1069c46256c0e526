#include "information/exact_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "information/convolve.hpp"
#include "random/multinomial.hpp"

// The counts K_j of D bins are multinomial(n, p), and Ω is the event that each lies in its range
// R_j. Let π(k; λ) be the Poisson probability, and N_j independent Poisson(t·n·p_j) counts for any
// "tilt" t > 0. Given Σ N_j = n, N has the law of K (Levin, "A representation for multinomial
// cumulative distribution functions", 1981). So for any function g,
//   E[g(K); Ω] = E[g(N); every N_j ∈ R_j, Σ N_j = n]/π(n; t·n),                               (1)
// a convolution over the bins if g = 1. But 1 − P[Ω] loses anything below 10⁻¹⁶, so Ω^c is split by
// the first bin out of range. An "excursion" X is the event that one K_j is too low, or too high,
// which is a binomial tail. It leaves M = n − K_j points to the other bins, and (1) for those bins
// gives
//   P[Ω^c] = Σ_X P[X, K_i ∈ R_i for i < j] = Σ_X P[X]·Σ_m r(m)·h(m), where                    (2)
//   r(m) = P[M = m | X]/π(m; t·n·(1 − p_j)),  h(m) = P[N_i ∈ R_i for i < j, Σ_{i≠j} N_i = m].
// No term is negative, and P[Ω^c] ≥ P* = max P[X], so the sum is safely taken in units of P*. The
// tilt makes the required total, n or M, a typical one, so each law can be cut to a window of some
// 20 standard deviations. A pass over the bins then costs Σ_j O(√(n·p_j)·√n) = O(n·√D).
namespace entrosim {
namespace {

/// Windows end at this share of their largest weight, which a normal law reaches at ±10σ.
constexpr double negligible_weight = 1e-22;
/// Weights beside a sharp peak are tiny, yet carry all its variance, so this many more stay.
constexpr int spare_weights = 2;

/// The law of N_j given N_j ∈ R_j, and `log_scale` = ln P[N_j ∈ R_j].
struct Restricted {
  Window law;
  double log_scale;
};

Restricted restricted_poisson(double mean, CountRange range) {
  constexpr double largest_mean = 1e18;  // fits in 64 bits
  const std::int64_t peak =
      std::clamp(static_cast<std::int64_t>(std::min(mean, largest_mean)), range.least, range.most);
  // The peak's neighbours always stay: when a bin is almost never hit, they are all its variance.
  Window law{peak, {}};
  law.weights.reserve(static_cast<std::size_t>(22 * std::sqrt(as_real(peak)) + 32));
  law.weights.push_back(1);
  for (double weight = 1; law.first > range.least && weight >= negligible_weight; --law.first) {
    law.weights.push_back(weight *= as_real(law.first) / mean);
  }
  std::ranges::reverse(law.weights);
  for (double weight = 1; law.last() < range.most && weight >= negligible_weight;) {
    law.weights.push_back(weight *= mean / as_real(law.last() + 1));
  }
  const double total = law.normalise();
  return {std::move(law), poisson_log_pmf(peak, mean) + std::log(total)};
}

Window zeros(std::int64_t first, std::int64_t last) {
  return {first, std::vector<double>(
                     static_cast<std::size_t>(std::max<std::int64_t>(0, last - first + 1)))};
}

/// Σ weight·f(k).
double expectation(const Window& law, const auto& f) {
  double sum = 0;
  for (std::int64_t k = law.first; k <= law.last(); ++k) sum += law[k] * f(as_real(k));
  return sum;
}

/// The factors of (2) that belong to one excursion X of bin j.
struct ExcursionTerm {
  std::size_t bin;
  double log_probability;  // ln P[X]
  Window points;           // the law of M given X
  double mean;             // E M = n·(1 − p_j)

  /// The t at which Σ_{i≠j} N_i has the mean E[M | X], or ½ if that is more, so that t > 0.
  double own_tilt() const { return std::max(expectation(points, std::identity()), 0.5) / mean; }

  /// r(m) for each m in `points`.
  std::vector<double> likelihood_ratios(double tilt) const {
    std::vector<double> ratios;
    ratios.reserve(points.weights.size());
    double inverse = std::exp(-poisson_log_pmf(points.first, tilt * mean));
    std::int64_t m = points.first;
    for (const double weight : points.weights) {
      ratios.push_back(weight * inverse);
      inverse *= as_real(++m) / (tilt * mean);
    }
    return ratios;
  }
};

/// The terms of (2) for `group`, which is in bin order, summed and divided by P* = exp(log_unit).
/// Each h convolves the sum of the bins before j, all in range, with one Poisson law for the rest.
double sum_of_terms(const CountLimits& limits, std::span<const ExcursionTerm> group, double tilt,
                    double log_unit) {
  constexpr double log_negligible = -100;  // h < e⁻¹⁰⁰ is nothing, even magnified 10⁸ times
  const double scale = tilt * as_real(limits.n);
  const std::vector<double> later = limits.probabilities_after();

  Window inside{0, {1}};  // the law of the sum of the bins so far, all in range
  double log_inside = 0;  // ln P[they are all in range]
  std::size_t bin = 0;
  double total = 0;
  for (const ExcursionTerm& excursion : group) {
    for (; bin < excursion.bin; ++bin) {
      const Restricted next =
          restricted_poisson(scale * limits.probabilities[bin], limits.ranges[bin]);
      inside = convolved(inside, next.law, negligible_weight, spare_weights);
      log_inside += next.log_scale;
      if (log_inside < log_negligible) return total;
    }
    const Restricted unrestricted =
        restricted_poisson(scale * later[bin], {0, later[bin] > 0 ? INT64_MAX : 0});
    Window others = zeros(excursion.points.first, excursion.points.last());
    add_convolution(inside, unrestricted.law, 1, others);
    const std::vector<double> ratios = excursion.likelihood_ratios(tilt);
    total += std::exp(excursion.log_probability - log_unit + log_inside) *
             std::inner_product(ratios.begin(), ratios.end(), others.weights.begin(), 0.0);
  }
  return total;
}

/// The same Ω, with each R_j cut to the values that n − Σ_{i≠j} K_i can take.
CountLimits tightened(CountLimits limits) {
  CountRange all{0, 0};
  for (CountRange& range : limits.ranges) {
    range.most = std::min(range.most, limits.n);  // so that a total of 2n leaves n to the others
    all = {all.least + range.least, std::min(2 * limits.n, all.most + range.most)};
  }
  for (CountRange& range : limits.ranges) {
    range = {std::max(range.least, limits.n - (all.most - range.most)),
             std::min(range.most, limits.n - (all.least - range.least))};
  }
  return limits;
}

/// The Poisson laws of all bins within their ranges, tilted so that n is a typical sum.
struct Tilted {
  double tilt = 1;
  std::vector<Restricted> bins;
};

/// Solves Σ E[N_j | R_j] = n to within a standard deviation, by Newton's method guarded by
/// bisection. The derivative of the left side in ln t is Σ Var[N_j | R_j].
Tilted tilted_to_sum(const CountLimits& limits) {
  constexpr double log_tilt_limit = 50;        // enough unless a bin with n·p_j < 10⁻²¹ must be hit
  constexpr double narrowest_bracket = 1e-12;  // ends the search if the root lies beyond that
  constexpr double variance_slack = 0.01;      // accepts a miss of 0.1 where the sum hardly varies
  const double n = as_real(limits.n);
  double below = -log_tilt_limit;  // ln t lies between these
  double above = log_tilt_limit;
  Tilted result;
  for (double log_tilt = 0;;) {
    result = {std::exp(log_tilt), {}};
    double excess = -n;
    double variance = 0;
    for (std::size_t j = 0; j < limits.ranges.size(); ++j) {
      result.bins.push_back(
          restricted_poisson(result.tilt * n * limits.probabilities[j], limits.ranges[j]));
      const Window& law = result.bins.back().law;
      const double mean = expectation(law, std::identity());
      excess += mean;
      variance += expectation(law, [&](double k) { return square(k - mean); });
    }
    if (square(excess) <= variance + variance_slack || above - below < narrowest_bracket)
      return result;
    (excess > 0 ? above : below) = log_tilt;
    const double newton = log_tilt - excess / variance;
    log_tilt = newton > below && newton < above ? newton : (below + above) / 2;
  }
}

/// For a statistic Σ f_j(K_j), `terms` holds y_j(k) = f_j(k) − μ_j − b·(k − ν_j). Given N_j ∈ R_j,
/// μ_j and ν_j are the means of f_j(N_j) and N_j, and b = Σ Cov(f_j(N_j), N_j)/Σ Var N_j. As
/// Σ K_j = n, the statistic is Y = Σ y_j(K_j) plus the constant `shift` = Σ μ_j + b·(n − Σ ν_j).
/// Y is nearly centred given Ω, so that its variance E Y² − (E Y)² suffers no cancellation.
struct CentredTerms {
  std::vector<std::vector<double>> terms;
  double shift = 0;

  CentredTerms(const Tilted& tilted, std::int64_t n,
               const std::function<double(std::size_t, std::int64_t)>& term) {
    std::vector<double> mean_counts;  // each less its window's first count
    long double means = 0;
    long double spare = as_real(n);  // n less the counts' means
    double covariance = 0;
    double variance = 0;
    for (const Restricted& bin : tilted.bins) {
      const std::vector<double>& weights = bin.law.weights;
      std::vector<double> values;
      values.reserve(weights.size());
      double mean = 0;
      double count = 0;
      for (std::int64_t k = bin.law.first; k <= bin.law.last(); ++k) {
        mean += bin.law[k] * values.emplace_back(term(terms.size(), k));
        count += bin.law[k] * as_real(k - bin.law.first);
      }
      for (std::size_t i = 0; i < weights.size(); ++i) {
        values[i] -= mean;
        covariance += weights[i] * values[i] * (as_real(i) - count);
        variance += weights[i] * square(as_real(i) - count);
      }
      terms.push_back(std::move(values));
      mean_counts.push_back(count);
      means += mean;
      spare = spare - as_real(bin.law.first) - count;
    }
    const double slope = variance > 0 ? covariance / variance : 0;
    for (std::size_t j = 0; j < terms.size(); ++j) {
      for (std::size_t i = 0; i < terms[j].size(); ++i) {
        terms[j][i] -= slope * (as_real(i) - mean_counts[j]);
      }
    }
    shift = static_cast<double>(means + slope * spare);
  }
};

}  // namespace

// Evaluates (2), in which an error in h is magnified by up to max r(m)·P[X]/P*. Each pass uses the
// tilt of the likeliest excursion left, for it and for all whose magnification is then small.
double log_probability_outside(const CountLimits& limits) {
  constexpr double omitted_share = 1e-13;     // of P*, for all the omitted excursions together
  constexpr double tail_cutoff = 1e-16;       // the law of M ends at a double's precision
  constexpr double most_magnification = 1e8;  // times `negligible_weight`, an error of 10⁻¹⁴·P*
  if (!limits.feasible()) return 0;
  const std::vector<Excursion> all = excursions(limits);
  double largest = -infinity;
  for (const Excursion& excursion : all)
    largest = std::max(largest, excursion.tail.log_probability());
  if (all.empty()) return largest;

  const std::vector<Chance> chances = marginal_chances(limits.probabilities);
  std::vector<ExcursionTerm> waiting;
  for (const auto& [bin, tail] : all) {
    if (tail.log_probability() < largest + std::log(omitted_share / as_real(all.size()))) continue;
    Window points = tail.window(tail_cutoff);
    points.mirror(limits.n);
    waiting.push_back(
        {bin, tail.log_probability(), std::move(points), as_real(limits.n) * chances[bin].q});
  }
  double total = 0;
  while (!waiting.empty()) {
    const ExcursionTerm& likeliest =
        *std::ranges::max_element(waiting, {}, &ExcursionTerm::log_probability);
    const double tilt = likeliest.own_tilt();
    std::vector<ExcursionTerm> group;
    std::vector<ExcursionTerm> rest;
    for (ExcursionTerm& excursion : waiting) {
      const double magnification = std::ranges::max(excursion.likelihood_ratios(tilt)) *
                                   std::exp(excursion.log_probability - largest);
      (&excursion == &likeliest || magnification < most_magnification ? group : rest)
          .push_back(std::move(excursion));
    }
    total += sum_of_terms(limits, group, tilt, largest);
    waiting = std::move(rest);
  }
  return std::min(0.0, largest + std::log(total));
}

// Evaluates (1) for g = 1, Y, Y². Let w_j be the law of N_j given R_j, and G_c(s) the expectation
// of (Σ y_i)^c·1[Σ N_i = s] under those laws, over the bins so far. By the binomial theorem, bin j
// turns G_c into Σ_a C(c, a)·G_a ∗ (w_j·y_j^(c−a)), where ∗ is convolution. After the last bin,
// E[Y^c | Ω] = G_c(n)/G₀(n) and P[Ω] = G₀(n)·Π P[N_j ∈ R_j]/π(n; t·n).
RestrictedMoments moments_inside(const CountLimits& limits,
                                 const std::function<double(std::size_t, std::int64_t)>& term) {
  if (!limits.feasible()) return {-infinity, 0, 0};
  const Tilted tilted = tilted_to_sum(tightened(limits));
  const CentredTerms centred(tilted, limits.n, term);

  CountRange later{0, 0};  // what the bins still to come can add
  for (const Restricted& bin : tilted.bins)
    later = {later.least + bin.law.first, later.most + bin.law.last()};
  std::array<Window, 3> moments{Window{0, {1}}, Window{0, {0}}, Window{0, {0}}};  // G₀, G₁, G₂
  long double log_scale = 0;
  for (std::size_t j = 0; j < tilted.bins.size(); ++j) {
    const Window& law = tilted.bins[j].law;
    std::array<Window, 3> own{law, law, law};
    for (std::size_t i = 0; i < law.weights.size(); ++i) {
      own[1].weights[i] *= centred.terms[j][i];
      own[2].weights[i] *= square(centred.terms[j][i]);
    }
    later = {later.least - law.first, later.most - law.last()};
    const Window empty = zeros(std::max(moments[0].first + law.first, limits.n - later.most),
                               std::min(moments[0].last() + law.last(), limits.n - later.least));
    std::array<Window, 3> next{empty, empty, empty};
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = 0; a + b < 3; ++b) {
        add_convolution(moments[a], own[b], a == 1 && b == 1 ? 2 : 1, next[a + b]);
      }
    }
    moments = std::move(next);
    trim(moments, negligible_weight, spare_weights);
    log_scale += tilted.bins[j].log_scale;
  }
  const double mass = moments[0].weights.at(0);  // only the sum n is left
  const double mean = moments[1].weights[0] / mass;
  const double log_total = poisson_log_pmf(limits.n, tilted.tilt * as_real(limits.n));
  return {std::min(0.0, static_cast<double>(log_scale) + std::log(mass) - log_total),
          centred.shift + mean, std::max(0.0, moments[2].weights[0] / mass - square(mean))};
}

// Six convolutions a bin update the G_c. A window spans ±10σ, and some 12 counts more for skewness.
double exact_operations(std::int64_t n, std::span<const double> probabilities) {
  const auto width = [](double mean) { return 20 * std::sqrt(mean) + 12; };
  double operations = 0;
  double before = 0;
  for (const double p : probabilities) {
    const double mean = as_real(n) * p;
    operations += 6 * width(mean) * width(before += mean);
  }
  return operations;
}

}  // namespace entrosim
