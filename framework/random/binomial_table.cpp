#include "random/binomial_table.hpp"

#include <cmath>

namespace entrosim {

BinomialTable::Shape::Shape(std::int64_t n, Chance reaching, Chance chance) : chance(chance) {
  const double mean = as_real(n) * reaching.p;
  const double reach = reaching.q == 0 ? 0 : 3.6 * std::sqrt(mean * reaching.q) + 2;
  first_row = static_cast<std::int32_t>(std::max(0.0, std::ceil(mean - reach)));
  rows = static_cast<std::int32_t>(std::min(as_real(n), mean + reach)) - first_row + 1;
  const double width = 8.4 * std::sqrt(mean * chance.p * chance.q) + 6;
  column_bits = static_cast<int>(std::ceil(std::log2(width)));
}

BinomialTable::BinomialTable(const Shape& shape) : shape_(shape) {
  entries_.reserve(static_cast<std::size_t>(shape.entries()));
  for (std::int32_t row = 0; row < shape.rows; ++row) {
    for (const AliasTable table = full_row(shape.first_row + row);
         const std::uint64_t full : table.entries()) {
      entries_.push_back(static_cast<std::uint32_t>((full >> 32 & ~mask()) | (full & mask())));
    }
  }
  entries_.resize(static_cast<std::size_t>(shape.entries()), mask());
}

AliasTable BinomialTable::full_row(std::int32_t trials) const {
  const Window law = binomial_window(trials, shape_.chance, 0x1p-64);
  std::vector<double> row(mask() + 1);
  // A count below the base wraps around, and so also lands in the last column.
  auto column = static_cast<std::size_t>(law.first - shape_.base(trials));
  for (const double probability : law.weights)
    row[std::min<std::size_t>(column++, mask())] += probability;
  return {row, row.size()};
}

std::uint32_t BinomialTable::entry(std::int32_t trials, std::uint32_t word) const {
  return entries_[static_cast<std::size_t>(trials - shape_.first_row) << shape_.column_bits |
                  (word & mask())];
}

std::int64_t BinomialTable::look_up(std::int32_t trials, std::uint32_t word) const {
  if (!has_row(trials)) return escape;
  const std::uint32_t found = entry(trials, word);
  const std::uint32_t column = (word < found ? word : found) & mask();
  const bool tie = (word | mask()) == (found | mask());
  return tie || column == mask() ? escape : shape_.base(trials) + std::int64_t{column};
}

std::int64_t BinomialTable::finish(std::int32_t trials, std::uint32_t word,
                                   LaneEngine& engine) const {
  if (!has_row(trials)) return draw_binomial(trials, shape_.chance, engine);
  const std::int64_t base = shape_.base(trials);
  if ((word | mask()) == (entry(trials, word) | mask())) {
    // Draw the 32 bits that lie between the word's threshold and its column.
    const std::uint64_t whole = std::uint64_t{word & ~mask()} << 32 |
                                engine() >> 32 << shape_.column_bits | (word & mask());
    const std::uint64_t column = full_row(trials).pick(whole);
    if (column != mask()) return base + static_cast<std::int64_t>(column);
  }
  const auto below = BinomialTail::at_most(base - 1, trials, shape_.chance);
  const auto above = BinomialTail::at_least(base + mask(), trials, shape_.chance);
  const double share_below = 1 / (1 + std::exp(above.log_probability() - below.log_probability()));
  return (engine.uniform() < share_below ? below : above).draw(engine);
}

}  // namespace entrosim
