#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "binning/axis_kernels.hpp"
#include "core/numbers.hpp"
#include "random/multinomial.hpp"

#define HWY_TARGET_INCLUDE "binning/axis_kernels_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

// x − x is 0, with no bit set, unless it is NaN.
bool finite_lanes(std::span<const double> values) {
  const hn::ScalableTag<double> d;
  auto bits = hn::Zero(d);
  for (; values.size() >= 2 * hn::Lanes(d); values = values.subspan(2 * hn::Lanes(d))) {
    const auto x = hn::LoadU(d, values.data()), y = hn::LoadU(d, &values[hn::Lanes(d)]);
    bits = hn::Or(bits, hn::Or(hn::Sub(x, x), hn::Sub(y, y)));
  }
  return hn::AllTrue(d, hn::Eq(bits, hn::Zero(d))) &&
         std::ranges::all_of(values, [](double x) { return std::isfinite(x); });
}

/// The means of z and z², where z = (x − centre)·factor.
std::pair<double, double> moment_lanes(std::span<const double> values, double centre,
                                       double factor) {
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  const double share = 1 / as_real(values.size());
  const auto scaled = [&](std::size_t i) {
    return hn::Mul(hn::Sub(hn::LoadU(d, &values[i]), hn::Set(d, centre)), hn::Set(d, factor));
  };
  auto sums = hn::Zero(d), squares = sums;
  for (; values.size() >= 2 * lanes; values = values.subspan(2 * lanes)) {
    const auto y = scaled(0), z = scaled(lanes);
    sums = hn::Add(sums, hn::Add(y, z));
    squares = hn::Add(squares, hn::MulAdd(y, y, hn::Mul(z, z)));
  }
  double first = hn::GetLane(hn::SumOfLanes(d, sums));
  double second = hn::GetLane(hn::SumOfLanes(d, squares));
  for (const double x : values) {
    first += (x - centre) * factor;
    second += square((x - centre) * factor);
  }
  return {first * share, second * share};
}

double widest_gap_lanes(std::span<const double> sorted) {
  const auto gap = [&](auto d, std::size_t i) HWY_ATTR {
    return hn::Sub(hn::LoadU(d, &sorted[i + 1]), hn::LoadU(d, &sorted[i]));
  };
  return sorted.size() < 2 ? 0 : extremes_by(sorted.size() - 1, gap).high;
}

std::size_t narrow_gap_lanes(std::span<const double> sorted, double share, Interval bounds) {
  std::size_t count = 0;
  in_vectors(1, sorted.size(), [&](auto d, std::size_t i) HWY_ATTR {
    const auto upper = hn::LoadU(d, &sorted[i]);
    const auto limit = hn::Clamp(hn::Mul(hn::Set(d, share), hn::Abs(upper)), hn::Set(d, bounds.low),
                                 hn::Set(d, bounds.high));
    count += hn::CountTrue(d, hn::Le(hn::Sub(upper, hn::LoadU(d, &sorted[i - 1])), limit));
  });
  return count;
}

/// Returns the distance to the nearest inner edge, in bins.
template <bool MarksDoubt, class D>
HWY_INLINE hn::Vec<D> scale_vector(D d, const double* values, BinScale scale, std::int32_t* bins) {
  const hn::Rebind<std::int32_t, D> di;
  auto mapped = hn::Clamp(
      hn::Mul(hn::Sub(hn::LoadU(d, values), hn::Set(d, scale.origin)), hn::Set(d, scale.factor)),
      hn::Set(d, 0.5), hn::Set(d, scale.bins - 0.5));
  const auto distance = hn::Abs(hn::Sub(mapped, hn::Round(mapped)));
  if constexpr (MarksDoubt)
    mapped =
        hn::IfThenElse(hn::Le(distance, hn::Set(d, scale.slack)), hn::Set(d, doubtful_bin), mapped);
  hn::StoreU(hn::DemoteTo(di, mapped), di, bins);
  return distance;
}

template <bool MarksDoubt>
HWY_INLINE bool scale_all(std::span<const double> values, BinScale scale, std::int32_t* bins) {
  std::size_t i = 0;
  const auto any_doubt = [&](auto d) HWY_ATTR {
    auto least = hn::Set(d, infinity);
    for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d))
      least = hn::Min(least, scale_vector<MarksDoubt>(d, &values[i], scale, bins + i));
    return !hn::AllFalse(d, hn::Le(least, hn::Set(d, scale.slack)));
  };
  const bool by_vectors = any_doubt(hn::ScalableTag<double>());
  return any_doubt(hn::CappedTag<double, 1>()) || by_vectors;
}

bool scale_lanes(std::span<const double> values, BinScale scale, std::span<std::int32_t> bins) {
  return scale_all<false>(values, scale, bins.data()) &&
         scale_all<true>(values, scale, bins.data());
}

