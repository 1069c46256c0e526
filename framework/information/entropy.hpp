#pragma once

#include <span>

namespace entrosim {

/// Rényi's entropy, in nats, of the density that is p_j/w_j on a bin of width w_j; order 1 is
/// Shannon's. Without `log_widths` it is the entropy of the discrete law p.
double renyi_entropy(std::span<const double> probabilities, double order,
                     std::span<const double> log_widths = {});

inline double shannon_entropy(std::span<const double> probabilities,
                              std::span<const double> log_widths = {}) {
  return renyi_entropy(probabilities, 1, log_widths);
}

/// D(Q‖P) = Σ Q·ln(Q/P), for two laws on one alphabet; infinite if Q gives a letter that P does
/// not.
double kl_divergence(std::span<const double> q, std::span<const double> p);

/// (1 − ∫f^q)/(q − 1), from Rényi's entropy of the same order q.
double tsallis_from_renyi(double renyi, double order);

}  // namespace entrosim
