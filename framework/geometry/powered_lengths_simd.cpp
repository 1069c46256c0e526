#include <array>
#include <cmath>

#include "core/numbers.hpp"
#include "geometry/powered_lengths.hpp"
#include "geometry/sorting.hpp"

#define HWY_TARGET_INCLUDE "geometry/powered_lengths_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/exp_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Reals = hn::CappedTag<double, 8>;
using Real = hn::Vec<Reals>;
constexpr Reals d;
constexpr std::size_t lanes = hn::MaxLanes(d);

/// Calls `take` with each vector of the lengths; the last is filled up with `filler`.
template <class Take>
HWY_INLINE void for_vectors(std::span<const double> lengths, double filler, const Take& take) {
  std::size_t i = 0;
  for (; i + lanes <= lengths.size(); i += lanes) take(hn::LoadU(d, &lengths[i]));
  if (i == lengths.size()) return;
  alignas(64) std::array<double, lanes> last;
  for (std::size_t j = 0; j < lanes; ++j)
    last[j] = i + j < lengths.size() ? lengths[i + j] : filler;
  take(hn::Load(d, last.data()));
}

/// xᵖ relative to the greatest such term, whose length has the logarithm `pivot`.
HWY_INLINE Real relative_power(Real x, Real pivot, double power) {
  return quick_exp(d, hn::Mul(hn::Sub(hn::Log(d, x), pivot), hn::Set(d, power)));
}

double log_power_lanes(std::span<const double> lengths, double power) {
  const double neutral = power > 0 ? 0 : infinity;
  const Interval range = extremes_of(lengths);
  const double pivot = std::log(power > 0 ? range.high : range.low);
  if (!std::isfinite(pivot)) return power * pivot;
  Real sum = hn::Zero(d);
  for_vectors(lengths, neutral, [&](Real x) HWY_ATTR {
    const Real term = relative_power(x, hn::Set(d, pivot), power);
    sum = hn::Add(sum, hn::IfThenZeroElse(hn::Eq(x, hn::Set(d, neutral)), term));
  });
  return power * pivot + std::log(hn::GetLane(hn::SumOfLanes(d, sum)));
}

void many_log_power_lanes(std::span<const double> lengths, double power, std::span<double> sums) {
  const std::size_t count = sums.size();
  for (std::size_t r = 0; r < count; r += lanes) {
    Real least = hn::Set(d, infinity);
    Real greatest = hn::Zero(d);
    for (std::size_t i = r; i < lengths.size(); i += count) {
      least = hn::Min(least, hn::LoadU(d, &lengths[i]));
      greatest = hn::Max(greatest, hn::LoadU(d, &lengths[i]));
    }
    const Real pivot = hn::Log(d, power > 0 ? greatest : least);
    Real sum = hn::Zero(d);
    for (std::size_t i = r; i < lengths.size(); i += count)
      sum = hn::Add(sum, relative_power(hn::LoadU(d, &lengths[i]), pivot, power));
    const auto usable = hn::And(hn::Gt(least, hn::Zero(d)), hn::Lt(greatest, hn::Set(d, infinity)));
    const Real log_sum = hn::MulAdd(pivot, hn::Set(d, power), hn::Log(d, sum));
    hn::StoreU(hn::IfThenElse(usable, log_sum, hn::Set(d, missing)), d, &sums[r]);
  }
}

double power_lanes(std::span<const double> lengths, double power) {
  if (power != 0.5 && power != 1 && power != 2) return std::exp(log_power_lanes(lengths, power));
  Real sum = hn::Zero(d);
  for_vectors(lengths, 0, [&](Real x) HWY_ATTR {
    sum = hn::Add(sum, power == 1 ? x : power == 2 ? hn::Mul(x, x) : hn::Sqrt(x));
  });
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

double log_sum_of_powers(std::span<const double> lengths, double power) {
  return ENTROSIM_DISPATCH(log_power_lanes)(lengths, power);
}

void log_sums_of_powers(std::span<const double> lengths, double power, std::span<double> sums) {
  if (sums.size() > 1) return ENTROSIM_DISPATCH(many_log_power_lanes)(lengths, power, sums);
  const Interval range = extremes_of(lengths);
  sums[0] = range.low > 0 && range.high < infinity ? log_sum_of_powers(lengths, power) : missing;
}

double sum_of_powers(std::span<const double> lengths, double power) {
  return ENTROSIM_DISPATCH(power_lanes)(lengths, power);
}

}  // namespace entrosim
#endif
