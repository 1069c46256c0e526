#pragma once

#include <cmath>
#include <vector>

#include "binning/law_bins.hpp"
#include "information/entropy.hpp"
#include "random/binomial.hpp"

namespace entrosim::histogram {

/// n points in the bins of positive probability: all that the plug-in estimate depends on.
///
/// By Eq. (8), Ĥ − H_M = −KL(ŝ‖s_M) − Σ (k_j/n − p_j)·ln(p_j/w_j). Both sums are taken in forms
/// whose terms are small when the result is, so that n = 10¹² loses no digits.
struct Model {
  Model(std::int64_t n, Bins binned)
      : n(n),
        bins(std::move(binned)),
        projection_entropy(shannon_entropy(bins.probabilities, bins.log_widths)) {
    for (std::size_t j = 0; j < bins.probabilities.size(); ++j) {
      means.push_back(as_real(n) * bins.probabilities[j]);
      inverse_means.push_back(1 / means.back());
      slopes.push_back(std::log(bins.probabilities[j]) - bins.log_widths[j] + projection_entropy);
    }
  }

  std::size_t size() const { return means.size(); }
  /// Bin j's part of Ĥ − H_M.
  double error_term(std::size_t j, std::int64_t k) const {
    const double count = as_real(k);
    return -(deviance(count, means[j]) + (count - means[j]) * slopes[j]) / as_real(n);
  }

  std::int64_t n;
  Bins bins;
  double projection_entropy;  // H_M
  std::vector<double> means;  // n·p_j
  std::vector<double> inverse_means;
  std::vector<double> slopes;  // ln(p_j/w_j) + H_M, whose mean is zero
};

}  // namespace entrosim::histogram
