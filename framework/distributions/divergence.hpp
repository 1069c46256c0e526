#pragma once

#include "distributions/distribution.hpp"

/// How far a law P is from a law Q of the same dimension and kind: by a closed form, a sum or a
/// quadrature in up to three dimensions, and otherwise simulated from their log densities.
namespace entrosim {

/// D_α(P‖Q) = ln(∫p^α·q^(1−α))/(α − 1); order 1 is Kullback and Leibler's. It may be infinite.
Estimate renyi_divergence_estimate(const Sampler& p, const Sampler& q, double order,
                                   double se = truth_se);

/// ½·D(P‖M) + ½·D(Q‖M), for M = (P + Q)/2.
Estimate jensen_shannon_divergence(const Sampler& p, const Sampler& q);

/// 1 − ∫pq/(wp + (1 − w)q), for the `weight` w.
Estimate henze_penrose_divergence(const Sampler& p, const Sampler& q, double weight);

/// Throws ValueError unless they have one dimension, and are both discrete or both not.
void require_comparable(const Sampler& p, const Sampler& q);

}  // namespace entrosim
