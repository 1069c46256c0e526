#include <algorithm>

#include "core/interruption.hpp"
#include "core/numbers.hpp"
#include "geometry/halving.hpp"
#include "geometry/slabs.hpp"

#define HWY_TARGET_INCLUDE "geometry/slabs_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/least_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// The search from adjacent points of a slab, one in each lane.
class SlabSearch {
 public:
  using Tag = hn::CappedTag<double, Slabs::least_size>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag d{};
  static constexpr std::size_t lanes = hn::MaxLanes(d);
  static constexpr std::size_t step = Slabs::step;

  HWY_INLINE SlabSearch(const Slabs& slabs, std::size_t slot, std::size_t k, double* room)
      : xs_(slabs.x.data()),
        ys_(slabs.y.data()),
        slot_(slot),
        x_(hn::LoadU(d, xs_ + slot)),
        y_(hn::LoadU(d, ys_ + slot)),
        least_(k, room) {}

  HWY_INLINE void scan_own(const Slabs::Slab& slab) {
    constexpr std::size_t size = std::max(lanes, step);
    const std::size_t first = std::min(slot_, slab.last - size);
    for (std::size_t at = first; at < first + size; at += step) {
      Four gaps = to_four(at);
      const Vector own = hn::Iota(d, as_real(slot_) - as_real(at));
#pragma GCC unroll 4
      for (std::size_t i = 0; i < step; ++i)
        gaps[i] =
            hn::IfThenElse(hn::Eq(own, hn::Set(d, as_real(i))), hn::Set(d, infinity), gaps[i]);
      insert(gaps);
    }
    scan_from(first, first + size, hn::Zero(d));
  }

  /// Returns false if the slab is out of reach. `start` is where its last scan began.
  HWY_INLINE bool scan_other(const Slabs::Slab& slab, std::size_t& start) {
    const Vector across =
        hn::Max(hn::Sub(hn::Set(d, slab.x.low), x_), hn::Sub(x_, hn::Set(d, slab.x.high)));
    if (!reaches(across)) return false;
    start = level_in(slab, start);
    ++steps_;
    scan_from(start, start, across);
    return true;
  }

  /// As Least's.
  HWY_INLINE const double* finish() { return least_.finish(); }
  std::size_t steps() const { return steps_; }

 private:
  using Four = Least<Tag>::Four;

  HWY_INLINE bool reaches(Vector gap) const { return !hn::AllFalse(d, hn::Lt(gap, least_.last())); }

  /// The slot of a slab that is about level with these points. Mostly it is just after the last.
  HWY_INLINE std::size_t level_in(const Slabs::Slab& slab, std::size_t last) const {
    constexpr std::size_t near = 16;
    const double level = ys_[slot_ + lanes / 2];
    std::size_t slot = last;
    if (last + near <= slab.last && ys_[last - 1] <= level && level <= ys_[last + near]) {
#pragma GCC unroll 16
      for (std::size_t i = 0; i < near; i += lanes)
        slot += hn::CountTrue(d, hn::Lt(hn::LoadU(d, ys_ + last + i), hn::Set(d, level)));
      return slot;
    }
    return slab.first + count_leading(slab.last - slab.first,
                                      [&](std::size_t i) { return ys_[slab.first + i] < level; });
  }

  HWY_INLINE Four to_four(std::size_t first) const {
    Four gaps;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < step; ++i) {
      gaps[i] = hn::Max(hn::Abs(hn::Sub(x_, hn::Set(d, xs_[first + i]))),
                        hn::Abs(hn::Sub(y_, hn::Set(d, ys_[first + i]))));
    }
    return gaps;
  }

  HWY_INLINE void insert(const Four& gaps) {
    ++steps_;
    least_.insert(gaps, [&](Vector gap) HWY_ATTR { return !reaches(gap); });
  }

  /// Down from one slot and up from another, in a slab that is `across` away in x.
  HWY_INLINE void scan_from(std::size_t down, std::size_t up, Vector across) {
    for (; reaches(hn::Max(across, hn::Sub(hn::Set(d, ys_[up]), y_))); up += step)
      insert(to_four(up));
    for (; reaches(hn::Max(across, hn::Sub(y_, hn::Set(d, ys_[down - 1])))); down -= step)
      insert(to_four(down - step));
  }

  const double* xs_;
  const double* ys_;
  std::size_t slot_;
  Vector x_, y_;
  Least<Tag> least_;
  std::size_t steps_ = 0;
};

