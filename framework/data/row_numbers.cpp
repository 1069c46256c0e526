#include "data/row_numbers.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/column_names.hpp"

namespace entrosim {

bool numbers_the_rows(const Column& column) {
  constexpr std::size_t rows_beyond_chance = 10;
  const bool is_named_so = is_index_name(column.name) || is_identifier_name(column.name);
  if (column.values.size() < (is_named_so ? 2 : rows_beyond_chance)) return false;
  const auto number_in = [&](double value) {
    if (!column.has_labels() || std::isnan(value)) return value;
    return plain_number<double>(column.labels[static_cast<std::size_t>(value)]).value_or(missing);
  };
  const auto breaks_off = [](double a, double b) { return b - a != 1 || a != std::floor(a); };
  return std::ranges::adjacent_find(column.values, breaks_off, number_in) == column.values.end();
}

}  // namespace entrosim
