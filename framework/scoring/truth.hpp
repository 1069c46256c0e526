#pragma once

#include <cmath>
#include <functional>
#include <string>

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace entrosim {

/// The value that an estimator is scored against; or NaN, with the reason. That is kept, not
/// thrown, so that a file which holds work on such a study still opens.
struct Truth {
  double value = missing;
  std::string refusal;

  static Truth of(const std::function<double()>& find, std::string if_infinite) {
    try {
      const double value = find();
      return std::isfinite(value) ? Truth{value, ""} : Truth{missing, std::move(if_infinite)};
    } catch (const ValueError& error) {
      return {missing, error.what()};
    }
  }
};

}  // namespace entrosim
