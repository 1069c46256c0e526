#include "binning/binning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/partition.hpp"

namespace entrosim {
namespace {

/// Renumbers the cells from 0, in order. Returns how many there are.
std::uint64_t compact(std::vector<std::uint64_t>& cells, std::vector<std::uint64_t>& ranks) {
  ranks = cells;
  sort_ascending(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  for (std::uint64_t& cell : cells)
    cell = static_cast<std::uint64_t>(std::ranges::lower_bound(ranks, cell) - ranks.begin());
  return ranks.size();
}

const std::vector<double>& edges_for(const AxisBins& bins, const PointSet& points, std::size_t axis,
                                     Binning::Workspace& work) {
  if (!bins.edges.empty()) return bins.edges;
  std::vector<double>& sorted = work.values;
  sorted.resize(points.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = points[i][axis];
  sort_ascending(sorted);
  work.edges.clear();
  if (!bins.rule) {
    std::ranges::unique_copy(sorted, std::back_inserter(work.edges));
    work.edges.push_back(infinity);
    return work.edges;
  }
  const Interval range = bins.range.value_or(Interval{sorted.front(), sorted.back()});
  if (range.empty())
    throw ValueError(
        "all values of a coordinate are equal, so its bins have no width; give 'edges' or a "
        "'range'");
  bins.rule->place(sorted, range, work.edges);
  if (work.edges.size() < 2) throw std::logic_error("a bin rule gave fewer than two edges");
  return work.edges;
}

}  // namespace

Binning::Binning(std::vector<AxisBins> axes, bool has_widths)
    : axes_(std::move(axes)), has_widths_(has_widths) {
  const auto sound = [](const AxisBins& axis) {
    return axis.edges.empty()
               ? axis.rule && !(axis.range && axis.range->empty())
               : axis.edges.size() > 1 && std::ranges::adjacent_find(
                                              axis.edges, std::greater_equal()) == axis.edges.end();
  };
  if (axes_.empty() || !std::ranges::all_of(axes_, sound))
    throw ValueError(
        "an axis has no bins; give it a rule and an ascending range, or at least two ascending "
        "edges");
}

bool Binning::depends_on_sample() const {
  return std::ranges::any_of(axes_, [](const AxisBins& axis) { return axis.rule != nullptr; });
}

Counts Binning::count(const PointSet& points, Workspace& work) const {
  const std::size_t n = points.size();
  work.cells.assign(n, 0);
  work.log_widths.assign(n, 0);
  std::uint64_t numbers = 1;  // every cell's is below this
  Counts counts{as_real(n), {}, {}, 1, 0};
  if (axes_.size() > 1 && axes_.size() != points.dimension)
    throw ValueError("the bins and the points differ in dimension; give bins for each axis");
  for (std::size_t axis = 0; axis < points.dimension; ++axis) {
    const std::vector<double>& edges = edges_for(this->axis(axis), points, axis, work);
    const std::size_t bins = edges.size() - 1;
    work.axis_log_widths.assign(bins, 0);
    for (std::size_t j = 0; has_widths_ && j < bins; ++j)
      work.axis_log_widths[j] = std::log(edges[j + 1] - edges[j]);
    counts.bins *= as_real(bins);
    counts.mean_log_width += sum_of(work.axis_log_widths) / as_real(bins);

    if (numbers > UINT64_MAX / bins) numbers = compact(work.cells, work.ranks);
    numbers *= bins;
    std::int64_t outside = 0;
    for (std::size_t i = 0; i < n; ++i) {
      const double x = points[i][axis];
      const bool inside = Interval{edges.front(), edges.back()}.holds(x);
      const std::size_t bin = inside ? locate_on_axis(edges, x) : 0;
      outside += inside ? 0 : 1;
      work.cells[i] = work.cells[i] * bins + bin;
      work.log_widths[i] += work.axis_log_widths[bin];
    }
    if (outside > 0) {
      throw ValueError(
          fmt::format("{} outside the partition, which runs from {} to {}; widen it",
                      outside == 1 ? "1 point lies" : counted(outside, "point") + " lie",
                      edges.front(), edges.back()));
    }
  }
  if (numbers > 8 * n + 1024) numbers = compact(work.cells, work.ranks);

  // A bin goes by the index of its first point, which is where its width is.
  work.places.assign(numbers, 0);
  work.occupied.clear();
  for (std::uint32_t i = 0; i < n; ++i) {
    std::uint32_t& place = work.places[work.cells[i]];
    if (place == 0) {
      work.occupied.push_back({i, 0});
      place = static_cast<std::uint32_t>(work.occupied.size());
    }
    ++work.occupied[place - 1].count;
  }
  counts.occupied = work.occupied;
  counts.log_widths = work.log_widths;
  if (by_distinct_points()) counts.bins = alphabet_ > 0 ? alphabet_ : as_real(work.occupied.size());
  if (counts.bins < counts.seen())
    throw ValueError("more symbols occur than the alphabet has; give a larger one");
  return counts;
}

}  // namespace entrosim
