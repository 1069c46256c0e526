#include "random/alias.hpp"

#include <algorithm>

#include "core/numbers.hpp"

namespace entrosim {

AliasTable::AliasTable(std::span<const double> probabilities, std::size_t columns)
    : table_(columns) {
  constexpr std::uint64_t one = std::uint64_t{1} << 63;
  const int bits = std::countr_zero(columns);
  const std::uint64_t capacity = one >> bits;

  std::vector<std::uint64_t> weights(columns);
  const double scale = 0x1p63 / sum_of(probabilities);
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    total += weights[i] = static_cast<std::uint64_t>(std::round(probabilities[i] * scale));
  }
  *std::ranges::max_element(weights) += one - total;  // the rounding, some 2⁻⁵³ in all

  // Vose's pairing. Light columns stack up from the front of `order`, heavy ones from its back.
  std::vector<std::uint32_t> order(columns);
  std::size_t light = 0;
  std::size_t heavy = columns;
  for (std::uint32_t i = 0; i < columns; ++i) {
    table_[i] = i;  // a full column is its own alias
    order[weights[i] < capacity ? light++ : --heavy] = i;
  }
  while (light > 0) {
    const std::uint32_t column = order[--light];
    const std::uint32_t donor = order[heavy];
    table_[column] = weights[column] << (bits + 1) | donor;
    weights[donor] -= capacity - weights[column];
    if (weights[donor] < capacity) order[light++] = order[heavy++];
  }
}

}  // namespace entrosim