/// A scale in each lane, which notes whether any value has come near an inner edge. It adds 2²⁰ to
/// the mapped values, which rounds them to multiples of 2⁻³². So a bin is all but the last 32 bits,
/// and those are 0 within the slack of an edge.
template <class D>
struct LaneScales {
  using Vector = hn::Vec<D>;
  static constexpr double offset = 0x1p20;
  static_assert(slack_of_rounding < 0x1p-34 && slack_of_rounding * 0x1p50 < offset);

  HWY_INLINE Vector map(const double* values) const {
    return hn::MulAdd(hn::Sub(hn::LoadU(D(), values), origin), factor, hn::Set(D(), offset));
  }
  HWY_INLINE Vector bin_of(Vector mapped) {
    const Vector inside = hn::Clamp(mapped, hn::Set(D(), offset + 0.5), top);
    const Vector bin = hn::And(
        inside, hn::BitCast(D(), hn::Set(hn::RebindToUnsigned<D>(), ~std::uint64_t{UINT32_MAX})));
    doubt = hn::Or(doubt, hn::VecFromMask(D(), hn::Eq(inside, bin)));
    return bin;
  }
  HWY_INLINE bool is_sure() const { return hn::AllFalse(D(), hn::MaskFromVec(doubt)); }

  Vector origin, factor, top, doubt;
};

template <class D>
HWY_INLINE LaneScales<D> lane_scales(D d, const BinScales& scales, std::size_t first) {
  const auto load = [&](std::span<const double> all) HWY_ATTR {
    return all.size() == 1 ? hn::Set(d, all[0]) : hn::LoadU(d, &all[first]);
  };
  return {load(scales.origins), load(scales.factors),
          hn::Add(load(scales.bins), hn::Set(d, LaneScales<D>::offset - 0.5)), hn::Zero(d)};
}

bool add_bin_lanes(std::span<const double> values, const BinScale& even, double place,
                   std::uint64_t* cells) {
  constexpr double whole = 0x1.8p52;  // adding a whole number to this adds it to its bits
  std::size_t i = 0;
  const auto add = [&](auto d) HWY_ATTR __attribute__((always_inline)) {
    const hn::RebindToUnsigned<decltype(d)> du;
    auto scale = lane_scales(d, {{&even.origin, 1}, {&even.factor, 1}, {&even.bins, 1}}, 0);
    const auto start = hn::Set(d, whole - scale.offset * place);
    for (; i + hn::Lanes(d) <= values.size(); i += hn::Lanes(d)) {
      const auto sum = hn::MulAdd(scale.bin_of(scale.map(&values[i])), hn::Set(d, place), start);
      const auto added = hn::Sub(hn::BitCast(du, sum), hn::BitCast(du, hn::Set(d, whole)));
      hn::StoreU(hn::Add(hn::LoadU(du, cells + i), added), du, cells + i);
    }
    return scale.is_sure();
  };
  const bool by_vectors = add(hn::ScalableTag<double>());
  return add(hn::CappedTag<double, 1>()) && by_vectors;
}

bool one_step_lanes(std::span<const double> sorted, const BinScales& scales, std::uint64_t* steps) {
  std::fill_n(steps, step_words(sorted.size()), 0);
  std::size_t i = 0;
  const auto mark = [&](auto d) HWY_ATTR {
    auto scale = lane_scales(d, scales, 0);
    if (hn::Lanes(d) == 1) scale.bin_of(scale.map(sorted.data()));  // it too may be in doubt
    while (i + hn::Lanes(d) < sorted.size()) {
      const std::size_t word = i / 64, end = std::min(64 * word + 64, sorted.size() - hn::Lanes(d));
      std::uint64_t bits = steps[word];
      for (; i < end; i += hn::Lanes(d)) {
        std::array<std::uint8_t, 8> mask{};
        const auto next_bin = scale.bin_of(scale.map(&sorted[i + 1]));
        hn::StoreMaskBits(d, hn::Lt(scale.map(&sorted[i]), next_bin), mask.data());
        bits |= std::uint64_t{mask[0]} << i % 64;
      }
      steps[word] = bits;
    }
    return scale.is_sure();
  };
  return mark(hn::CappedTag<double, 8>()) && mark(hn::CappedTag<double, 1>());
}

bool many_step_lanes(std::span<const double> sorted, const BinScales& scales,
                     std::uint64_t* steps) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t count = scales.bins.size();
  for (std::size_t r = 0; r < count; r += hn::Lanes(d)) {
    auto scale = lane_scales(d, scales, r);
    auto bin = scale.bin_of(scale.map(&sorted[r]));
    for (std::size_t i = r + count, word = r; i < sorted.size(); word += count) {
      auto bits = hn::Zero(du), bit = hn::Set(du, 1);
      for (const std::size_t end = std::min(i + 64 * count, sorted.size()); i < end; i += count) {
        const auto next_bin = scale.bin_of(scale.map(&sorted[i]));
        bits = hn::OrAnd(bits, bit, hn::BitCast(du, hn::VecFromMask(d, hn::Lt(bin, next_bin))));
        bit = hn::Add(bit, bit);
        bin = next_bin;
      }
      hn::StoreU(bits, du, steps + word);
    }
    if (!scale.is_sure()) return false;
  }
  return true;
}

