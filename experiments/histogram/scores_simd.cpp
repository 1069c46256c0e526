#include "histogram/omega.hpp"
#include "histogram/scores.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "histogram/scores_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace entrosim::histogram::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void score_lanes(const Model& model, const std::int64_t* counts, Scores& scores) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToSigned<decltype(d)> di;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t size = scores.error.size();
  double* const linear = scores.error.data();
  double* const squares = scores.chi4.data();
  double* const level = scores.level.data();
  double* const deviances = scores.minus_kl.data();
  const auto zero = hn::Zero(d);
  const auto magic = hn::Set(d, 0x1p52);  // a count in its mantissa is 2⁵² + k
  const auto allowance = hn::Set(d, rounding_allowance(model.n));

  for (std::size_t j = 0; j < model.size(); ++j, counts += size) {
    const auto mean = hn::Set(d, model.means[j]);
    const auto inverse = hn::Set(d, 1 / model.means[j]);
    const auto slope = hn::Set(d, model.slopes[j]);
    for (std::size_t i = 0; i < size; i += lanes) {
      const auto k = hn::Sub(hn::Or(hn::BitCast(d, hn::LoadU(di, counts + i)), magic), magic);
      const auto excess = hn::Sub(k, mean);
      const auto own = hn::IfThenElse(hn::Eq(k, zero), hn::Set(d, infinity), hn::Mul(hn::Sub(hn::Abs(excess), allowance), inverse));
      const auto so_far = [&](const double* field) { return j == 0 ? zero : hn::LoadU(d, field + i); };
      hn::StoreU(hn::MulAdd(excess, slope, so_far(linear)), d, linear + i);
      hn::StoreU(hn::MulAdd(hn::Mul(excess, inverse), excess, so_far(squares)), d, squares + i);
      hn::StoreU(hn::Max(own, so_far(level)), d, level + i);
    }
  }
  const auto per_point = hn::Set(d, -1 / static_cast<double>(model.n));
  for (std::size_t i = 0; i < size; i += lanes) {
    const auto deviance = hn::LoadU(d, deviances + i);
    const auto chi2 = hn::Mul(hn::LoadU(d, squares + i), per_point);
    hn::StoreU(hn::Mul(hn::Add(deviance, hn::LoadU(d, linear + i)), per_point), d, linear + i);
    hn::StoreU(hn::Mul(deviance, per_point), d, deviances + i);
    hn::StoreU(hn::Mul(chi2, chi2), d, squares + i);
  }
}

}  // namespace entrosim::histogram::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim::histogram {

HWY_EXPORT(score_lanes);

void score_block(const Model& model, const std::int64_t* counts, Scores& scores) {
  HWY_DYNAMIC_DISPATCH(score_lanes)(model, counts, scores);
}

}  // namespace entrosim::histogram
#endif
