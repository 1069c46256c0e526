#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace entrosim {

struct Interval {
  double low;
  double high;

  double width() const { return high - low; }
  bool empty() const { return !(low < high); }
  bool holds(double x) const { return x >= low && x <= high; }
  Interval within(Interval other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }
  /// Grows to hold the other.
  void cover(Interval other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
  friend bool operator==(Interval, Interval) = default;
};

using Box = std::vector<Interval>;
using BoxView = std::span<const Interval>;
using Point = std::span<const double>;

inline Box intersection(BoxView a, BoxView b) {
  Box common;
  for (std::size_t axis = 0; axis < a.size(); ++axis) common.push_back(a[axis].within(b[axis]));
  return common;
}

inline bool has_volume(BoxView box) { return std::ranges::none_of(box, &Interval::empty); }

inline bool holds(BoxView box, Point x) {
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (!box[axis].holds(x[axis])) return false;
  }
  return true;
}

}  // namespace entrosim
