#include <algorithm>
#include <array>
#include <bit>

#include "geometry/ranks.hpp"
#include "geometry/sorting.hpp"

#define HWY_TARGET_INCLUDE "geometry/ranks_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Counts the values below each, in single precision. Rounding keeps the order, so the counts are
/// right unless some values are then equal; their sum shows that, and it returns false.
bool rank_by_pairs(std::span<const double> values, std::span<std::uint32_t> ranks) {
  constexpr std::size_t most = 288;  // beyond which a sort is quicker
  constexpr std::size_t at_once = 24;
  const hn::CappedTag<std::int32_t, 8> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  const std::size_t n = values.size();
  if (n > most) return false;
  alignas(32) std::array<std::int32_t, most> x, below;  // both are written before they are read

  std::fill_n(&x[(n - 1) / at_once * at_once], at_once, 0);
  // As integers that sort alike, which compare faster. Adding 0 leaves only one zero.
  for (std::size_t i = 0; i < n; ++i) {
    const auto bits = std::bit_cast<std::int32_t>(static_cast<float>(values[i] - values[0]) + 0.0F);
    x[i] = bits ^ (bits >> 31 & INT32_MAX);
  }
  for (std::size_t i = 0; i < n; i += at_once) {
    std::array<hn::Vec<decltype(d)>, at_once / lanes> counts;
#pragma GCC unroll 6
    for (auto& count : counts) count = hn::Zero(d);

#pragma GCC unroll 2
    for (std::size_t j = 0; j < n; ++j) {
#pragma GCC unroll 6
      for (std::size_t v = 0; v < counts.size(); ++v) {
        const auto is_less = hn::Lt(hn::Set(d, x[j]), hn::Load(d, &x[i + v * lanes]));
        counts[v] = hn::Sub(counts[v], hn::VecFromMask(d, is_less));
      }
    }
#pragma GCC unroll 6
    for (std::size_t v = 0; v < counts.size(); ++v) hn::Store(counts[v], d, &below[i + v * lanes]);
  }
  std::size_t sum = 0;
  for (std::size_t i = 0; i < n; ++i)
    sum += ranks[i] = 2 * static_cast<std::uint32_t>(below[i] + 1);
  return sum == n * (n + 1);
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void doubled_ranks(std::span<const double> values, std::span<std::uint32_t> ranks) {
  if (values.empty() || ENTROSIM_DISPATCH(rank_by_pairs)(values, ranks)) return;
  std::vector<double> sorted(values.size());
  std::vector<std::uint32_t> order(values.size());
  sort_with_order(values, sorted, order);
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && sorted[end] == sorted[first]) ++end;
    for (std::size_t i = first; i < end; ++i)
      ranks[order[i]] = static_cast<std::uint32_t>(first + 1 + end);
  }
}

}  // namespace entrosim
#endif
