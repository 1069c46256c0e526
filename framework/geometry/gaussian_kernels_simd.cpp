#include <algorithm>
#include <array>
#include <cmath>

#include "geometry/gaussian_kernels.hpp"
#include "geometry/tiles.hpp"

#define HWY_TARGET_INCLUDE "geometry/gaussian_kernels_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/exp_simd.hpp"
#include "geometry/queries_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// GaussianSums, lane by lane.
struct LaneSums {
  Real plain;
  Real first;
  Real second;

  static HWY_INLINE LaneSums none() { return {hn::Zero(d), hn::Zero(d), hn::Zero(d)}; }

  /// `exponent` is −u.
  HWY_INLINE void add(Real exponent) {
    exponent = hn::Max(exponent, hn::Set(d, -1000));  // so that 0·u is 0
    const Real term = quick_exp(d, exponent);
    const Real once = hn::Mul(term, exponent);
    plain = hn::Add(plain, term);
    first = hn::Sub(first, once);
    second = hn::MulAdd(once, exponent, second);
  }

  HWY_INLINE void add_to(GaussianSums& sums) const {
    sums.plain += total_of(plain);
    sums.first += total_of(first);
    sums.second += total_of(second);
  }
};

/// Calls `take(i, exponent)` with −u between the queries and the i-th slot of the group at `first`,
/// where that is a real point that comes later; and elsewhere with −∞, or not at all.
template <class Take>
HWY_INLINE void for_later_points(const Queries<0>& queries, std::size_t first, double rate,
                                 const Take& take) {
  const std::array<Real, group_size> squares = queries.to_group(first);
  const Real factor = hn::Set(d, -rate);
  if (queries.slot < first && first + group_size <= queries.tree.size) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group_size; ++i) take(i, hn::Mul(squares[i], factor));
    return;
  }
  const Real slots = hn::Iota(d, as_real(queries.slot));
#pragma GCC unroll 8
  for (std::size_t i = 0; i < group_size; ++i) {
    if (first + i <= queries.slot || first + i >= queries.tree.size) continue;
    take(i, hn::IfThenElse(hn::Lt(slots, hn::Set(d, as_real(first + i))),
                           hn::Mul(squares[i], factor), hn::Set(d, -infinity)));
  }
}

void tile_to_total(GaussianTerms& terms, const KdTree::Node& a, const KdTree::Node& b) {
  LaneSums sums = LaneSums::none();
  const double rate = terms.rate();
  for (std::size_t first = b.first; first < b.last; first += group_size) {
    const std::size_t end = std::min<std::size_t>(a.last, first + group_size);
    for (std::size_t slot = a.first; slot < end; slot += lanes) {
      for_later_points({terms.tree, 0, slot}, first, rate,
                       [&](std::size_t, Real exponent) HWY_ATTR
                       __attribute__((always_inline)) { sums.add(exponent); });
    }
  }
  sums.add_to(terms.total);
}

void tile_to_slots(GaussianTerms& terms, const KdTree::Node& a, const KdTree::Node& b) {
  const double rate = terms.rate();
  double* const by_slot = terms.by_slot.data();
  for (std::size_t first = b.first; first < b.last; first += group_size) {
    std::array<Real, group_size> of_group;
#pragma GCC unroll 8
    for (Real& sum : of_group) sum = hn::Zero(d);
    const std::size_t end = std::min<std::size_t>(a.last, first + group_size);
    for (std::size_t slot = a.first; slot < end; slot += lanes) {
      Real of_queries = hn::Load(d, by_slot + slot);
      for_later_points({terms.tree, 0, slot}, first, rate,
                       [&](std::size_t i, Real exponent) HWY_ATTR __attribute__((always_inline)) {
                         const Real term = quick_exp(d, exponent);
                         of_queries = hn::Add(of_queries, term);
                         of_group[i] = hn::Add(of_group[i], term);
                       });
      hn::Store(of_queries, d, by_slot + slot);
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group_size; ++i) by_slot[first + i] += total_of(of_group[i]);
  }
}

