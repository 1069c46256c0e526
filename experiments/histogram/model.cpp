#include "histogram/model.hpp"

#include <cmath>

#include "information/entropy.hpp"
#include "random/binomial.hpp"

namespace entrosim::histogram {

Model::Model(std::int64_t n, Bins binned)
    : n(n),
      bins(std::move(binned)),
      projection_entropy(shannon_entropy(bins.probabilities, bins.log_widths)) {
  for (std::size_t j = 0; j < bins.probabilities.size(); ++j) {
    means.push_back(as_real(n) * bins.probabilities[j]);
    inverse_means.push_back(1 / means.back());
    slopes.push_back(std::log(bins.probabilities[j]) - bins.log_widths[j] + projection_entropy);
  }
}

double Model::error_term(std::size_t j, std::int64_t k) const {
  const double count = as_real(k);
  return -(deviance(count, means[j]) + (count - means[j]) * slopes[j]) / as_real(n);
}

}  // namespace entrosim::histogram
