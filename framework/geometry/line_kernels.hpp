#pragma once

#include <cstddef>
#include <span>

/// Vector kernels over sorted values and their gaps.
namespace entrosim {

/// Σ ln x. It multiplies mantissas and adds exponents, and so takes one logarithm in hundreds.
double sum_of_logs(std::span<const double> values);

/// out[i] = upper[i] − lower[i].
void differences(const double* upper, const double* lower, std::span<double> out);

/// The distance from each of the sorted values to its k-th nearest other. Before them lie k values
/// of −∞, and after them k of +∞.
void neighbours_on_line(const double* sorted, std::size_t k, std::span<double> out);

/// For each of the sorted values, Σ (x − x̄)²/Σ (x − x̄)·j over the window j = −m, …, m around it:
/// the run of the regression of rank on value. m more values lie on either side.
void regression_runs(const double* sorted, std::size_t m, std::span<double> out);

}  // namespace entrosim
