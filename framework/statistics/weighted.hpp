#pragma once

#include "core/results.hpp"
#include "statistics/tally.hpp"

/// Tallies of importance sampling. A realization's score is its weight if the event happened and 0
/// if not, over a bound on all weights; so scores lie in [0, 1], and neither underflow nor run
/// wild.
namespace entrosim {

/// A probability: `estimate`·exp(`log_scale`).
struct Weighted {
  Estimate estimate;
  double log_scale;
};

/// From a tally whose variable 0 is the score, where exp(`log_bound`) bounds the weights.
Weighted weighted_probability(const Tally& scores, double log_bound);

/// The mean of the y of that index given the event, as a ratio of two means; missing without hits.
/// The tally's variables are the score w, then w·y and w·(y + 1) for each y.
/// The limits allow for unseen events that each move y by `step`.
Estimate conditional_mean(const Tally& tally, std::size_t index, double step);

}  // namespace entrosim
