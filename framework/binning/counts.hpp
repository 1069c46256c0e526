#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "estimators/estimator.hpp"
#include "random/multinomial.hpp"

namespace entrosim {

/// A sample as counts. Only non-empty bins are listed, so an estimate costs O(min(D, n)).
struct Counts {
  double n;
  std::span<const Occupied> occupied;
  std::span<const double> log_widths;  // by bin; zeros for a discrete law
  double bins;                         // D, the empty ones included
  double mean_log_width;               // over all D

  /// Σ f(k) over the non-empty bins.
  template <class Function>
  double sum(const Function& f) const {
    double total = 0;
    for (const Occupied& bin : occupied) total += f(bin.count);
    return total;
  }

  /// Σ (k/n)·ln w, which turns an entropy of bins into a differential one.
  double width_term() const;
  /// −Σ (k/n)·ln(k/(n·w)).
  double plugin() const;
  /// The plug-in entropy of the probabilities λ/D + (1 − λ)·k/n.
  double smoothed(double lambda) const;
};

class CountEstimator : public Estimator {
 public:
  /// In nats.
  virtual double estimate(const Counts& counts) const = 0;
};

/// A function of a count, looked up for the small counts that are by far the most frequent.
template <double (*function)(double)>
double tabulated(std::int64_t k) {
  static const auto table = [] {
    std::array<double, 2048> values{};
    for (std::size_t i = 1; i < values.size(); ++i) values[i] = function(static_cast<double>(i));
    return values;
  }();
  return k < std::ssize(table) ? table[static_cast<std::size_t>(k)]
                               : function(static_cast<double>(k));
}

}  // namespace entrosim
