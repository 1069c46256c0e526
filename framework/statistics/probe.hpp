#pragma once

#include <span>
#include <vector>

namespace entrosim {

/// What a function returned on some fixed samples, by which to know it again.
struct Probe {
  std::vector<double> values;
  double noise = 0;     // the largest difference between two calls
  double settings = 0;  // of a random function: a digest of the values that it holds

  /// Whether they differ beyond their noise, and the rounding of another CPU.
  bool differs_from(const Probe& other) const;

  std::vector<double> pack() const;
  static Probe unpack(std::span<const double> packed);
};

/// In units of 1, or of the values where they are larger. Values that are not finite are all alike,
/// and infinitely far from the others.
double largest_difference(std::span<const double> first, std::span<const double> second);

}  // namespace entrosim
