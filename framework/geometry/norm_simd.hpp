// A *_simd.cpp file includes this after core/simd.hpp, once for each instruction set; so it has no
// include guard.
#include <algorithm>

#include "core/numbers.hpp"
#include "geometry/point_set.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// A squared distance, with the gap along one more axis.
template <Norm norm, class Vector>
HWY_INLINE Vector with_gap(Vector squared, Vector gap) {
  if constexpr (norm == Norm::max) return hn::Max(squared, hn::Mul(gap, gap));
  return hn::MulAdd(gap, gap, squared);
}

/// |scale·x − scale·y|².
template <Norm norm = Norm::euclidean>
HWY_INLINE double squared_distance(const double* x, const double* y, std::size_t length,
                                   double scale = 1) {
  const hn::CappedTag<double, 4> tag;
  constexpr std::size_t step = hn::MaxLanes(tag);
  if (length < step) {
    double sum = 0;
    for (std::size_t at = 0; at < length; ++at) {
      const double own = square(x[at] * scale - y[at] * scale);
      sum = norm == Norm::max ? std::max(sum, own) : sum + own;
    }
    return sum;
  }
  const auto gaps = [&](std::size_t at) HWY_ATTR {
    return hn::Sub(hn::Mul(hn::LoadU(tag, x + at), hn::Set(tag, scale)),
                   hn::Mul(hn::LoadU(tag, y + at), hn::Set(tag, scale)));
  };
  const auto add = [](auto gap, auto sum) HWY_ATTR { return with_gap<norm>(sum, gap); };
  auto even = hn::Zero(tag), odd = even;
  std::size_t at = 0;
  for (; at + 2 * step <= length; at += 2 * step) {
    even = add(gaps(at), even);
    odd = add(gaps(at + step), odd);
  }
  if (at + step <= length) even = add(gaps(at), even);
  if (const std::size_t rest = length % step; rest > 0)
    odd = add(hn::IfThenZeroElse(hn::FirstN(tag, step - rest), gaps(length - step)), odd);
  if constexpr (norm == Norm::max) return hn::GetLane(hn::MaxOfLanes(tag, hn::Max(even, odd)));
  return hn::GetLane(hn::SumOfLanes(tag, hn::Add(even, odd)));
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
