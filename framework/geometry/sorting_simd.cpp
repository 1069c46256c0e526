#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/aligned.hpp"
#include "core/numbers.hpp"
#include "geometry/bucket_sort.hpp"
#include "geometry/point_set.hpp"
#include "geometry/sorting.hpp"

#define HWY_TARGET_INCLUDE "geometry/sorting_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

bool ascending_lanes(std::span<const double> values) {
  const hn::ScalableTag<double> d;
  std::size_t i = 1;
  for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
    if (!hn::AllFalse(d, hn::Lt(hn::LoadU(d, &values[i]), hn::LoadU(d, &values[i - 1]))))
      return false;
  }
  return values.empty() || std::ranges::is_sorted(values.subspan(i - 1));
}

Interval extreme_lanes(std::span<const double> values) {
  return extremes_by(values.size(),
                     [&](auto d, std::size_t i) HWY_ATTR { return hn::LoadU(d, &values[i]); });
}

Interval gather_lanes(const double* first, std::size_t stride, std::span<double> values) {
  return extremes_by(values.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const auto x = load_strided(d, first + i * stride, stride);
    hn::StoreU(x, d, &values[i]);
    return x;
  });
}

// Flipping all but the sign of a negative double gives an integer that sorts as the double does,
// and flipping again gives the double back.
void flip_negative_lanes(std::int64_t* bits, std::size_t n) {
  in_vectors(0, n, [bits](auto reals, std::size_t i) HWY_ATTR {
    const hn::RebindToSigned<decltype(reals)> d;
    const auto x = hn::LoadU(d, bits + i);
    hn::StoreU(hn::Xor(x, hn::And(hn::BroadcastSignBit(x), hn::Set(d, INT64_MAX))), d, bits + i);
  });
}

// A value's place is the number of smaller ones, which takes no branch to count. Equal values get
// one place, and the places that they leave empty repeat it.
void rank_sort_lanes(std::span<double> values) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToSigned<decltype(d)> di;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t n = values.size();
  std::array<double, most_ranked> given_room;
  std::array<std::int64_t, most_ranked> place_room;
  double* const given = given_room.data();
  std::int64_t* const places = place_room.data();
  std::fill_n(given + (n - 1) / 16 * 16, 16, 0.0);
  std::ranges::copy(values, given);
  for (std::size_t i = 0; i < n; i += 2 * lanes) {
    const auto first = hn::LoadU(d, given + i), second = hn::LoadU(d, given + i + lanes);
    auto below_first = hn::Zero(di), below_second = below_first;
    for (const double x : values) {
      const auto is_below = [&](auto own) {
        return hn::BitCast(di, hn::VecFromMask(d, hn::Lt(hn::Set(d, x), own)));
      };
      below_first = hn::Sub(below_first, is_below(first));
      below_second = hn::Sub(below_second, is_below(second));
    }
    hn::StoreU(below_first, di, places + i);
    hn::StoreU(below_second, di, places + i + lanes);
  }
  std::ranges::fill(values, -infinity);
  for (std::size_t i = 0; i < n; ++i) values.begin()[places[i]] = given[i];
  for (double last = -infinity; double& x : values) x = last = std::max(last, x);
}

// Batcher's merge exchange, which suits any number of rows: Knuth, The Art of Computer Programming,
// algorithm 5.2.2M. Each round orders the rows i and i + reach whose i has `bit` as in `wanted`.
void sort_column_lanes(std::span<double> table, std::size_t width) {
  const hn::CappedTag<double, 8> d;
  const std::size_t rows = table.size() / width;
  const std::size_t top = std::bit_ceil(rows) / 2;
  for (std::size_t bit = top; bit > 0; bit /= 2) {
    for (std::size_t q = top, wanted = 0, reach = bit; reach > 0;
         reach = q - bit, q /= 2, wanted = bit) {
      for (std::size_t first = wanted; first + reach < rows; first += 2 * bit) {
        double* const end = table.data() + std::min(first + bit, rows - reach) * width;

#pragma GCC unroll 4
        for (double* low = &table[first * width]; low < end; low += hn::Lanes(d)) {
          double* const high = low + reach * width;
          const auto a = hn::LoadU(d, low), b = hn::LoadU(d, high);
          hn::StoreU(hn::Min(a, b), d, low);
          hn::StoreU(hn::Max(a, b), d, high);
        }
      }
    }
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {
namespace {

const hwy::Sorter& sorter() {
  thread_local const hwy::Sorter own;
  return own;
}

/// Beyond so many, their room is worth more than its reuse.
constexpr std::size_t most_kept_keys = 1 << 20;

/// Sorts each run of values with the same `rough` form that is out of order.
void mend_order(std::span<const double> values, std::span<double> sorted,
                std::span<std::uint32_t> order, const auto& rough) {
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i - 1] <= sorted[i]) continue;
    const auto is_alike = [&](std::size_t j) { return rough(sorted[j]) == rough(sorted[i]); };
    std::size_t first = i - 1, last = i + 1;
    while (first > 0 && is_alike(first - 1)) --first;
    while (last < sorted.size() && is_alike(last)) ++last;
    std::ranges::sort(order.subspan(first, last - first), {},
                      [&](std::uint32_t index) { return std::pair(values[index], index); });
    for (std::size_t j = first; j < last; ++j) sorted[j] = values[order[j]];
    i = last;
  }
}

// As integers, because Highway 1.0 takes x − 2⁻⁵² for the double before x, and so now and then
// leaves doubles out of order where many are equal.
void quicksort(std::span<double> values) {
  auto* const bits = reinterpret_cast<std::int64_t*>(values.data());
  ENTROSIM_DISPATCH(flip_negative_lanes)(bits, values.size());
  sorter()(bits, values.size(), hwy::SortAscending());
  ENTROSIM_DISPATCH(flip_negative_lanes)(bits, values.size());
}

}  // namespace

