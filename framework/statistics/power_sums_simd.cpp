#include "statistics/power_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "statistics/power_sums_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// `term(tag, i)` loads the terms from index i. Two sets of sums hide the adder's latency.
template <class Term>
HWY_INLINE PowerSums sum_powers(std::size_t size, const Term& term) {
  const auto add = [](auto x, auto& s1, auto& s2, auto& s3, auto& s4) {
    const auto x2 = hn::Mul(x, x);
    s1 = hn::Add(s1, x);
    s2 = hn::Add(s2, x2);
    s3 = hn::MulAdd(x2, x, s3);
    s4 = hn::MulAdd(x2, x2, s4);
  };
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  auto a1 = hn::Zero(d), a2 = a1, a3 = a1, a4 = a1, b1 = a1, b2 = a1, b3 = a1, b4 = a1;
  std::size_t i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    add(term(d, i), a1, a2, a3, a4);
    add(term(d, i + lanes), b1, b2, b3, b4);
  }
  const hn::CappedTag<double, 1> one;
  const auto total = [&](auto a, auto b) {
    return hn::Set(one, hn::GetLane(hn::SumOfLanes(d, hn::Add(a, b))));
  };
  auto s1 = total(a1, b1), s2 = total(a2, b2), s3 = total(a3, b3), s4 = total(a4, b4);
  for (; i < size; ++i) add(term(one, i), s1, s2, s3, s4);
  return {hn::GetLane(s1), hn::GetLane(s2), hn::GetLane(s3), hn::GetLane(s4)};
}

PowerSums centred_lanes(const double* values, std::size_t size, double centre) {
  return sum_powers(size, [&](auto d, std::size_t i) {
    return hn::Sub(hn::LoadU(d, values + i), hn::Set(d, centre));
  });
}

SelectedSums selected_lanes(const double* values, const double* levels, std::size_t size,
                            double threshold) {
  std::size_t selected = 0;
  const PowerSums sums = sum_powers(size, [&](auto d, std::size_t i) {
    const auto chosen = hn::Le(hn::LoadU(d, levels + i), hn::Set(d, threshold));
    selected += hn::CountTrue(d, chosen);
    return hn::IfThenElseZero(chosen, hn::LoadU(d, values + i));
  });
  return {sums, static_cast<std::int64_t>(selected)};
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

HWY_EXPORT(centred_lanes);
HWY_EXPORT(selected_lanes);

PowerSums power_sums(std::span<const double> values, double centre) {
  return HWY_DYNAMIC_DISPATCH(centred_lanes)(values.data(), values.size(), centre);
}

SelectedSums power_sums_up_to(std::span<const double> values, std::span<const double> levels,
                              double threshold) {
  return HWY_DYNAMIC_DISPATCH(selected_lanes)(values.data(), levels.data(), values.size(),
                                              threshold);
}

}  // namespace entrosim
#endif
