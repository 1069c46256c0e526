#include "inference/levels.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers.hpp"
#include "geometry/kd_tree.hpp"

namespace entrosim {
namespace {

/// A tenth of the values that are not the median are taken off the ends, the further one first.
Extent extent_of(std::span<const double> sorted) {
  const Interval range{sorted.front(), sorted.back()};
  const double median = sorted[sorted.size() / 2];
  const std::size_t others = sorted.size() - std::ranges::equal_range(sorted, median).size();
  const auto low_is_further = [&] { return median - sorted.front() > sorted.back() - median; };
  for (std::size_t i = 0; i < others / 10; ++i)
    sorted = sorted.subspan(low_is_further() ? 1 : 0, sorted.size() - 1);
  return {range, median, std::max(median - sorted.front(), sorted.back() - median)};
}

}  // namespace

Levels::Levels(std::span<const double> column) : values(column.begin(), column.end()) {
  sort_ascending(values);
  extent = extent_of(values);
  // Far from zero, 10⁻¹² of a value's size may be a real gap; 10⁻⁹ of the spread is hardly one.
  const auto tied = [&](double low, double high, double size) {
    return high - low <= std::min(1e-12 * size, 1e-9 * extent.spread);
  };
  // In millions of values a few are that close by chance.
  std::size_t nearly_equal = 0;
  bool equal = false;
  for (std::size_t i = 1; i < values.size(); ++i) {
    equal = equal || values[i - 1] == values[i];
    nearly_equal += tied(values[i - 1], values[i], std::abs(values[i])) ? 1 : 0;
  }
  if (!equal && nearly_equal <= values.size() / 10'000) return;

  // Among repeats, what is left of 0.1 + 0.2 − 0.3 is zero.
  const double least_size = std::abs(extent.median) + extent.spread / 1000;
  values = std::vector<double>();  // which frees them
  const std::vector<std::uint32_t> order = ascending_order(column);
  of_row.resize(column.size());
  for (const std::uint32_t row : order) {
    const double x = column[row];
    if (values.empty() || !tied(values.back(), x, std::max(std::abs(x), least_size))) {
      values.push_back(x);
      counts.push_back(0);
    }
    ++counts.back();
    of_row[row] = static_cast<std::uint32_t>(values.size() - 1);
  }
}

}  // namespace entrosim
