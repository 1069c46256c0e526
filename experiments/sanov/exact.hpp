#pragma once

#include <optional>

#include "information/count_limits.hpp"
#include "information/types.hpp"
#include "sanov/event.hpp"

namespace entrosim::sanov {

struct ExactEvent {
  double log_probability;
  std::vector<double> conditional;  // the law of one observation given the event, if it can happen

  std::vector<double> pack() const { return joined(std::array{log_probability}, conditional); }
  static ExactEvent unpack(const std::vector<double>& all) {
    return {all.at(0), {all.begin() + 1, all.end()}};
  }
};

/// The probability of the event with no simulation: by convolution if it speaks of one statistic on
/// a lattice, and otherwise by going through the types.
class ExactProbability {
 public:
  ExactProbability(const Event& event, std::span<const double> law, std::int64_t n);

  /// Infinite where it is out of reach.
  double operations() const;
  ExactEvent compute() const;

 private:
  class Sum;

  bool on_lattice() const;
  std::optional<std::vector<CountRange>> lattice_ranges() const;
  void add_range(CountRange range, Sum& sum) const;

  const Event* event_;
  std::span<const double> law_;
  std::int64_t n_;
  std::optional<Lattice> lattice_;
  std::optional<std::vector<CountRange>> ranges_;  // of the lattice sum; disjoint
};

/// ln of the Bahadur–Rao approximation, summed over the pieces. NaN unless just one constraint
/// binds in each that matters.
double log_bahadur_rao(const Event& event, std::span<const double> law, std::int64_t size);

/// The least D(Q‖P) that a search near the projections finds among types Q in the event; infinite
/// if it finds none.
double nearest_type_divergence(const Event& event, std::span<const double> law, std::int64_t size);

}  // namespace entrosim::sanov
