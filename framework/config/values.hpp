#pragma once

#include <cstdint>
#include <vector>

#include "config/formula.hpp"
#include "config/node.hpp"
#include "core/allowed.hpp"

namespace entrosim {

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
