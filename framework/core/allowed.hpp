#pragma once

#include "core/error.hpp"
#include "core/numbers.hpp"

namespace entrosim {

/// The values that a parameter may take. By default, any finite number.
struct Allowed {
  double low = -infinity;
  double high = infinity;
  bool with_low = false;
  bool with_high = false;

  static constexpr Allowed above(double low) { return {low}; }
  static constexpr Allowed at_least(double low) { return {low, infinity, true}; }
  static constexpr Allowed between(double low, double high) { return {low, high}; }
  static constexpr Allowed from_to(double low, double high) { return {low, high, true, true}; }
  static constexpr Allowed with_infinities() { return from_to(-infinity, infinity); }
};

inline constexpr Allowed positive = Allowed::above(0);

/// The value, if it is allowed. Otherwise throws a ValueError about that parameter.
double checked(const std::string& parameter, double value, Allowed allowed = {});

}  // namespace entrosim
