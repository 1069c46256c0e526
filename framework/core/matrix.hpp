#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace entrosim {

/// A list of rows, for interfaces. Linear algebra is Eigen's, and stays inside .cpp files.
using Matrix = std::vector<std::vector<double>>;

inline double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace entrosim
