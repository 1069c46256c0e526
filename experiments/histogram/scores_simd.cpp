#include <algorithm>
#include <array>

#include "histogram/omega.hpp"
#include "histogram/scores.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "histogram/scores_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace entrosim::histogram::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void score_lanes(const Model& model, const std::int64_t* counts, std::span<const double> deviances,
                 Scores& scores) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToSigned<decltype(d)> di;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t size = scores.error.size();
  const auto zero = hn::Zero(d);
  const auto magic = hn::Set(d, 0x1p52);  // a count in its mantissa is 2⁵² + k
  const auto allowance = hn::Set(d, rounding_allowance(model.n));
  const auto per_point = hn::Set(d, -1 / static_cast<double>(model.n));

  // The deviances first, by scalar loads, which beat gathers.
  double* const summed = scores.minus_kl.data();
  for (std::size_t i = 0; i < size; i += 8) {
    std::array<double, 8> sums{};
    for (std::size_t j = 0; j < model.size() && !deviances.empty(); ++j) {
      const double* const row = &deviances[j * static_cast<std::size_t>(model.n + 1)];
#pragma GCC unroll 8
      for (std::size_t r = 0; r < 8; ++r) sums[r] += row[counts[j * size + i + r]];
    }
    std::ranges::copy(sums, summed + i);
  }
  for (std::size_t j = 0; j < model.size() && deviances.empty(); ++j) {
    for (std::size_t i = 0; i < size; ++i)
      summed[i] += deviance(static_cast<double>(counts[j * size + i]), model.means[j]);
  }

  const std::span<const double> means = model.means;
  const double* const inverses = model.inverse_means.data();
  const double* const slopes = model.slopes.data();
  for (std::size_t i = 0; i < size; i += lanes) {
    auto linear = zero;
    auto squares = zero;
    auto level = zero;
    auto least = hn::Set(d, 1);
    for (std::size_t j = 0; j < means.size(); ++j) {
      const auto k =
          hn::Sub(hn::Or(hn::BitCast(d, hn::LoadU(di, counts + j * size + i)), magic), magic);
      const auto excess = hn::Sub(k, hn::Set(d, means[j]));
      const auto inverse = hn::Set(d, inverses[j]);
      linear = hn::MulAdd(excess, hn::Set(d, slopes[j]), linear);
      squares = hn::MulAdd(hn::Mul(excess, inverse), excess, squares);
      level = hn::Max(level, hn::Mul(hn::Sub(hn::Abs(excess), allowance), inverse));
      least = hn::Min(least, k);
    }
    const auto deviance = hn::LoadU(d, summed + i);
    const auto chi2 = hn::Mul(squares, per_point);
    hn::StoreU(hn::Mul(hn::Add(deviance, linear), per_point), d, &scores.error[i]);
    hn::StoreU(hn::Mul(deviance, per_point), d, summed + i);
    hn::StoreU(hn::Mul(chi2, chi2), d, &scores.chi4[i]);
    hn::StoreU(hn::IfThenElse(hn::Eq(least, zero), hn::Set(d, infinity), level), d,
               &scores.level[i]);
  }
}

}  // namespace entrosim::histogram::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim::histogram {

HWY_EXPORT(score_lanes);

void score_block(const Model& model, const std::int64_t* counts, std::span<const double> deviances,
                 Scores& scores) {
  HWY_DYNAMIC_DISPATCH(score_lanes)(model, counts, deviances, scores);
}

}  // namespace entrosim::histogram
#endif
