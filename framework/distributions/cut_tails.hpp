#pragma once

#include "distributions/distribution.hpp"
#include "statistics/calculus.hpp"

/// Laws on 0, 1, 2, …, which are listed and drawn only as far as their tails have any mass to speak
/// of. A sum of powers of the probabilities can hang on what was cut, and is taken over it too.
namespace entrosim {

/// The least mass that a truncation may keep if the tails stay cut, which then loses 10⁻¹¹ of it.
inline constexpr double least_kept_with_cut = 1e-6;

/// `log_probability` must fall away from the `mode`, by ratios that shrink or that rise to
/// `last_ratio`. If there would be too many atoms, it is truncated to the span that is `wanted` of
/// it; and if that is too long as well, it throws ValueError.
DistributionPtr cut_law(RealFunction log_probability, double mode, double last_ratio,
                        Interval wanted);

/// The law of these atoms, which know what was cut from them, given that it lies in `span`.
DistributionPtr truncated_with_tails(const Atoms& atoms, Interval span);

/// ln Σ exp(`log_term`(x)), over the atoms and the whole numbers that were cut from them; infinite
/// if that diverges. Outside `bulk` the terms have at most one peak. Throws ValueError if the sum
/// converges too slowly.
double log_sum_with_tails(const Atoms& atoms, const RealFunction& log_term, Interval bulk);

}  // namespace entrosim
