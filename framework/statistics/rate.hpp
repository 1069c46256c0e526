#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/results.hpp"

namespace entrosim {

struct PowerFit {
  Estimate exponent;
  double straightness;  // the p-value of a straight line; 1 for two points, NaN without limits
};

/// The least-squares slope of ln value in ln n, from independent estimates. The fit is unweighted,
/// so that the slope means the same whatever the realizations. It skips values that are not
/// positive. The slope has limits only if all the values have.
std::optional<PowerFit> fit_power(std::span<const std::int64_t> sizes,
                                  std::span<const Estimate> values);

}  // namespace entrosim
