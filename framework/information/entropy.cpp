#include "information/entropy.hpp"

#include <cmath>
#include <vector>

#include "core/numbers.hpp"
#include "random/binomial.hpp"

namespace entrosim {

double renyi_entropy(std::span<const double> probabilities, double order,
                     std::span<const double> log_widths) {
  constexpr double near_shannon = 1e-3;  // there Σ p·f^(α−1) is so near 1 that its excess is summed
  long double shannon = 0;
  long double excess = 0;
  std::vector<double> log_terms;
  for (std::size_t j = 0; j < probabilities.size(); ++j) {
    if (probabilities[j] == 0) continue;
    const double log_p = std::log(probabilities[j]);
    const double log_density = log_p - (log_widths.empty() ? 0 : log_widths[j]);
    if (order == 1) {
      shannon -= probabilities[j] * log_density;
    } else if (std::abs(order - 1) < near_shannon) {
      excess += probabilities[j] * std::expm1((order - 1) * log_density);
    } else {
      log_terms.push_back(log_p + (order - 1) * log_density);
    }
  }
  if (order == 1) return static_cast<double>(shannon);
  if (std::abs(order - 1) < near_shannon)
    return static_cast<double>(std::log1p(excess) / (1 - order));
  return log_sum_exp(log_terms) / (1 - order);
}

double kl_divergence(std::span<const double> q, std::span<const double> p) {
  double sum = 0;  // of terms that are never negative, so that near laws lose no digits
  for (std::size_t x = 0; x < q.size(); ++x) sum += deviance(q[x], p[x]);
  return sum;
}

double tsallis_from_renyi(double renyi, double order) {
  return order == 1 ? renyi : std::expm1((1 - order) * renyi) / (1 - order);
}

}  // namespace entrosim
