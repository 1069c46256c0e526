#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace entrosim {

/// Σx, Σx², Σx³ and Σx⁴ of a block, added in an order that its length fixes.
using PowerSums = std::array<double, 4>;

/// Of the values less `centre`.
PowerSums power_sums(std::span<const double> values, double centre);

struct SelectedSums {
  PowerSums sums;
  std::int64_t selected;
};

/// Of the values whose level is at most `threshold`. If that is all of them, the sums have the same
/// bits as power_sums(values, 0).
SelectedSums power_sums_up_to(std::span<const double> values, std::span<const double> levels,
                              double threshold);

}  // namespace entrosim
