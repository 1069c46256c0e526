#pragma once

#include <vector>

#include "binning/law_bins.hpp"

namespace entrosim::histogram {

/// n points in the bins of positive probability: all that the plug-in estimate depends on.
///
/// By Eq. (8), Ĥ − H_M = −KL(ŝ‖s_M) − Σ (k_j/n − p_j)·ln(p_j/w_j). Both sums are taken in forms
/// whose terms are small when the result is, so that n = 10¹² loses no digits.
struct Model {
  Model(std::int64_t n, Bins binned);

  std::size_t size() const { return means.size(); }
  /// Bin j's part of Ĥ − H_M.
  double error_term(std::size_t j, std::int64_t k) const;

  std::int64_t n;
  Bins bins;
  double projection_entropy;  // H_M
  std::vector<double> means;  // n·p_j
  std::vector<double> inverse_means;
  std::vector<double> slopes;  // ln(p_j/w_j) + H_M, whose mean is zero
};

}  // namespace entrosim::histogram
