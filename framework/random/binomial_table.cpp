#include "random/binomial_table.hpp"

#include <cmath>

#include "random/alias.hpp"

namespace entrosim {

BinomialTable::Shape::Shape(std::int64_t n, Chance reaching, Chance chance)
    : chance(chance), slope(static_cast<std::uint32_t>(std::min(chance.p * 0x1p32, 0x1p32 - 1))) {
  const double mean = static_cast<double>(n) * reaching.p;
  const double reach = reaching.q == 0 ? 0 : 3.6 * std::sqrt(mean * reaching.q) + 2;
  first_row = static_cast<std::int64_t>(std::max(0.0, std::ceil(mean - reach)));
  const std::int64_t last_row = std::min(n, static_cast<std::int64_t>(mean + reach));
  rows = last_row - first_row + 1;
  const double width = 8.4 * std::sqrt(mean * chance.p * chance.q) + 6;
  column_bits = static_cast<int>(std::ceil(std::log2(width)));
}

BinomialTable::BinomialTable(const Shape& shape)
    : shape_(shape), entries_(static_cast<std::size_t>(shape.entries())) {
  const auto columns = static_cast<std::size_t>(shape.columns());
  std::vector<double> row(columns);
  for (std::int64_t r = 0; r < shape.rows; ++r) {
    const std::int64_t trials = shape.first_row + r;
    const Window law = binomial_window(trials, shape.chance, 0x1p-64);
    std::ranges::fill(row, 0);
    // A count below the base wraps around, and so also lands in the last column.
    auto column = static_cast<std::size_t>(law.first - shape.base(trials));
    for (const double probability : law.weights) row[std::min(column++, columns - 1)] += probability;
    build_alias_table(row, std::span(entries_).subspan(static_cast<std::size_t>(r) * columns, columns));
  }
  std::ranges::fill(std::span(entries_).last(columns), columns - 1);
}

std::int64_t BinomialTable::look_up(std::int64_t trials, std::uint64_t word) const {
  if (!has_row(trials)) return escape;
  const auto mask = static_cast<std::uint64_t>(shape_.columns() - 1);
  const std::uint64_t column =
      alias_pick(entries_.data() + (trials - shape_.first_row) * shape_.columns(), mask, word);
  return column == mask ? escape : shape_.base(trials) + static_cast<std::int64_t>(column);
}

std::int64_t BinomialTable::finish(std::int64_t trials, LaneEngine& engine) const {
  if (!has_row(trials)) return draw_binomial(trials, shape_.chance, engine);
  const std::int64_t base = shape_.base(trials);
  const auto below = BinomialTail::at_most(base - 1, trials, shape_.chance);
  const auto above = BinomialTail::at_least(base + shape_.columns() - 1, trials, shape_.chance);
  const double share_below = 1 / (1 + std::exp(above.log_probability() - below.log_probability()));
  return (engine.uniform() < share_below ? below : above).draw(engine);
}

}  // namespace entrosim
