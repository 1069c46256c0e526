#include "geometry/partition.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/fraction.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace entrosim {
namespace {

/// True of every number with up to nine decimals.
bool may_be_decimal(double x) {
  const double scaled = std::abs(x) * 1e9;
  const double whole = scaled + 0x1p52 - 0x1p52;
  return scaled > 0x1p50 || std::abs(scaled - whole) <= 0x1p-51 * scaled;
}

void fill_edges(Interval range, std::int64_t bins, const auto& edge_at,
                std::vector<double>& edges) {
  edges.resize(static_cast<std::size_t>(bins) + 1);
  double* const edge = edges.data();
  double last = edge[0] = range.low;
  bool ascend = true;
  for (std::int64_t i = 1; i < bins; ++i) {
    edge[i] = edge_at(as_real(i));
    ascend &= std::exchange(last, edge[i]) < edge[i];
  }
  edge[bins] = range.high;
  if (ascend && last < range.high) return;
  throw ValueError(
      fmt::format("{} bins from {} to {} are too narrow for doubles to tell apart; use fewer", bins,
                  range.low, range.high));
}

}  // namespace

Partition::Partition(std::vector<std::vector<double>> edges) : edges_(std::move(edges)) {
  for (const std::vector<double>& axis : edges_) {
    size_ *= axis.size() - 1;
    if (size_ > limit::bins) {
      throw ValueError(fmt::format("the partition has more than {}; use fewer on each axis",
                                   counted(limit::bins, "bin")));
    }
  }
}

Box Partition::range() const {
  return mapped(edges_, [](const auto& axis) { return Interval{axis.front(), axis.back()}; });
}

void Partition::bounds(std::size_t bin, std::span<Interval> box) const {
  for (std::size_t axis = edges_.size(); axis-- > 0;) {
    const std::size_t bins = edges_[axis].size() - 1;
    box[axis] = {edges_[axis][bin % bins], edges_[axis][bin % bins + 1]};
    bin /= bins;
  }
}

std::optional<std::size_t> Partition::locate(Point x) const {
  std::size_t bin = 0;
  for (std::size_t axis = 0; axis < edges_.size(); ++axis) {
    const std::vector<double>& edges = edges_[axis];
    if (!Interval{edges.front(), edges.back()}.holds(x[axis])) return std::nullopt;
    bin = bin * (edges.size() - 1) + locate_on_axis(edges, x[axis]);
  }
  return bin;
}

std::size_t locate_on_axis(std::span<const double> edges, double x) {
  // Guess as if the bins were equal, and search only if that is wrong.
  const std::size_t bins = edges.size() - 1;
  const double share = (x - edges.front()) / (edges.back() - edges.front());
  const std::size_t guess = share < 1 ? static_cast<std::size_t>(share * as_real(bins)) : bins - 1;
  if (guess < bins && edges[guess] <= x && x < edges[guess + 1]) return guess;
  return static_cast<std::size_t>(std::upper_bound(edges.begin() + 1, edges.end() - 1, x) -
                                  edges.begin() - 1);
}

double log_volume(BoxView box) {
  double sum = 0;
  for (const Interval side : box) sum += std::log(side.width());
  return sum;
}

std::vector<double> equal_edges(Interval range, std::int64_t bins) {
  std::vector<double> edges;
  fill_edges(range, bins, EvenPoints(range.low, range.high, as_real(bins)), edges);
  return edges;
}

// The search for the fractions behind two arbitrary doubles takes longer than counting a small
// sample does.
void equal_sample_edges(Interval range, std::int64_t bins, std::vector<double>& edges) {
  if (may_be_decimal(range.low) && may_be_decimal(range.high))
    return fill_edges(range, bins, EvenPoints(range.low, range.high, as_real(bins)), edges);
  const double width = range.width() / as_real(bins);
  fill_edges(range, bins, [&](double i) { return range.low + i * width; }, edges);
}

std::vector<double> read_edges(const Node& node, const Variables& variables) {
  std::vector<double> edges = read_numbers(node, Allowed::with_infinities(), variables);
  if (edges.size() < 2) node.fail("one edge makes no bin; give at least two");
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Node& place =
        node.is_list() && node.children.size() == edges.size() ? node.children[i] : node;
    if (std::isinf(edges[i])) {
      place.fail(
          "a bin of infinite width has no density estimate; use finite edges, and 'truncate' the "
          "distribution to them");
    }
    if (i > 0 && edges[i] <= edges[i - 1]) {
      place.fail(
          fmt::format("the edge {} comes after {}; list the edges in increasing order, each once",
                      edges[i], edges[i - 1]));
    }
  }
  return edges;
}

Box read_box(const Node& node, std::size_t dimension, Allowed allowed) {
  const bool per_axis = node.is_list() && node.items().front().is_list();
  if (per_axis && node.children.size() != dimension) {
    node.fail(fmt::format("'{}' has {} intervals for {}; give one for each, or one for all",
                          node.key, node.children.size(), counted(dimension, "dimension")));
  }
  Box box;
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const Node& pair = per_axis ? node.children[axis] : node;
    if (!pair.is_list() || pair.children.size() != 2) {
      pair.fail(fmt::format("'{}' is an interval; write [low, high]", node.key));
    }
    box.push_back({read_number(pair.children[0], allowed), read_number(pair.children[1], allowed)});
    if (box.back().empty()) {
      pair.fail(fmt::format("'{}' runs from {} to {}; put the smaller number first", node.key,
                            box.back().low, box.back().high));
    }
  }
  return box;
}

}  // namespace entrosim
