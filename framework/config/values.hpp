#pragma once

#include <cstdint>
#include <vector>

#include "config/formula.hpp"
#include "config/node.hpp"
#include "core/numbers.hpp"

namespace entrosim {

/// The values that a setting may take. By default, any finite number.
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

double read_number(const Node& node, Allowed allowed = {}, const Variables& variables = {});

std::int64_t read_integer(const Node& node, std::int64_t least, std::int64_t most,
                          const Variables& variables = {});

/// A number, a list, or {from, to} with `step`, `factor` or `count`; in the order given.
std::vector<double> read_numbers(const Node& node, Allowed allowed = {},
                                 const Variables& variables = {});

/// The same as an axis: ascending, with no value twice.
std::vector<double> read_grid(const Node& node, Allowed allowed = {});

/// The points of a geometric range are rounded to whole numbers.
std::vector<std::int64_t> read_integer_grid(const Node& node, std::int64_t least,
                                            std::int64_t most);

/// One of `choices`.
const std::string& read_choice(const Node& node, std::span<const std::string> choices);

}  // namespace entrosim
