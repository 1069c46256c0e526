#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/numbers.hpp"
#include "random/multinomial.hpp"

namespace entrosim {

/// A function of a count, looked up for the small counts that are by far the most frequent.
template <double (*function)(double)>
double tabulated(std::int64_t k) {
  static const auto table = [] {
    std::array<double, 2048> values{};
    for (std::size_t i = 1; i < values.size(); ++i) values[i] = function(as_real(i));
    return values;
  }();
  return k < std::ssize(table) ? table[static_cast<std::size_t>(k)] : function(as_real(k));
}

/// A sample as counts. Only non-empty bins are listed, so an estimate costs O(min(D, n)).
struct Counts {
  double n;
  std::span<const Occupied> occupied;
  std::span<const double> log_widths;  // by bin; zeros for a discrete law
  double bins;                         // D, the empty ones included
  double mean_log_width;               // over all D

  /// The number of non-empty bins.
  double seen() const { return as_real(occupied.size()); }
  /// Σ f(k) over them.
  template <class Function>
  double sum(const Function& f) const {
    double total = 0;
    for (const Occupied& bin : occupied) total += f(as_real(bin.count));
    return total;
  }

  /// f_k, the number of bins that hold k points.
  double seen_times(double k) const {
    return sum([k](double count) { return count == k ? 1.0 : 0.0; });
  }

  /// Σ k·f(k), with f looked up for small k.
  template <double (*f)(double)>
  double weighted_sum() const {
    double total = 0;
    for (const Occupied& bin : occupied) total += as_real(bin.count) * tabulated<f>(bin.count);
    return total;
  }

  /// Σ (k/n)·ln w, which turns an entropy of bins into a differential one.
  double width_term() const;
  /// −Σ (k/n)·ln(k/(n·w)).
  double plugin() const;
  /// The plug-in entropy of the probabilities λ/D + (1 − λ)·k/n.
  double smoothed(double lambda) const;
};

/// How often each symbol was seen.
class CountTable {
 public:
  /// `alphabet` is the number of possible symbols; by default those listed, zeros included.
  explicit CountTable(const std::vector<std::int64_t>& counts, double alphabet = 0);

  /// Valid as long as the table.
  operator Counts() const {  // NOLINT(google-explicit-constructor): a view, as of a string
    return {n_, occupied_, log_widths_, alphabet_, 0};
  }

 private:
  double n_ = 0;
  double alphabet_;
  std::vector<Occupied> occupied_;
  std::vector<double> log_widths_ = {0};  // every symbol refers to this one
};

}  // namespace entrosim
