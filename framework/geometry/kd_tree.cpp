#include "geometry/kd_tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

#include "core/numbers.hpp"
#include "geometry/sorting.hpp"

namespace entrosim {
namespace {

/// An integer that sorts as the double does.
std::uint64_t sortable(double x) {
  const auto bits = std::bit_cast<std::int64_t>(x);
  return static_cast<std::uint64_t>(bits ^ (bits >> 63 | INT64_MIN));
}

constexpr std::size_t unsorted = SIZE_MAX;

}  // namespace

double PointSet::squared_distance(std::size_t i, std::size_t j) const {
  double sum = 0;
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const double gap = std::abs((*this)[i][axis] - (*this)[j][axis]);
    sum += square(torus ? std::min(gap, 1 - gap) : gap);
  }
  return sum;
}

double PointSet::safe_scale() const {
  const Interval range = extremes_of(coordinates);
  const auto largest =
      std::bit_cast<std::uint64_t>(std::max(std::abs(range.low), std::abs(range.high)));
  const int exponent = torus ? 0 : static_cast<int>(largest >> 52) - 1023;
  return std::bit_cast<double>(std::int64_t{std::min(490 - exponent, 1022) + 1023} << 52);
}

void KdTree::build(const PointSet& points, std::uint32_t leaf_size, double common_scale) {
  leaf_size_ = leaf_size;
  dimension = points.dimension;
  size = static_cast<std::uint32_t>(points.size());
  scale = common_scale;
  torus = points.torus;
  order.resize(size);
  std::iota(order.begin(), order.end(), 0);
  keys_.resize(size);
  nodes.clear();
  nodes.reserve(2 * slots() / leaf_size + 1);
  const bool in_order = dimension == 1 && is_ascending(points.coordinates);
  divide(points, 0, size, 0, in_order ? 0 : unsorted, 0);

  if (size > 1 << 19) keys_ = std::vector<std::uint64_t>();  // their room is worth more than reuse
  coordinates.resize(slots() * dimension);
  for (std::uint32_t first = 0; first < size; first += group_size) copy_group(points, first);
  if (nodes.size() > 1) fit_boxes();
}

void KdTree::copy_group(const PointSet& points, std::uint32_t first) {
  std::array<const double*, group_size> rows;
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i < group_size; ++i)
    rows[i] = points[order[std::min(first + i, size - 1)]].data();
  double* __restrict out = &coordinates[first * dimension];
  const double factor = scale;
  for (std::size_t axis = 0; axis < dimension; ++axis, out += group_size) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group_size; ++i) out[i] = rows[i][axis] * factor;
  }
}

// One sort serves several levels: a cell is halved along the same axis until it is clearly thin.
void KdTree::divide(const PointSet& points, std::uint32_t first, std::uint32_t last,
                    std::uint32_t parent, std::size_t sorted_axis, double other_width) {
  const auto self = static_cast<std::uint32_t>(nodes.size());
  nodes.push_back({parent, 0, first, last, 0, 0});
  if (last - first <= leaf_size_) return;
  const auto along = [&](std::uint32_t slot) { return points[order[slot]][sorted_axis] * scale; };
  const double thinnest = last - first > 8 * group_size ? 0.3 : 0.6;
  if (sorted_axis == unsorted || along(last - 1) - along(first) < thinnest * other_width) {
    std::tie(sorted_axis, other_width) = sort_widest(points, first, last);
  }
  // Under heavy tails, halves would leave an outlier in most leaves, and so make their boxes huge.
  // An eighth of the points that takes up half the width is therefore cut off instead.
  const std::uint32_t leaves = (last - first + leaf_size_ - 1) / leaf_size_;
  const auto after = [&](std::uint32_t some) { return first + some * leaf_size_; };
  const std::uint32_t eighth = std::max(leaves / 8, 1U);
  const double midpoint = (along(first) + along(last - 1)) / 2;
  const std::uint32_t middle = after(midpoint < along(after(eighth))            ? eighth
                                     : midpoint > along(after(leaves - eighth)) ? leaves - eighth
                                                                                : leaves / 2);
  nodes[self].axis = static_cast<std::uint32_t>(sorted_axis);
  nodes[self].split = along(middle);
  divide(points, first, middle, self, sorted_axis, other_width);
  nodes[self].right = static_cast<std::uint32_t>(nodes.size());
  divide(points, middle, last, self, sorted_axis, other_width);
}

