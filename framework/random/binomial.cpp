#include "random/binomial.hpp"

#include <algorithm>
#include <array>
#include <boost/random/binomial_distribution.hpp>
#include <cmath>
#include <numbers>

#include "core/numbers.hpp"

namespace entrosim {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// ln k! less Stirling's approximation to it, for k ≥ 1.
double stirling_error(std::int64_t k) {
  static const auto small = [] {
    std::array<double, 32> errors{};
    long double log_factorial = 0;
    for (std::size_t i = 1; i < errors.size(); ++i) {
      const auto x = static_cast<long double>(i);
      log_factorial += std::log(x);
      errors[i] = static_cast<double>(log_factorial - x * std::log(x) + x -
                                      std::log(2 * std::numbers::pi_v<long double> * x) / 2);
    }
    return errors;
  }();
  if (k < std::ssize(small)) return small[static_cast<std::size_t>(k)];
  const double r = 1 / static_cast<double>(k);
  const double s = r * r;
  return r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s / 1680)));
}

double log_of(Chance chance) { return chance.p < 0.5 ? std::log(chance.p) : std::log1p(-chance.q); }

/// pmf(k + 1)/pmf(k).
double binomial_ratio(std::int64_t k, std::int64_t n, Chance chance) {
  return static_cast<double>(n - k) * chance.p / (static_cast<double>(k + 1) * chance.q);
}

std::int64_t binomial_mode(std::int64_t n, Chance chance) {
  return std::min(n, static_cast<std::int64_t>(static_cast<double>(n + 1) * chance.p));
}

/// The weights of k ≥ `least` relative to the largest of them, which is at `peak`.
Window relative_weights(std::int64_t least, std::int64_t peak, std::int64_t n, Chance chance,
                        double cutoff) {
  Window window{peak, {1}};
  for (double weight = 1; window.first > least; --window.first) {
    weight *= binomial_ratio(n - window.first, n, chance.flipped());
    if (weight < cutoff) break;
    window.weights.push_back(weight);
  }
  std::ranges::reverse(window.weights);
  for (double weight = 1; window.last() < n;) {
    weight *= binomial_ratio(window.last(), n, chance);
    if (weight < cutoff) break;
    window.weights.push_back(weight);
  }
  return window;
}

Window normalised(Window window) {
  const double scale = 1 / sum_of(window.weights);
  for (double& weight : window.weights) weight *= scale;
  return window;
}

/// ln P[K ≥ edge], for an edge past the mode, where the terms only fall.
double log_falling_tail(std::int64_t edge, std::int64_t n, Chance chance) {
  if (edge > n) return -infinity;
  double sum = 1;
  double term = 1;
  for (std::int64_t k = edge; k < n && term > 1e-18 * sum; ++k) {
    sum += term *= binomial_ratio(k, n, chance);
  }
  return binomial_log_pmf(edge, n, chance) + std::log(sum);
}

/// Boost's own inversion takes (1 − p)^n, which is biased for tiny p.
template <class Engine>
std::int64_t draw_by_inversion(std::int64_t n, Chance chance, Engine& engine) {
  const double none = std::exp(static_cast<double>(n) * log_of(chance.flipped()));
  while (true) {
    double rest = engine.uniform();
    double term = none;
    for (std::int64_t k = 0; k <= n && term > 0; ++k) {
      if ((rest -= term) <= 0) return k;
      term *= binomial_ratio(k, n, chance);
    }
  }
}

}  // namespace

double deviance(double k, double mean) {
  if (k == 0) return mean;
  const double v = (k - mean) / (k + mean);
  if (std::abs(v) > 0.05) return k * std::log(k / mean) - (k - mean);
  // ln(k/mean) = 2·atanh v = 2(v + v³/3 + v⁵/5 + …)
  const double s = v * v;
  const double series = 1.0 / 3 + s * (1.0 / 5 + s * (1.0 / 7 + s * (1.0 / 9 + s * (1.0 / 11 + s / 13))));
  return v * (k - mean + 2 * k * s * series);
}

double poisson_log_pmf(std::int64_t k, double mean) {
  if (k <= 0) return k == 0 ? -mean : -infinity;
  const auto x = static_cast<double>(k);
  return -stirling_error(k) - deviance(x, mean) - std::log(two_pi * x) / 2;
}

double binomial_log_pmf(std::int64_t k, std::int64_t n, Chance chance) {
  if (k < 0 || k > n) return -infinity;
  if (n == 0) return 0;
  const auto trials = static_cast<double>(n);
  if (k == 0 || k == n) return trials * log_of(k == 0 ? chance.flipped() : chance);
  const auto x = static_cast<double>(k);
  return stirling_error(n) - stirling_error(k) - stirling_error(n - k) -
         deviance(x, trials * chance.p) - deviance(trials - x, trials * chance.q) -
         std::log(two_pi * x * (trials - x) / trials) / 2;
}

Window binomial_window(std::int64_t n, Chance chance, double cutoff) {
  return normalised(relative_weights(0, binomial_mode(n, chance), n, chance, cutoff));
}

template <class Engine>
std::int64_t draw_binomial(std::int64_t n, Chance chance, Engine& engine) {
  if (chance.p > chance.q) return n - draw_binomial(n, chance.flipped(), engine);
  if (n == 0 || chance.p == 0) return 0;
  if (static_cast<double>(n) * chance.p < 12) return draw_by_inversion(n, chance, engine);
  return boost::random::binomial_distribution<std::int64_t>(n, chance.p)(engine);
}

BinomialTail::BinomialTail(std::int64_t edge, std::int64_t n, Chance chance, bool mirrored)
    : edge_(std::max<std::int64_t>(edge, 0)),
      n_(n),
      chance_(chance),
      mirrored_(mirrored),
      log_probability_(edge_ > binomial_mode(n, chance)
                           ? log_falling_tail(edge_, n, chance)
                           : std::log1p(-std::exp(log_falling_tail(n - edge_ + 1, n, chance.flipped())))) {}

Window BinomialTail::window(double cutoff) const {
  const std::int64_t peak = std::max(edge_, binomial_mode(n_, chance_));
  Window law = normalised(relative_weights(edge_, peak, n_, chance_, cutoff));
  if (mirrored_) {
    law.first = n_ - law.last();
    std::ranges::reverse(law.weights);
  }
  return law;
}

template <class Engine>
std::int64_t BinomialTail::draw(Engine& engine) const {
  std::int64_t k = edge_;
  if (log_probability_ > std::log(0.2)) {
    while ((k = draw_binomial(n_, chance_, engine)) < edge_) {
    }
  } else if (edge_ < n_) {
    // The pmf is log-concave, so the geometric law with its first ratio lies above it.
    const double log_ratio = std::log(binomial_ratio(edge_, n_, chance_));
    const double log_edge = binomial_log_pmf(edge_, n_, chance_);
    while (true) {
      const double steps = std::floor(std::log(engine.uniform()) / log_ratio);
      k = edge_ + static_cast<std::int64_t>(steps);
      const double log_envelope = log_edge + steps * log_ratio;
      if (std::log(engine.uniform()) <= binomial_log_pmf(k, n_, chance_) - log_envelope) break;
    }
  }
  return mirrored_ ? n_ - k : k;
}

template std::int64_t draw_binomial(std::int64_t, Chance, RandomEngine&);
template std::int64_t draw_binomial(std::int64_t, Chance, LaneEngine&);
template std::int64_t BinomialTail::draw(RandomEngine&) const;
template std::int64_t BinomialTail::draw(LaneEngine&) const;

}  // namespace entrosim
