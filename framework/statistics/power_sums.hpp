#pragma once

#include <array>
#include <span>

namespace entrosim {

/// Σx, Σx², Σx³ and Σx⁴ of a block, added in an order that its length fixes.
using PowerSums = std::array<double, 4>;

/// Of the values less `centre`.
PowerSums power_sums(std::span<const double> values, double centre);

/// Values, each with a level.
struct Levelled {
  double* values;
  double* levels;
};

/// Copies, in order, the values whose level is above `threshold` or else those whose level is at
/// most that. Returns how many. `kept` has room for all of them, and may be the input.
std::size_t keep_by_level(std::span<const double> values, const double* levels, double threshold,
                          bool above, Levelled kept);

}  // namespace entrosim
