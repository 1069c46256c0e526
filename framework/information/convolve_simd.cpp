#include "information/convolve.hpp"

#include <vector>

#define HWY_TARGET_INCLUDE "information/convolve_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

// Four vectors of outputs stay in registers while the kernel slides past them.
void convolve_lanes(const Window& signal, const Window& kernel, double scale, Window& sum) {
  const hn::CappedTag<double, 8> d;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(d));
  const std::int64_t tile = 4 * lanes;
  thread_local std::vector<double> padded;
  padded.assign(signal.weights.size() + static_cast<std::size_t>(2 * tile), 0);
  std::ranges::copy(signal.weights, padded.begin() + tile);

  for (std::int64_t start = sum.first; start <= sum.last(); start += tile) {
    const std::int64_t from = std::max(kernel.first, start - signal.last());
    const std::int64_t to = std::min(kernel.last(), start + tile - 1 - signal.first);
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
    for (std::int64_t k = from; k <= to; ++k) {
      const auto weight = hn::Set(d, kernel[k]);
      const double* const x = padded.data() + (tile + start - k - signal.first);
      s0 = hn::MulAdd(weight, hn::LoadU(d, x), s0);
      s1 = hn::MulAdd(weight, hn::LoadU(d, x + lanes), s1);
      s2 = hn::MulAdd(weight, hn::LoadU(d, x + 2 * lanes), s2);
      s3 = hn::MulAdd(weight, hn::LoadU(d, x + 3 * lanes), s3);
    }
    std::array<double, 32> found{};
    hn::StoreU(s0, d, found.data());
    hn::StoreU(s1, d, found.data() + lanes);
    hn::StoreU(s2, d, found.data() + 2 * lanes);
    hn::StoreU(s3, d, found.data() + 3 * lanes);
    double* const out = sum.weights.data() + (start - sum.first);
    const auto filled = static_cast<std::size_t>(std::min(tile, sum.last() - start + 1));
    for (std::size_t i = 0; i < filled; ++i) out[i] += scale * found[i];
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void add_convolution(const Window& a, const Window& b, double scale, Window& sum) {
  const bool longer = a.weights.size() >= b.weights.size();
  ENTROSIM_DISPATCH(convolve_lanes)(longer ? a : b, longer ? b : a, scale, sum);
}

}  // namespace entrosim
#endif
