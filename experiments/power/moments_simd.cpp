#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "core/numbers.hpp"
#include "power/moments.hpp"

#define HWY_TARGET_INCLUDE "power/moments_simd.cpp"
#include "core/simd.hpp"

// Sums are of y = (x − median)/range. The mean is within one sd of the median, so one pass loses no
// digits, and no square overflows or underflows.
HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// So many columns are summed side by side, on every instruction set.
constexpr std::size_t side_by_side = 8;
using Columns = std::array<double, side_by_side>;

struct OffsetSums {
  Columns median, range;
  Columns sum{}, squares{};

  void centre(std::size_t column, const double* sorted, std::size_t n, std::size_t stride) {
    median[column] = sorted[n / 2 * stride];
    range[column] =
        std::max(sorted[(n - 1) * stride] - sorted[0], std::numeric_limits<double>::min());
  }

  void add(const double* values, std::size_t rows, std::size_t stride) {
    const hn::CappedTag<double, side_by_side> d;
    for (std::size_t c = 0; c < side_by_side; c += hn::Lanes(d)) {
      const auto middle = hn::LoadU(d, &median[c]);
      const auto scale = hn::Div(hn::Set(d, 1), hn::LoadU(d, &range[c]));
      auto first = hn::LoadU(d, &sum[c]);
      auto second = hn::LoadU(d, &squares[c]);
      for (std::size_t i = 0; i < rows; ++i) {
        const auto y = hn::Mul(hn::Sub(hn::LoadU(d, values + i * stride + c), middle), scale);
        first = hn::Add(first, y);
        second = hn::Add(second, hn::Mul(y, y));
      }
      hn::StoreU(first, d, &sum[c]);
      hn::StoreU(second, d, &squares[c]);
    }
  }

  void finish(std::size_t n, double* means, double* sds) const {
    const hn::CappedTag<double, side_by_side> d;
    const auto share = hn::Set(d, 1 / as_real(n));
    for (std::size_t c = 0; c < side_by_side; c += hn::Lanes(d)) {
      const auto unit = hn::LoadU(d, &range[c]);
      const auto mean = hn::Mul(hn::LoadU(d, &sum[c]), share);
      const auto variance = hn::Sub(hn::Mul(hn::LoadU(d, &squares[c]), share), hn::Mul(mean, mean));
      hn::StoreU(hn::Add(hn::LoadU(d, &median[c]), hn::Mul(unit, mean)), d, means + c);
      hn::StoreU(hn::Mul(unit, hn::Sqrt(variance)), d, sds + c);
    }
  }
};

/// The one sample is cut into rows, of which the last is filled up with its median.
void moments_of_one(std::span<const double> sorted, double& mean, double& sd) {
  OffsetSums sums;
  for (std::size_t c = 0; c < side_by_side; ++c) sums.centre(c, sorted.data(), sorted.size(), 1);
  sums.add(sorted.data(), sorted.size() / side_by_side, side_by_side);
  Columns last = sums.median;
  std::ranges::copy(sorted.last(sorted.size() % side_by_side), last.begin());
  sums.add(last.data(), 1, side_by_side);
  for (Columns* own : {&sums.sum, &sums.squares})
    own->fill(std::accumulate(own->begin(), own->end(), 0.0));
  Columns means, sds;
  sums.finish(sorted.size(), means.data(), sds.data());
  mean = means[0];
  sd = sds[0];
}

void moment_lanes(std::span<const double> sorted, std::span<double> means, std::span<double> sds) {
  const std::size_t count = means.size();
  if (count == 1) return moments_of_one(sorted, means[0], sds[0]);
  const std::size_t n = sorted.size() / count;
  for (std::size_t r = 0; r < count; r += side_by_side) {
    OffsetSums sums;
    for (std::size_t c = 0; c < side_by_side; ++c) sums.centre(c, &sorted[r + c], n, count);
    sums.add(&sorted[r], n, count);
    sums.finish(n, &means[r], &sds[r]);
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim::power {

void means_and_sds(std::span<const double> sorted, std::span<double> means, std::span<double> sds) {
  ENTROSIM_DISPATCH(moment_lanes)(sorted, means, sds);
}

}  // namespace entrosim::power
#endif
