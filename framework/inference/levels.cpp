#include "inference/levels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numbers.hpp"
#include "geometry/kd_tree.hpp"

namespace entrosim {
namespace {

/// A tenth of the values that are not the median are taken off the ends, the further one first.
Extent extent_of(std::span<const double> sorted) {
  const double median = sorted[sorted.size() / 2];
  const std::size_t others = sorted.size() - std::ranges::equal_range(sorted, median).size();
  const auto low_is_further = [&] { return median - sorted.front() > sorted.back() - median; };
  for (std::size_t i = 0; i < others / 10; ++i)
    sorted = sorted.subspan(low_is_further() ? 1 : 0, sorted.size() - 1);
  return {median, std::max(median - sorted.front(), sorted.back() - median)};
}

}  // namespace

Levels::Levels(std::span<const double> column) : values(column.begin(), column.end()) {
  sort_ascending(values);
  extent = extent_of(values);
  // Far from zero, 10⁻¹² of a value's size may be a real gap; 10⁻⁹ of the spread is hardly one.
  const auto tied = [&](double low, double high, double size) {
    return high - low <= std::min(1e-12 * size, 1e-9 * extent.spread);
  };
  const auto tied_by_own_size = [&](double low, double high) {
    return tied(low, high, std::abs(low));
  };
  if (std::ranges::adjacent_find(values, tied_by_own_size) == values.end()) return;

  // Among repeats, what is left of 0.1 + 0.2 − 0.3 is zero.
  const double least_size = std::abs(extent.median) + extent.spread / 1000;
  values = {};
  of_row.resize(column.size());
  for (const std::uint32_t row : ascending_order(column)) {
    const double x = column[row];
    if (values.empty() || !tied(values.back(), x, std::max(std::abs(x), least_size))) {
      values.push_back(x);
      counts.push_back(0);
    }
    ++counts.back();
    of_row[row] = static_cast<std::uint32_t>(values.size() - 1);
  }
}

// The width is the smaller of a level's two gaps. The gaps of a value that occurs once show how
// sparse the data are, and not how coarse, so it gets the least gap of all. If no other gap is as
// small, that is no step either: then such a value stays, and a pair is only just parted. Where the
// step grows, as from 9.9 to 10 to 11, a level holds clearly more than its nearer neighbour, and
// reaches that much further on its other side.
std::vector<Catchment> Levels::catchments() const {
  double least = infinity;
  for (std::size_t level = 0; level + 1 < size(); ++level) least = std::min(least, gap(level));
  std::size_t as_small = 0;
  for (std::size_t level = 0; level + 1 < size(); ++level)
    as_small += gap(level) < 1.01 * least ? 1 : 0;
  const bool on_steps = as_small > 1;
  std::vector<Catchment> all(size());
  for (std::size_t level = 0; level < size(); ++level) {
    if (counts[level] == (on_steps ? 1 : 2)) all[level].width = least;
    if (counts[level] <= (on_steps ? 1 : 2)) continue;
    const double below = gap(level > 0 ? level - 1 : 0);
    const double above = gap(std::min(level, size() - 2));
    const double near = all[level].width = std::min(below, above);
    if (below == above) continue;
    const double own = counts[level];
    const double beside = counts[below < above ? level - 1 : level + 1];
    if (own - beside < 2 * std::sqrt(own + beside)) continue;
    const double width = std::min(std::midpoint(below, above), near * own / beside);
    all[level] = {width, std::copysign((width - near) / 2, above - below)};
  }
  return all;
}

double Levels::added_at_ends() const {
  if (!has_repeats() || size() < 4) return 0;
  const auto added = [&](double end, double next, double third) {
    return end * std::max(0.0, std::log(square(next) / third / end));
  };
  const auto last = counts.rbegin();
  return (added(counts[0], counts[1], counts[2]) + added(last[0], last[1], last[2])) /
         as_real(of_row.size());
}

}  // namespace entrosim
