// A *_simd.cpp file includes this after core/simd.hpp, once for each instruction set; so it has no
// include guard.
#include "core/numbers.hpp"
#include "geometry/box.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Calls `step(tag, i)` to cover each i from `first` up to `last`, by vectors and then one by one.
template <class Step>
HWY_INLINE void in_vectors(std::size_t first, std::size_t last, const Step& step) {
  const hn::ScalableTag<double> d;
  for (; first + hn::Lanes(d) <= last; first += hn::Lanes(d)) step(d, first);
  for (; first < last; ++first) step(hn::CappedTag<double, 1>(), first);
}

/// Of the values that `load(tag, i)` gives, for each i below `size`.
template <class Load>
HWY_INLINE Interval extremes_by(std::size_t size, const Load& load) {
  const hn::ScalableTag<double> d;
  auto low = hn::Set(d, infinity), high = hn::Neg(low);
  std::size_t i = 0;
  for (; i + 2 * hn::Lanes(d) <= size; i += 2 * hn::Lanes(d)) {
    const auto x = load(d, i), y = load(d, i + hn::Lanes(d));
    low = hn::Min(low, hn::Min(x, y));
    high = hn::Max(high, hn::Max(x, y));
  }
  Interval extremes{hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
  for (; i < size; ++i) {
    const double x = hn::GetLane(load(hn::CappedTag<double, 1>(), i));
    extremes.cover({x, x});
  }
  return extremes;
}

/// x[0], x[stride], …, which is quicker by halves than by the processor's own gather.
template <class D>
HWY_INLINE hn::Vec<D> load_strided(D d, const double* x, [[maybe_unused]] std::size_t stride) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::LoadU(d, x);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<D> half;
    return hn::Combine(d, load_strided(half, x + hn::Lanes(half) * stride, stride),
                       load_strided(half, x, stride));
#endif
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
