#include "inference/rounding.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/numbers.hpp"

namespace entrosim {
namespace {

/// Under so many rows, a level's neighbours are empty or light by chance.
constexpr std::uint32_t fewest_for_peers = 4;

double smaller_gap(const Levels& levels, std::size_t level) {
  return std::min(levels.gap(level > 0 ? level - 1 : 0),
                  levels.gap(std::min(level, levels.size() - 2)));
}

/// Clearly lighter is under 0.7 of the rows and two standard deviations fewer, or a single row.
bool is_peer(double rows, double own) {
  return rows > 1 && (rows >= 0.7 * own || square(own - rows) < 4 * (own + rows));
}

/// The gaps from a level to its next peer in a direction, and between the next ones: up to three.
/// The search ends once it has passed ten times the level's rows without finding one.
using PeerGaps = boost::container::static_vector<double, 3>;
PeerGaps gaps_of_peers(const Levels& levels, std::size_t level, std::size_t direction) {
  const double own = levels.counts[level];
  PeerGaps gaps;
  double last = levels.values[level];
  double passed = 0;
  for (std::size_t i = level + direction;
       i < levels.size() && gaps.size() < gaps.capacity() && passed < 10 * own; i += direction) {
    passed += levels.counts[i];
    if (!is_peer(levels.counts[i], own)) continue;
    gaps.push_back(std::abs(levels.values[i] - std::exchange(last, levels.values[i])));
    passed = 0;
  }
  return gaps;
}

/// Wide enough for the atom to be no denser than the rows around it.
Catchment of_atom(const Levels& levels, std::size_t level) {
  std::size_t low = level;
  std::size_t high = level;
  const double x = levels.values[level];
  for (double rows = 0; rows < levels.counts[level] && high - low + 1 < levels.size();) {
    const bool down = low > 0 && (high + 1 == levels.size() ||
                                  x - levels.values[low - 1] < levels.values[high + 1] - x);
    rows += levels.counts[down ? --low : ++high];
  }
  return {levels.values[high] - levels.values[low],
          std::midpoint(levels.values[low], levels.values[high]) - x};
}

/// The least gap between levels, and whether it is the step of them all.
struct Steps {
  double least;
  std::size_t as_small;  // the gaps that are
  bool are_even;
};

Steps steps_of(const Levels& levels) {
  double least = infinity;
  for (std::size_t i = 0; i + 1 < levels.size(); ++i) least = std::min(least, levels.gap(i));
  std::size_t as_small = 0;
  std::uint64_t equal = 0;
  std::uint64_t adjacent = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::uint64_t count = levels.counts[i];
    equal += count * (count - 1) / 2;
    if (i + 1 == levels.size() || levels.gap(i) > 1.01 * least) continue;
    adjacent += count * levels.counts[i + 1];
    ++as_small;
  }
  // One fine step makes half as many pairs of rows equal as it makes a step apart. The variance of
  // the difference is about 3/2 of the former.
  const bool is_one_step =
      as_small > 1 && as_real(equal) - as_real(adjacent) / 2 < 3 * std::sqrt(1.5 * as_real(equal));
  // A short scale with no gaps, as of scores, is too short to show heaps.
  const bool is_short_scale = as_small + 1 == levels.size() && levels.size() < 20;
  return {least, as_small, is_one_step || is_short_scale};
}

/// From the counts of an end and of the next two levels, which are extrapolated geometrically. An
/// end that is too full may hide a pole, whose mass could lie anywhere in it. So may one that the
/// counts climb to ever faster: for a density like x^(−b), the `bend` is 0.83b.
double added_at_end(const auto& counts, std::size_t levels) {
  const double end = counts[0];
  const double shortfall = std::log(square(counts[1]) / counts[2] / end);
  const double bend = levels > 7 ? std::log(counts[1] / square(counts[4]) * counts[7]) : 0;
  return end * std::max({shortfall, -4 * shortfall, 2 * std::min(bend, 1.0)});
}

}  // namespace

// A gap that none of the others matches is a void between clusters, and no step.
std::optional<Catchment> among_peers(const Levels& levels, std::size_t level) {
  if (levels.counts[level] < fewest_for_peers) return std::nullopt;
  const PeerGaps below = gaps_of_peers(levels, level, SIZE_MAX);
  const PeerGaps above = gaps_of_peers(levels, level, 1);
  if (below.size() + above.size() < 3) return std::nullopt;
  double widest = 0, second = 0;
  for (const PeerGaps* side : {&below, &above}) {
    for (const double gap : *side) {
      second = std::max(second, std::min(widest, gap));
      widest = std::max(widest, gap);
    }
  }
  const double down = std::min((below.empty() ? above : below)[0], second);
  const double up = std::min((above.empty() ? below : above)[0], second);
  return Catchment{(down + up) / 2, (up - down) / 4};
}

// The gaps of a value that occurs once, or among even steps, show how sparse the data are and not
// how coarse. So it gets the least gap of all. If that gap is unique and ties are rare, they are by
// chance: moving values by their gaps would then only blur how the columns depend on each other.
ColumnRounding::ColumnRounding(const Levels& levels) {
  if (!levels.has_repeats() || levels.size() == 1) return;
  const auto [least, as_small, are_even] = steps_of(levels);
  const double rows = as_real(levels.rows);
  const bool by_chance = as_small == 1 && rows - as_real(levels.size()) < 0.02 * rows;
  of_single_ = {as_small > 1 ? least : 0};
  const auto catchment_of = [&, least = least, are_even = are_even](std::size_t level,
                                                                    bool stands_out) {
    const double count = levels.counts[level];
    if (are_even && !stands_out) return of_single_;
    const double gap = smaller_gap(levels, level);
    const Catchment own =
        among_peers(levels, level).value_or(Catchment{by_chance && count == 2 ? least : gap});
    if (own.width >= 1.99 * gap && count >= 8) heaped_ += count / rows;
    if (!stands_out) return own;
    if (!atom_ || count > atom_->second) atom_ = {levels.values[level], count};
    return of_atom(levels, level);
  };

  of_row_.resize(levels.rows);
  std::uint32_t first = 0;
  for (std::size_t level = 0; level < levels.size(); first += levels.counts[level++]) {
    const std::uint32_t count = levels.counts[level];
    if (count == 1) continue;
    const bool stands_out = is_atom(levels, level);
    repeats_.push_back({first, count, catchment_of(level, stands_out), stands_out});
    for (std::size_t rank = first; rank < first + count; ++rank)
      of_row_[levels.row_at(rank)] = static_cast<std::uint32_t>(repeats_.size());
  }
  const std::size_t copies = levels.rows - levels.size();
  twins_alone_ = copies == repeats_.size() ? copies : SIZE_MAX;
  if (levels.size() > 3) {
    added_at_ends_ = (added_at_end(levels.counts.begin(), levels.size()) +
                      added_at_end(levels.counts.rbegin(), levels.size())) /
                     rows;
  }
}

void ColumnRounding::replace_rows(std::size_t first, const ColumnRounding& part) {
  repeats_.push_back({0, 1, part.of_single_, false});
  const auto of_single = static_cast<std::uint32_t>(repeats_.size());
  repeats_.insert(repeats_.end(), part.repeats_.begin(), part.repeats_.end());
  for (const std::uint32_t repeat : part.of_row_) of_row_[first++] = of_single + repeat;
}

}  // namespace entrosim
