#include "binning/axis_grid.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "binning/search_kernels.hpp"
#include "core/error.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "geometry/halving.hpp"
#include "geometry/partition.hpp"

namespace entrosim {
namespace {

/// Beyond this, so many values are doubtful that a search for all is quicker.
constexpr double most_slack = 0.01;
/// In an ascending sample, a step of a search takes as long as marking so many values.
constexpr std::size_t marks_for_a_step = 3;
/// The longest sample whose marks are kept on the stack.
constexpr std::size_t most_marked = 1 << 15;

}  // namespace

void AxisGrid::assign(std::span<const double> edges, bool has_widths) {
  edges_.assign(edges.begin(), edges.end());
  range_ = {edges.front(), edges.back()};
  bins_ = edges.size() - 1;
  BinScale scale(range_, as_real(bins_));
  if (std::isnormal(scale.width)) scale.slack = 0;
  for (std::int64_t j = 0; const double edge : edges)
    scale.slack = std::max(scale.slack, std::abs(scale(edge) - as_real(j++)));
  scale_ = scale;
  if (!has_widths || scale_.is_even()) return set_even_width(has_widths);
  log_widths_.resize(bins());
  std::ranges::transform(edges.subspan(1), edges, log_widths_.begin(), std::minus());
  take_logs(log_widths_);
  mean_log_width_ = sum_of(log_widths_) / as_real(bins());
}

void AxisGrid::assign(Interval range, std::int64_t bins, bool has_widths) {
  range_ = range;
  bins_ = static_cast<std::size_t>(bins);
  scale_ = BinScale(range, as_real(bins));
  edges_.clear();
  if (scale_.is_even()) return set_even_width(has_widths);
  std::vector<double> edges;
  equal_sample_edges(range, bins, edges);
  assign(edges, has_widths);
}

void AxisGrid::set_even_width(bool has_widths) {
  mean_log_width_ = has_widths ? std::log(scale_.width) : 0;
  log_widths_.assign(1, mean_log_width_);
}

std::span<const double> AxisGrid::edges() const {
  if (edges_.empty()) equal_sample_edges(range_, static_cast<std::int64_t>(bins_), edges_);
  return edges_;
}

void AxisGrid::require_inside(AxisValues& values) const {
  const Interval range = range_;
  if (range.holds(values.extremes().low) && range.holds(values.extremes().high)) return;
  const auto outside =
      std::ranges::count_if(values.as_given(), [&](double x) { return !range.holds(x); });
  throw ValueError(fmt::format("{} outside the partition, which runs from {} to {}; widen it",
                               outside == 1 ? "1 point lies" : counted(outside, "point") + " lie",
                               range.low, range.high));
}

void AxisGrid::locate(std::span<const double> values, std::span<std::int32_t> bins) const {
  const bool by_scale = scale_.slack < most_slack;
  if (by_scale && !scale_to_bins(values, scale_, bins)) return;
  const std::span<const double> inner = edges().subspan(1, bins_ - 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (by_scale && bins[i] != doubtful_bin) continue;
    bins[i] = static_cast<std::int32_t>(
        count_leading(inner.size(), [&](std::size_t j) { return inner[j] <= values[i]; }));
  }
}

template <class Visit>
void AxisGrid::for_each_bin(std::span<const double> values, const Visit& visit) const {
  std::array<std::int32_t, 512> room;  // it is written before it is read
  for (std::size_t first = 0; first < values.size(); first += room.size()) {
    const std::span<std::int32_t> found =
        std::span(room).first(std::min(room.size(), values.size() - first));
    locate(values.subspan(first, found.size()), found);
#pragma GCC unroll 8
    for (const std::int32_t bin : found) visit(bin);
  }
}

std::size_t AxisGrid::count_sorted(std::span<const double> sorted, Occupied* found) const {
  const std::size_t n = sorted.size();
  const std::size_t search_steps = bins() * std::bit_width(n);
  if (scale_.is_even() && n <= std::min(most_marked, marks_for_a_step * search_steps)) {
    std::array<std::uint64_t, step_words(most_marked)> steps;  // it is written before it is read
    const BinScales scale{{&scale_.origin, 1}, {&scale_.factor, 1}, {&scale_.bins, 1}};
    if (std::uint32_t seen = 0; mark_steps(sorted, scale, steps.data())) {
      list_steps(steps.data(), n, {&seen, 1}, found);
      return seen;
    }
  }
  std::size_t seen = 0;
  // At first, each count is of the values up to the end of its bin.
  // A step takes as long as locating a value by the scale.
  if (search_steps < n * (scale_.slack < most_slack ? 1 : std::bit_width(bins()))) {
    std::size_t before = 0;
    const auto end_bin = [&](std::size_t j, std::size_t end) {
      found[seen] = {static_cast<std::uint32_t>(j), static_cast<std::int64_t>(end)};
      seen += std::exchange(before, end) < end ? 1 : 0;
    };
    const auto is_below = [&](std::size_t i, double edge) { return sorted[i] < edge; };
    count_leading_for_each(edges().subspan(1, bins() - 1), n, is_below, end_bin);
    end_bin(bins() - 1, n);
  } else {
    std::int32_t latest = -1;
    std::int64_t end = 0;
    for_each_bin(sorted, [&](std::int32_t bin) {
      seen += std::exchange(latest, bin) != bin ? 1 : 0;
      found[seen - 1] = {static_cast<std::uint32_t>(bin), ++end};
    });
  }
  const std::uint32_t step = is_even() ? 0 : 1;
  for (std::int64_t before = 0; Occupied & own : std::span(found, seen))
    own = {own.bin * step, own.count - std::exchange(before, own.count)};
  return seen;
}

std::size_t AxisGrid::count_unsorted(std::span<const double> values, Occupied* found) const {
  std::fill_n(found, bins(), Occupied{0, 0});
  for_each_bin(values, [&](std::int32_t bin) { ++found[bin].count; });
  const std::uint32_t step = is_even() ? 0 : 1;
  std::size_t seen = 0;
  for (std::uint32_t j = 0; j < bins(); ++j) {
    found[seen] = {j * step, found[j].count};
    seen += found[seen].count > 0 ? 1 : 0;
  }
  return seen;
}

std::span<const Occupied> AxisGrid::count(AxisValues& values, std::vector<Occupied>& room) const {
  const bool sorted = values.is_sorted_already();
  const std::size_t most = sorted ? std::min(bins(), values.size() + 1) : bins();
  if (room.size() < most) room.resize(most);
  return {room.data(), sorted ? count_sorted(values.sorted(), room.data())
                              : count_unsorted(values.as_given(), room.data())};
}

}  // namespace entrosim