bool is_ascending(std::span<const double> values) {
  return ENTROSIM_DISPATCH(ascending_lanes)(values);
}

Interval extremes_of(std::span<const double> values) {
  return ENTROSIM_DISPATCH(extreme_lanes)(values);
}

Interval gather(const double* first, std::size_t stride, std::span<double> values) {
  return ENTROSIM_DISPATCH(gather_lanes)(first, stride, values);
}

// The quicksort comes last also because Highway 1.0 asks the kernel for a seed each time, which
// takes longer than a short sort does.
void sort_ascending(std::span<double> values) {
  if (is_ascending(values)) return;
  if (values.size() <= most_ranked) return ENTROSIM_DISPATCH(rank_sort_lanes)(values);
  if (values.size() > most_dealt_once || !bucket_sort(values, values.data())) quicksort(values);
}

void sort_into(std::span<const double> values, std::span<double> sorted) {
  if (values.size() > most_dealt_once && !is_ascending(values) &&
      bucket_sort(values, sorted.data()))
    return;
  std::ranges::copy(values, sorted.begin());
  sort_ascending(sorted);
}

void sort_ascending(std::span<std::uint64_t> values) {
  sorter()(values.data(), values.size(), hwy::SortAscending());
}

// Each index takes the place of the last bits of its value, less any offset that all share. Values
// that then look equal are ordered afterwards: they are few, or else equal and so in order already.
void sort_with_order(std::span<const double> values, std::span<double> sorted,
                     std::span<std::uint32_t> order) {
  const std::size_t n = values.size();
  if (is_ascending(values)) {
    std::ranges::copy(values, sorted.begin());
    std::iota(order.begin(), order.end(), 0);
    return;
  }
  const std::uint64_t index_bits = std::bit_ceil(n) - 1;
  const auto index_flip = [&](std::uint64_t key) { return (0 - (key >> 63)) & index_bits; };
  const Interval range = extremes_of(values);
  const double offset = std::clamp(0.0, range.low, range.high);
  thread_local AlignedVector<double> kept;
  AlignedVector<double> passing;
  AlignedVector<double>& keys = n <= most_kept_keys ? kept : passing;
  keys.resize(n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto bits = std::bit_cast<std::uint64_t>(values[i] - offset);
    keys[i] = std::bit_cast<double>((bits & ~index_bits) | (i ^ index_flip(bits)));
  }
  sort_into(keys, sorted);

  bool is_in_order = true;
  double last = -infinity;
  for (std::size_t i = 0; i < n; ++i) {
    const auto key = std::bit_cast<std::uint64_t>(sorted[i]);
    order[i] = static_cast<std::uint32_t>((key & index_bits) ^ index_flip(key));
    sorted[i] = values[order[i]];
    is_in_order &= std::exchange(last, sorted[i]) <= sorted[i];
  }
  if (!is_in_order)
    mend_order(values, sorted, order,
               [&](double x) { return std::bit_cast<std::uint64_t>(x - offset) | index_bits; });
}

std::vector<std::uint32_t> ascending_order(std::span<const double> values) {
  std::vector<double> sorted(values.size());
  std::vector<std::uint32_t> order(values.size());
  sort_with_order(values, sorted, order);
  return order;
}

void sort_columns(std::span<double> table, std::size_t width) {
  ENTROSIM_DISPATCH(sort_column_lanes)(table, width);
}

}  // namespace entrosim
#endif