/// For each byte, the places of its set bits, counted from 1.
alignas(32) constexpr auto places_of_bits = [] {
  std::array<std::array<std::uint32_t, 8>, 256> all{};
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    for (unsigned bits = byte, i = 0; bits != 0; bits &= bits - 1)
      all[byte][i++] = static_cast<std::uint32_t>(std::countr_zero(bits)) + 1;
  }
  return all;
}();

// First the number of values up to the end of each bin, counted through all samples. A loop over
// the set bits would be mispredicted, so each byte writes eight, and the next overwrites the
// surplus.
void list_lanes(const std::uint64_t* steps, std::size_t n, std::span<std::uint32_t> ends,
                Occupied* found) {
  const hn::CappedTag<std::uint32_t, 8> d;
  const std::size_t count = ends.size();
  thread_local std::vector<std::uint32_t> room;
  if (room.size() < count * n + 9) room.resize(count * n + 9);
  std::uint32_t* const passed = room.data();  // the first stays 0
  std::size_t listed = 0;
  for (std::size_t r = 0; r < count; ++r) {
    auto before = hn::Set(d, static_cast<std::uint32_t>(r * n));
    const auto list_bytes = [&](std::uint64_t bits, std::size_t bytes) HWY_ATTR {
#pragma GCC unroll 8
      for (std::size_t byte = 0; byte < bytes; ++byte, bits >>= 8) {
        const std::uint32_t* const places = places_of_bits[bits & 255].data();
#pragma GCC unroll 2
        for (std::size_t i = 0; i < 8; i += hn::MaxLanes(decltype(d)()))
          hn::StoreU(hn::Add(before, hn::LoadU(d, places + i)), d, passed + listed + 1 + i);
        listed += static_cast<std::size_t>(std::popcount(bits & 255));
        before = hn::Add(before, hn::Set(d, 8));
      }
    };
    const std::size_t bytes = (n + 6) / 8;
    for (std::size_t word = 0; word < bytes / 8; ++word) list_bytes(steps[word * count + r], 8);
    if (bytes % 8 > 0) list_bytes(steps[bytes / 8 * count + r], bytes % 8);
    passed[++listed] = static_cast<std::uint32_t>((r + 1) * n);
    ends[r] = static_cast<std::uint32_t>(listed);
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < listed; ++i) found[i] = {0, passed[i + 1] - passed[i]};
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

bool all_finite(std::span<const double> values) { return ENTROSIM_DISPATCH(finite_lanes)(values); }

// In units of the range, squares neither overflow nor vanish. The centre is one of the values, and
// the mean takes its place if it lies so far out that the difference loses digits.
double standard_deviation(std::span<const double> values, Interval extremes) {
  constexpr double furthest_centre = 10;  // in standard deviations
  const double unit = extremes.width();
  if (!std::isnormal(unit)) return unit;
  const auto moments = ENTROSIM_DISPATCH(moment_lanes);
  for (double centre = values[values.size() / 2], pass = 1;; ++pass) {
    const auto [mean, squares] = moments(values, centre, 1 / unit);
    const double variance = squares - square(mean);
    if (square(mean) <= square(furthest_centre) * variance || pass == 2)
      return unit * std::sqrt(variance);
    centre += mean * unit;
  }
}

double widest_gap(std::span<const double> sorted) {
  return ENTROSIM_DISPATCH(widest_gap_lanes)(sorted);
}

std::size_t count_narrow_gaps(std::span<const double> sorted, double share, Interval bounds) {
  return ENTROSIM_DISPATCH(narrow_gap_lanes)(sorted, share, bounds);
}

bool scale_to_bins(std::span<const double> values, BinScale scale, std::span<std::int32_t> bins) {
  return ENTROSIM_DISPATCH(scale_lanes)(values, scale, bins);
}

bool add_bins(std::span<const double> values, const BinScale& scale, double place,
              std::uint64_t* cells) {
  return ENTROSIM_DISPATCH(add_bin_lanes)(values, scale, place, cells);
}

bool mark_steps(std::span<const double> sorted, const BinScales& scales, std::uint64_t* steps) {
  if (scales.bins.size() == 1) return ENTROSIM_DISPATCH(one_step_lanes)(sorted, scales, steps);
  return ENTROSIM_DISPATCH(many_step_lanes)(sorted, scales, steps);
}

void list_steps(const std::uint64_t* steps, std::size_t n, std::span<std::uint32_t> ends,
                Occupied* found) {
  ENTROSIM_DISPATCH(list_lanes)(steps, n, ends, found);
}

}  // namespace entrosim
#endif