bool slab_lanes(const Slabs& slabs, std::span<const RankedDistances> ranks) {
  constexpr std::size_t lanes = SlabSearch::lanes;
  const std::size_t k = ranks.back().k;
  // About five times the steps of a smooth density, which is what a tree would cost.
  std::size_t steps_left = (60 + 10 * k) * (slabs.x.size() / lanes);
  double* const room = Least<SlabSearch::Tag>::room_for(k);
  const std::span<const Slabs::Slab> all = slabs.slabs;
  thread_local std::vector<std::size_t> kept;
  kept.resize(all.size());
  std::ranges::transform(all, kept.begin(), &Slabs::Slab::first);
  const std::span<std::size_t> starts = kept;
  for (std::size_t s = 0; s < all.size(); ++s) {
    for (std::size_t next = all[s].first; next < all[s].last; next += lanes) {
      check_interruption();
      const std::size_t slot = std::min(next, all[s].last - lanes);
      SlabSearch search(slabs, slot, k, room);
      search.scan_own(all[s]);
      bool left = true, right = true;
      for (std::size_t away = 1; left || right; ++away) {
        left = left && away <= s && search.scan_other(all[s - away], starts[s - away]);
        right =
            right && s + away < all.size() && search.scan_other(all[s + away], starts[s + away]);
      }
      if (search.steps() > steps_left) return false;
      steps_left -= search.steps();
      const double* const least = search.finish();
      for (const auto& [rank, by_point] : ranks) {
        for (std::size_t lane = 0; lane < lanes; ++lane)
          by_point[slabs.point[slot + lane]] = least[(rank - 1) * lanes + lane];
      }
    }
  }
  return true;
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {
namespace {

/// What a slab's size times its width should be, so that it is c times as wide as the k-th
/// neighbour is far. Under independent densities f and g that is √(k/(4nfg)), and a unit of width
/// holds nf points; so the product is c²k/(4g), whatever f is. Between the quartiles g is about
/// 1/(2·their gap).
double size_by_width(const RankedAxis& y, std::size_t k) {
  constexpr double c = 3.5;  // by trial; 2 suits light tails as well, and heavy ones less
  const double gap = y.sorted[y.size() - 1 - y.size() / 4] - y.sorted[y.size() / 4];
  return c * c * as_real(k) * gap / 2;
}

}  // namespace

void Slabs::cut(const RankedAxis& x_axis, double size_by_width) {
  const auto n = static_cast<std::uint32_t>(x_axis.size());
  const AlignedVector<double>& sorted = x_axis.sorted;
  slabs.clear();
  slab_of_.resize(n);
  for (std::uint32_t low = 0, high = 0; low < n; low = high) {
    do high += least_size;
    while (high < n && (high - low) * (sorted[high] - sorted[low]) < size_by_width);
    if (high + least_size > n) high = n;
    const auto index = static_cast<std::uint32_t>(slabs.size());
    const std::uint32_t first = low + (2 * index + 1) * step;
    slabs.push_back({first, first + high - low, {sorted[low], sorted[high - 1]}});
    for (std::uint32_t rank = low; rank < high; ++rank) slab_of_[x_axis.order[rank]] = index;
  }
}

bool Slabs::search(const RankedAxis& x_axis, const RankedAxis& y_axis,
                   std::span<const RankedDistances> ranks) {
  const std::size_t n = x_axis.size();
  cut(x_axis, size_by_width(y_axis, ranks.back().k));
  const std::size_t slots = slabs.back().last + step;
  x.resize(slots), y.resize(slots), point.resize(slots);
  for (Slab& slab : slabs) {
    std::fill_n(&y[slab.first - step], step, -infinity);
    std::fill_n(&y[slab.last], step, infinity);
    slab.last = slab.first;  // until its points are dealt
  }
  for (std::size_t rank = 0; rank < n; ++rank) {
    const std::uint32_t own = y_axis.order[rank];
    const std::uint32_t slot = slabs[slab_of_[own]].last++;
    x[slot] = x_axis.values[own];
    y[slot] = y_axis.sorted[rank];
    point[slot] = own;
  }
  return ENTROSIM_DISPATCH(slab_lanes)(*this, ranks);
}

}  // namespace entrosim
#endif
