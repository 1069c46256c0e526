#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "random/stream.hpp"

namespace entrosim {

/// A probability with its complement, each to full relative accuracy.
struct Chance {
  double p;
  double q;

  Chance flipped() const { return {q, p}; }
};

/// k·ln(k/mean) − k + mean ≥ 0, without cancellation near k = mean. Summed over the bins of a
/// multinomial it is n·KL(k/n ‖ p).
double deviance(double k, double mean);

/// Both follow Loader, "Fast and Accurate Computation of Binomial Probabilities".
double poisson_log_pmf(std::int64_t k, double mean);
double binomial_log_pmf(std::int64_t k, std::int64_t n, Chance chance);

std::int64_t binomial_mode(std::int64_t n, Chance chance);

/// Weights of the consecutive integers from `first`.
struct Window {
  std::int64_t first = 0;
  std::vector<double> weights;

  std::int64_t last() const { return first + std::ssize(weights) - 1; }
  double operator[](std::int64_t k) const { return weights[static_cast<std::size_t>(k - first)]; }
  /// Turns the weights of k into those of n − k.
  void mirror(std::int64_t n) {
    first = n - last();
    std::ranges::reverse(weights);
  }
  /// Scales the weights to sum to 1, and returns the sum that they had.
  double normalise();
};

/// The binomial probabilities that are at least `cutoff` times the largest, scaled to sum to 1.
Window binomial_window(std::int64_t n, Chance chance, double cutoff);

/// Here and below, `Engine` is RandomEngine or LaneEngine.
template <class Engine>
std::int64_t draw_binomial(std::int64_t n, Chance chance, Engine& engine);

/// A binomial count given that it lies in one tail, however improbable that is.
class BinomialTail {
 public:
  static BinomialTail at_least(std::int64_t k, std::int64_t n, Chance chance) {
    return {k, n, chance, false};
  }
  static BinomialTail at_most(std::int64_t k, std::int64_t n, Chance chance) {
    return {n - k, n, chance.flipped(), true};
  }

  /// −∞ for an empty tail.
  double log_probability() const { return log_probability_; }
  /// The conditional law, down to `cutoff` times its largest probability.
  Window window(double cutoff) const;
  template <class Engine>
  std::int64_t draw(Engine& engine) const;

 private:
  /// The upper tail from `edge`; if `mirrored`, it is of n − k.
  BinomialTail(std::int64_t edge, std::int64_t n, Chance chance, bool mirrored);

  std::int64_t edge_;
  std::int64_t n_;
  Chance chance_;
  bool mirrored_;
  double log_probability_;
};

}  // namespace entrosim
