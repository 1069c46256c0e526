#include "binning/binning.hpp"

#include <algorithm>
#include <utility>

#include "binning/bin_search.hpp"

namespace entrosim {
namespace {

/// With up to so many bins for each point, a pass over all bins is the quickest way to list them.
constexpr std::size_t bins_for_a_point = 4;

/// Repeated edges mark an atom, which gets a bin of its own.
void part_tied_edges(std::vector<double>& edges) {
  for (std::size_t i = edges.size() - 1; i > 0; --i) {
    if (edges[i] == edges[i - 1]) edges[i] = std::nextafter(edges[i], infinity);
  }
  edges.erase(std::ranges::unique(edges).begin(), edges.end());
}

/// Cuts the cells of some points from the `first`, whose samples have those counts.
void cut_by(const AxisGrid& grid, std::span<const double> values, std::size_t first,
            std::span<Counts> each, Binning::Workspace& work) {
  for (Counts& counts : each) {
    counts.bins *= as_real(grid.bins());
    counts.mean_log_width += grid.mean_log_width();
  }
  if (work.cells.add_digits(first, values, grid.scale())) return;
  work.bins.resize(values.size());
  grid.locate(values, work.bins);
  work.cells.add_digits(first, values.size(), [&](std::size_t i) { return work.bins[i]; });
  if (grid.is_even()) return;
  work.log_widths.resize(work.cells.numbers().size());
  for (const std::int32_t bin : work.bins)
    work.log_widths[first++] += grid.log_widths().begin()[bin] - grid.mean_log_width();
}

/// The counts of each sample, once its cells are cut along every axis.
std::span<const Counts> list_cells(const SampleGroup& samples, Binning::Workspace& work) {
  const bool is_even = work.log_widths.empty();
  work.cells.list(samples, !is_even, work.each);
  for (std::size_t first = 0, n = samples.n(); Counts & counts : work.each) {
    counts.log_widths = is_even ? std::span(&counts.mean_log_width, 1) : std::span(work.log_widths);
    if (is_even) continue;
    for (double& log_width : std::span(work.log_widths).subspan(std::exchange(first, first + n), n))
      log_width += counts.mean_log_width;
  }
  return work.each;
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
  for (const AxisBins& axis : axes_) {
    AxisGrid& grid = fixed_grids_.emplace_back();
    if (!axis.edges.empty()) grid.assign(axis.edges, has_widths_);
  }
}

bool Binning::depends_on_sample() const {
  return std::ranges::any_of(axes_, [](const AxisBins& axis) { return axis.rule != nullptr; });
}

void Binning::Workspace::start(const SampleGroup& samples) {
  cells.reset(samples.points.size());
  each.assign(samples.count, {as_real(samples.n()), {}, {}, 1, 0});
  log_widths.clear();
}

const AxisGrid& Binning::grid_for(std::size_t axis, AxisValues& values, Workspace& work) const {
  const std::size_t entry = axes_.size() > 1 ? axis : 0;
  const AxisBins& bins = axes_[entry];
  const Interval range = bins.range.value_or(values.extremes());
  if (!bins.edges.empty()) {
    fixed_grids_[entry].require_inside(values);
    return fixed_grids_[entry];
  }
  if (range.empty())
    throw ValueError(
        "all values of a coordinate are equal, so its bins have no width; give 'edges' or a "
        "'range'");

  if (const std::optional<std::int64_t> equal = bins.rule->equal_bins(values, range)) {
    work.grid.assign(range, *equal, has_widths_);
  } else {
    work.edges.clear();
    bins.rule->place(values.sorted(), range, work.edges);
    if (work.edges.size() < 2) throw std::logic_error("a bin rule gave fewer than two edges");
    if (has_widths_ && std::ranges::adjacent_find(work.edges) != work.edges.end())
      throw ValueError(
          "tied values leave a quantile's bin no width; use fewer, or 'bins' or 'edges'");
    part_tied_edges(work.edges);
    work.grid.assign(work.edges, has_widths_);
  }
  work.grid.require_inside(values);
  return work.grid;
}

double Binning::locate(std::span<const double> values, Workspace& work) const {
  work.bins.resize(values.size());
  if (by_distinct_points()) {
    work.numbering.reset(values.size());
    std::ranges::transform(values, work.bins.begin(), [&](double x) {
      return static_cast<std::int32_t>(work.numbering(Numbering::key_of(x)));
    });
    return as_real(work.numbering.size());
  }
  AxisValues on_axis(values, work.sorted);
  const AxisGrid& grid = grid_for(0, on_axis, work);

  grid.locate(values, work.bins);
  return as_real(grid.bins());
}

Counts Binning::count_distinct(const PointSet& points, Workspace& work) const {
  work.start({points});
  work.values.resize(points.size());
  for (std::size_t axis = 0; axis < points.dimension; ++axis) {
    gather(&points.coordinates[axis], points.dimension, work.values);
    locate(work.values, work);
    work.cells.add_digits(0, points.size(), [&](std::size_t i) { return work.bins[i]; });
    work.cells.finish_axis(work.numbering.size());
  }
  work.cells.list({points}, false, work.each);
  const Counts& found = work.each[0];
  if (alphabet_ > 0 && alphabet_ < found.seen())
    throw ValueError("more symbols occur than the alphabet has; give a larger one");
  return Counts::of_symbols(found.n, found.occupied, alphabet_ > 0 ? alphabet_ : found.seen());
}

Counts Binning::count(const PointSet& points, Workspace& work, bool ascending,
                      const Interval* extremes) const {
  if (points.coordinates.empty()) throw ValueError("there are no points to count; give some");
  if (by_distinct_points()) return count_distinct(points, work);
  if (points.dimension > 1 || !suits(1)) return count_each({points}, work)[0];
  AxisValues values = ascending
                          ? AxisValues(points.coordinates.data(), points.size(), 1, work.sorted)
                          : AxisValues(points.coordinates, work.sorted, extremes);
  const AxisGrid& grid = grid_for(0, values, work);
  if (values.is_sorted_already() || grid.bins() <= bins_for_a_point * values.size()) {
    return {as_real(values.size()), grid.count(values, work.occupied), grid.log_widths(),
            as_real(grid.bins()), grid.mean_log_width()};
  }
  work.start({points});
  cut_by(grid, points.coordinates, 0, work.each, work);
  work.cells.finish_axis(grid.bins());
  return list_cells({points}, work)[0];
}

void Binning::cut(const SampleGroup& samples, std::size_t axis, Workspace& work) const {
  const PointSet& points = samples.points;
  std::span<const double> column = points.coordinates;
  std::optional<Interval> extremes;
  if (points.dimension > 1) {
    work.values.resize(points.size());
    extremes = gather(&column[axis], points.dimension, work.values);
    column = work.values;
  }
  // Fixed edges take all samples at once.
  const std::size_t together = fixed_grid(axis) ? samples.count : 1, n = samples.n();
  std::size_t most_bins = 0;
  for (std::size_t r = 0; r < samples.count; r += together) {
    AxisValues values(column.subspan(r * n, together * n), work.sorted,
                      extremes && together == samples.count ? &*extremes : nullptr);
    const AxisGrid& grid = grid_for(axis, values, work);
    cut_by(grid, values.as_given(), r * n, std::span(work.each).subspan(r, together), work);
    most_bins = std::max(most_bins, grid.bins());
  }
  work.cells.finish_axis(most_bins);
}

std::span<const Counts> Binning::count_each(const SampleGroup& samples, Workspace& work) const {
  if (!suits(samples.points.dimension))
    throw ValueError("the bins and the points differ in dimension; give bins for each axis");
  for (const AxisBins& own : axes_) {
    if (own.rule) require_dimension(*own.rule, samples.points.dimension);
  }
  work.start(samples);
  for (std::size_t axis = 0; axis < samples.points.dimension; ++axis) cut(samples, axis, work);
  return list_cells(samples, work);
}

std::vector<std::uint32_t> Binning::number_bins(const PointSet& points) const {
  Workspace work;
  work.start({points});
  for (std::size_t axis = 0; axis < points.dimension; ++axis) cut({points}, axis, work);
  work.cells.renumber();
  return {work.cells.numbers().begin(), work.cells.numbers().end()};
}

}  // namespace entrosim