void gaussian_tile_lanes(GaussianTerms& terms, const KdTree::Node& a, const KdTree::Node& b) {
  (terms.by_slot.empty() ? tile_to_total : tile_to_slots)(terms, a, b);
}

void scaled_lanes(const GaussianTerms& terms, std::size_t slot, const KdTree::Node& leaf,
                  ScaledSum& sum) {
  alignas(64) std::array<double, tile_side> squares;
  const double* const own = terms.tree.at(slot);
  Real least = hn::Set(d, sum.least_square);
  for (std::size_t i = 0; i < leaf.size(); i += lanes) {
    const double* const others = terms.tree.at(leaf.first + i);
    Real x = hn::Zero(d);
    for (std::size_t at = 0; at < terms.tree.dimension * group_size; at += group_size) {
      const Real gap = hn::Sub(hn::Load(d, others + at), hn::Set(d, own[at]));
      x = hn::MulAdd(gap, gap, x);
    }
    const Real slots = hn::Iota(d, as_real(leaf.first + i));
    const auto counts =
        hn::AndNot(hn::Eq(slots, hn::Set(d, as_real(slot))), hn::Lt(slots, hn::Set(d, leaf.last)));
    hn::Store(x = hn::IfThenElse(counts, x, hn::Set(d, infinity)), d, &squares[i]);
    least = hn::Min(least, x);
  }
  least = hn::MinOfLanes(d, least);
  const double lowest = hn::GetLane(least);
  if (std::isinf(lowest)) return;
  const double rate = std::max(terms.rate(), std::numeric_limits<double>::min());  // for 0·∞
  if (lowest < sum.least_square)
    sum = {lowest, sum.multiple * std::exp(rate * (lowest - sum.least_square))};
  Real multiple = hn::Zero(d);
  for (std::size_t i = 0; i < leaf.size(); i += lanes) {
    const Real exponent = hn::Mul(hn::Sub(least, hn::Load(d, &squares[i])), hn::Set(d, rate));
    multiple = hn::Add(multiple, quick_exp(d, exponent));
  }
  sum.multiple += total_of(multiple);
}

GaussianSums line_sum_lanes(std::span<const double> x, double reach, double scale) {
  constexpr std::size_t rows = 64;       // between additions to the total, which keeps its digits
  std::array<double, 2 * lanes> tail{};  // the last values, and room for a vector to pass them
  const std::size_t tail_start = x.size() - std::min(x.size(), lanes);
  std::ranges::copy(x.subspan(tail_start), tail.begin());
  GaussianSums total;
  for (std::size_t first = 0, end = 0; first < x.size(); first += rows) {
    check_interruption();
    LaneSums sums = LaneSums::none();
    for (std::size_t i = first; i < std::min(first + rows, x.size()); ++i) {
      while (end < x.size() && x[end] - x[i] <= reach) ++end;
      for (std::size_t j = i + 1; j < end; j += lanes) {
        const Real later = hn::LoadU(d, j < tail_start ? &x[j] : &tail[j - tail_start]);
        const Real gap = hn::Mul(hn::Sub(later, hn::Set(d, x[i])), hn::Set(d, scale));
        sums.add(hn::IfThenElse(hn::FirstN(d, end - j), hn::Mul(gap, hn::Neg(gap)),
                                hn::Set(d, -infinity)));
      }
    }
    sums.add_to(total);
  }
  return total;
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void add_tile(GaussianTerms& terms, const KdTree::Node& a, const KdTree::Node& b) {
  ENTROSIM_DISPATCH(gaussian_tile_lanes)(terms, a, b);
}

void add_scaled(const GaussianTerms& terms, std::size_t slot, const KdTree::Node& leaf,
                ScaledSum& sum) {
  ENTROSIM_DISPATCH(scaled_lanes)(terms, slot, leaf, sum);
}

GaussianSums sum_on_line(std::span<const double> sorted, double reach, double scale) {
  return ENTROSIM_DISPATCH(line_sum_lanes)(sorted, reach, scale);
}

}  // namespace entrosim
#endif