std::pair<std::size_t, double> KdTree::sort_widest(const PointSet& points, std::uint32_t first,
                                                   std::uint32_t last) {
  const std::span<std::uint32_t> slots = std::span(order).subspan(first, last - first);
  std::size_t widest = 0;
  double width = -1;
  double other_width = 0;
  // A few points tell, and are blind to an outlier.
  const std::size_t stride = slots.size() / 24 + 1;
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    Interval span{infinity, -infinity};
    for (std::size_t i = 0; i < slots.size(); i += stride) {
      const double x = points[slots[i]][axis];
      span.cover({x, x});
    }
    const double own = span.high * scale - span.low * scale;
    other_width = std::max(other_width, std::min(own, width));
    if (own > width) std::tie(widest, width) = std::pair(axis, own);
  }
  // A key is the leading bits of the offset from a central point, then the index. The order need
  // only be nearly right, since boxes are fitted afterwards.
  const auto x = [&](std::uint32_t point) { return points[point][widest]; };
  const double centre = median_of(x(slots.front()), x(slots[slots.size() / 2]), x(slots.back()));
  const std::uint64_t index_bits = std::bit_ceil(std::uint64_t{size}) - 1;
  for (std::size_t i = 0; i < slots.size(); ++i)
    keys_[i] = (sortable(x(slots[i]) - centre) & ~index_bits) | slots[i];
  sort_ascending(std::span(keys_).first(slots.size()));
  for (std::size_t i = 0; i < slots.size(); ++i)
    slots[i] = static_cast<std::uint32_t>(keys_[i] & index_bits);
  return {widest, other_width};
}

void KdTree::fit_boxes() {
  boxes.resize(nodes.size() * dimension);
  for (std::size_t node = nodes.size(); node-- > 0;) {
    for (std::size_t axis = 0; axis < dimension; ++axis) {
      Interval& side = boxes[node * dimension + axis];
      if (!nodes[node].is_leaf()) {
        side = boxes[(node + 1) * dimension + axis];
        side.cover(boxes[nodes[node].right * dimension + axis]);
        continue;
      }
      Interval whole{infinity, -infinity};
      for (std::size_t slot = nodes[node].first; slot < nodes[node].last; slot += group_size) {
        const double* const x = at(slot) + axis * group_size;
        Interval group{x[0], x[0]};
#pragma GCC unroll 7
        for (std::size_t i = 1; i < group_size; ++i) group.cover({x[i], x[i]});
        whole.cover(group);
      }
      side = whole;
    }
  }
}

double KdTree::squared_distance(std::size_t slot, std::size_t other) const {
  const double* const x = at(slot);
  const double* const y = at(other);
  double sum = 0;
  for (std::size_t i = 0; i < dimension * group_size; i += group_size) {
    const double gap = std::abs(x[i] - y[i]);
    sum += square(torus ? std::min(gap, scale - gap) : gap);
  }
  return sum;
}

std::uint32_t KdTree::leaf_of(Point x) const {
  std::uint32_t node = 0;
  while (!nodes[node].is_leaf())
    node = x[nodes[node].axis] * scale < nodes[node].split ? node + 1 : nodes[node].right;
  return node;
}

double KdTree::squared_gap(std::size_t node, BoxView other) const {
  double sum = 0;
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const double overlap = box(node)[axis].within(other[axis]).width();
    sum += square(overlap - std::abs(overlap)) / 4;
  }
  return sum * rounding_margin();
}

}  // namespace entrosim
