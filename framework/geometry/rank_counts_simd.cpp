#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/interruption.hpp"
#include "core/numbers.hpp"
#include "geometry/rank_counts.hpp"

#define HWY_TARGET_INCLUDE "geometry/rank_counts_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Levels = std::span<const std::span<const double>>;
using NodeTag = hn::CappedTag<double, RankIndex::node_size>;
constexpr std::size_t node_size = RankIndex::node_size;

/// So many searches go side by side, so that none waits for its loads.
constexpr std::size_t together = 16;
using Places = std::array<std::size_t, together>;

/// For each search i, the number of values for which `is_before(i, values)` holds. At the level
/// `top` that is known to be from `start` to `node_size` − 1 more.
template <class IsBefore>
HWY_INLINE Places descend(Levels levels, std::size_t top, std::size_t start,
                          const IsBefore& is_before) {
  const NodeTag d;
  Places places;
  places.fill(start);
  for (std::size_t level = top + 1; level-- > 0;) {
    const double* const values = levels[level].data();
    const std::size_t last_node = levels[level].size() - node_size;
    const std::size_t shift = level > 0 ? RankIndex::bits_a_level : 0;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < together; ++i) {
      const std::size_t node = std::min(places[i], last_node);
      std::size_t place = node;
#pragma GCC unroll 8
      for (std::size_t j = 0; j < node_size; j += hn::MaxLanes(d))
        place += hn::CountTrue(d, is_before(i, hn::LoadU(d, values + node + j)));
      places[i] = place << shift;
    }
  }
  return places;
}

