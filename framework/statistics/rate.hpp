#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/results.hpp"

namespace entrosim {

struct PowerFit {
  Estimate exponent;
  double straightness;  // the p-value of a straight line; 1 for two points
};

/// The least-squares slope of ln value in ln n, from independent estimates. The fit is unweighted,
/// so that the slope means the same whatever the realizations. It skips values that are not
/// positive.
std::optional<PowerFit> fit_power(std::span<const std::int64_t> sizes,
                                  std::span<const Estimate> values);

}  // namespace entrosim
