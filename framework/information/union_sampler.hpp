#pragma once

#include <vector>

#include "information/count_limits.hpp"
#include "random/alias.hpp"
#include "statistics/weighted.hpp"

namespace entrosim {

/// Importance sampling of "some count is out of range", a union of excursions whose probabilities
/// sum to U. Pick one in proportion to its probability, draw the counts given it, and score 1 over
/// the number of excursions that occur. The mean score is P/U, and no score exceeds 1. (Karp and
/// Luby, "Monte-Carlo Algorithms for Enumeration and Reliability Problems".)
class UnionSampler {
 public:
  static constexpr double bytes_a_bin = 250;

  explicit UnionSampler(const CountLimits& limits);

  double score(Stream stream, std::int64_t realization) const;

  Weighted result(const Tally& scores) const;

 private:
  /// Whether the probability is 0 or 1, with nothing to sample.
  bool settled() const { return excursions_.empty(); }

  CountLimits limits_;
  std::vector<Excursion> excursions_;
  double log_total_;
  AliasTable choice_;
  std::vector<double> before_;  // the probability of the bins before each, and after it
  std::vector<double> later_;
};

}  // namespace entrosim