// Each batch starts from the lowest level at which one node spans all its balls.
void ball_lanes(Levels levels, std::size_t first, std::span<const double> radii, RankRange* balls) {
  const NodeTag d;
  for (std::size_t done = 0; done < radii.size(); done += together, first += together) {
    const std::size_t size = std::min(together, radii.size() - done);
    std::array<double, together> centre, radius;
    double widest = 0;
    for (std::size_t i = 0; i < together; ++i) {
      centre[i] = levels[0][first + std::min(i, size - 1)];
      radius[i] = radii[done + std::min(i, size - 1)];
      widest = std::max(widest, radius[i]);
    }

    const auto node_below = [&](std::size_t level) {
      const std::size_t own = (first + size - 1) >> (level * RankIndex::bits_a_level);
      return own - std::min(own, node_size - 1);
    };
    std::size_t top = 1;
    while (node_below(top) > 0 && centre.front() - levels[top][node_below(top) - 1] < widest) ++top;
    const Places starts =
        descend(levels, top, node_below(top), [&](std::size_t i, auto x) HWY_ATTR {
          return hn::Ge(hn::Sub(hn::Set(d, centre[i]), x), hn::Set(d, radius[i]));
        });

    const auto node_above = [&](std::size_t level) {
      return first >> (level * RankIndex::bits_a_level);
    };
    top = 1;
    while (levels[top][node_above(top) + node_size - 1] - centre.back() < widest) ++top;
    const Places ends = descend(levels, top, node_above(top), [&](std::size_t i, auto x) HWY_ATTR {
      return hn::Lt(hn::Sub(x, hn::Set(d, centre[i])), hn::Set(d, radius[i]));
    });

    for (std::size_t i = 0; i < size; ++i)
      balls[done + i] = {static_cast<std::uint32_t>(starts[i]),
                         static_cast<std::uint32_t>(ends[i])};
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {
namespace {

/// A set of ranks, as bits, with Fenwick's tree over the counts of their words.
class RankSet {
 public:
  explicit RankSet(std::size_t n) : words_(n / word_bits + 1), sums_(words_.size()) {}

  void insert(std::uint32_t rank) {
    words_[rank / word_bits] |= std::uint64_t{1} << rank % word_bits;
    for (std::size_t i = rank / word_bits + 1; i < sums_.size(); i += i & -i) ++sums_[i];
  }

  std::uint32_t count_below(std::uint32_t rank) const {
    const std::uint64_t lower = (std::uint64_t{1} << rank % word_bits) - 1;
    auto count = static_cast<std::uint32_t>(std::popcount(words_[rank / word_bits] & lower));
    for (std::size_t i = rank / word_bits; i > 0; i &= i - 1) count += sums_[i];
    return count;
  }

 private:
  static constexpr std::uint32_t word_bits = 64;

  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> sums_;
};

}  // namespace

void RankIndex::assign(std::span<const double> sorted) {
  constexpr std::size_t most_levels = 32 / bits_a_level + 1;
  upper_.resize(sorted.size() / (node_size - 1) + most_levels * 2 * node_size);
  levels_.assign(1, sorted);
  double* level = upper_.data();
  for (std::size_t size = sorted.size() / node_size; size > 0; size /= node_size) {
    const double* const below = levels_.back().data();
    for (std::size_t i = 0; i < size; ++i) level[i] = below[(i + 1) * node_size - 1];
    std::fill_n(level + size, node_size, infinity);
    levels_.emplace_back(level, size + node_size);
    level += (size / node_size + 2) * node_size;
  }
}

void RankIndex::find_balls(std::size_t first, std::span<const double> radii,
                           RankRange* balls) const {
  ENTROSIM_DISPATCH(ball_lanes)(levels_, first, radii, balls);
}

// Each of the three passes over a chunk keeps many loads from memory under way at once.
void RankCounts::for_each_ball(const RankedAxis& axis, std::span<const double> radii,
                               const auto& take) {
  constexpr std::size_t chunk = 512;
  index_.assign(axis.sorted);
  for (std::size_t first = 0; first < axis.size(); first += chunk) {
    check_interruption();
    const std::size_t size = std::min(chunk, axis.size() - first);
    std::array<double, chunk> own;
    std::array<RankRange, chunk> balls;
    for (std::size_t i = 0; i < size; ++i) own[i] = radii[axis.order[first + i]];
    index_.find_balls(first, std::span(own).first(size), balls.data());
    for (std::size_t i = 0; i < size; ++i) take(first + i, balls[i]);
  }
}

void RankCounts::on_line(const RankedAxis& axis, std::span<const double> radii,
                         std::span<std::uint32_t> counts) {
  for_each_ball(axis, radii, [&](std::size_t rank, RankRange ball) {
    counts[axis.order[rank]] = ball.last - ball.first;
  });
}

// A sweep along x adds each point's rank in y to a set. A ball holds those of its ranks in y that
// the set has at its right side, less those at its left.
void RankCounts::in_plane(const RankedAxis& x, const RankedAxis& y, std::span<const double> radii,
                          std::span<std::uint32_t> counts) {
  const auto n = static_cast<std::uint32_t>(x.size());
  by_point_.resize(n);
  for_each_ball(y, radii, [&](std::size_t rank, RankRange ball) {
    by_point_[y.order[rank]] = {static_cast<std::uint32_t>(rank), ball};
  });
  by_rank_.resize(n);
  widths_.resize(n);
  starts_.assign(n + 1, 0);
  for_each_ball(x, radii, [&](std::size_t rank, RankRange ball) {
    by_rank_[rank] = by_point_[x.order[rank]];
    widths_[rank] = ball;
    ++starts_[ball.first], ++starts_[ball.last];
  });

  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  sides_.resize(2 * std::size_t{n});
  for (std::uint32_t rank = 0; rank < n; ++rank) {
    for (const std::uint32_t place : {widths_[rank].first, widths_[rank].last})
      sides_[--starts_[place]] = {rank, place};
  }

  RankSet swept(n);
  totals_.assign(n, 0);
  for (std::uint32_t passed = 0; const auto [centre, place] : sides_) {
    check_interruption();
    for (; passed < place; ++passed) swept.insert(by_rank_[passed].rank);
    const RankRange ball = by_rank_[centre].ball;
    totals_[centre] =
        swept.count_below(ball.last) - swept.count_below(ball.first) - totals_[centre];
  }
  for (std::uint32_t rank = 0; rank < n; ++rank) counts[x.order[rank]] = totals_[rank];
}

}  // namespace entrosim
#endif
