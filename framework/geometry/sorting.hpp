#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "geometry/box.hpp"

/// Sorting by vectors, for finite values.
namespace entrosim {

/// Whether none is less than the one before it.
bool is_ascending(std::span<const double> values);

/// Of at least one value.
Interval extremes_of(std::span<const double> values);

/// A cheap centre that is blind to one outlier.
inline double median_of(double a, double b, double c) {
  return std::min(std::max(a, std::min(b, c)), std::max(b, c));
}

/// Values that ascend already cost one pass.
void sort_ascending(std::span<double> values);
void sort_ascending(std::span<std::uint64_t> values);
/// Into another place of the same size, which is faster than a copy and a sort.
void sort_into(std::span<const double> values, std::span<double> sorted);
/// The index of the least value, then of the next, and so on. Equal ones come in any order.
std::vector<std::uint32_t> ascending_order(std::span<const double> values);
/// Both that order and the sorted values, into other places of the same size.
void sort_with_order(std::span<const double> values, std::span<double> sorted,
                     std::span<std::uint32_t> order);

/// Sorts each column of a table whose rows follow one another. `width` is a multiple of 8.
void sort_columns(std::span<double> table, std::size_t width);

}  // namespace entrosim
