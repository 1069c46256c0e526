#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/numbers.hpp"
#include "geometry/line_kernels.hpp"

#define HWY_TARGET_INCLUDE "geometry/line_kernels_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Stores `value(tag, i)` at each i, by vectors and then one by one.
template <class Value>
HWY_INLINE void fill(std::span<double> out, const Value& value) {
  const hn::ScalableTag<double> d;
  const hn::CappedTag<double, 1> one;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= out.size(); i += hn::Lanes(d)) hn::StoreU(value(d, i), d, &out[i]);
  for (; i < out.size(); ++i) hn::StoreU(value(one, i), one, &out[i]);
}

double log_lanes(std::span<const double> values) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t lanes = hn::Lanes(d);
  const auto mantissa_bits = hn::BitCast(d, hn::Set(du, (std::uint64_t{1} << 52) - 1));
  double sum = 0;
  while (values.size() >= lanes) {
    // The product stays below 2⁹⁶⁰.
    const std::size_t size = std::min(values.size() / lanes, std::size_t{120}) * lanes;
    auto product = hn::Set(d, 1);
    auto exponents = hn::Zero(du);
    auto ordinary = hn::Eq(product, product);
    for (std::size_t i = 0; i < size; i += lanes) {
      const auto x = hn::LoadU(d, &values[i]);
      ordinary = hn::And(
          ordinary, hn::And(hn::Ge(x, hn::Set(d, 0x1p-1022)), hn::Lt(x, hn::Set(d, infinity))));
      product = hn::Mul(product, hn::OrAnd(hn::Set(d, 1), x, mantissa_bits));
      exponents = hn::Add(exponents, hn::ShiftRight<52>(hn::BitCast(du, x)));
    }
    if (!hn::AllTrue(d, ordinary)) break;
    std::array<double, 8> products{1, 1, 1, 1, 1, 1, 1, 1};
    hn::StoreU(product, d, products.data());
    double whole = 1;
    for (const double factor : products) whole *= factor;
    const double exponent =
        as_real(hn::GetLane(hn::SumOfLanes(du, exponents))) - 1023 * as_real(size);
    sum += std::log(whole) + exponent * std::numbers::ln2;
    values = values.subspan(size);
  }
  for (const double x : values) sum += std::log(x);
  return sum;
}

void difference_lanes(const double* upper, const double* lower, std::span<double> out) {
  fill(out, [&](auto d, std::size_t i) {
    return hn::Sub(hn::LoadU(d, upper + i), hn::LoadU(d, lower + i));
  });
}

// The k nearest are j on the left and k − j on the right, for the j that reaches least far.
void line_neighbour_lanes(const double* sorted, std::size_t k, std::span<double> out) {
  fill(out, [&](auto d, std::size_t i) {
    const auto x = hn::LoadU(d, sorted + i);
    auto least = hn::Set(d, infinity);
    for (std::size_t j = 0; j <= k; ++j) {
      least = hn::Min(least, hn::Max(hn::Sub(x, hn::LoadU(d, sorted + i - j)),
                                     hn::Sub(hn::LoadU(d, sorted + i + k - j), x)));
    }
    return least;
  });
}

// Each window is measured from its own centre and in its own width, so any shift or scale is safe.
void regression_lanes(const double* sorted, std::size_t m, std::span<double> out) {
  fill(out, [&](auto d, std::size_t i) {
    const auto x = hn::LoadU(d, sorted + i);
    const auto width = hn::Sub(hn::LoadU(d, sorted + i + m), hn::LoadU(d, sorted + i - m));
    const auto inverse = hn::Div(hn::Set(d, 1), hn::Max(width, hn::Set(d, 0x1p-1022)));
    auto sum = hn::Zero(d), squares = sum, moment = sum;
    for (std::size_t j = 1; j <= m; ++j) {
      const auto right = hn::Mul(hn::Sub(hn::LoadU(d, sorted + i + j), x), inverse);
      const auto left = hn::Mul(hn::Sub(hn::LoadU(d, sorted + i - j), x), inverse);
      sum = hn::Add(sum, hn::Add(right, left));
      squares = hn::Add(squares, hn::MulAdd(right, right, hn::Mul(left, left)));
      moment = hn::MulAdd(hn::Sub(right, left), hn::Set(d, as_real(j)), moment);
    }
    const auto spread = hn::NegMulAdd(sum, hn::Div(sum, hn::Set(d, as_real(2 * m + 1))), squares);
    return hn::IfThenElseZero(hn::Gt(width, hn::Zero(d)),
                              hn::Div(hn::Div(spread, moment), inverse));
  });
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

double sum_of_logs(std::span<const double> values) { return ENTROSIM_DISPATCH(log_lanes)(values); }

void differences(const double* upper, const double* lower, std::span<double> out) {
  ENTROSIM_DISPATCH(difference_lanes)(upper, lower, out);
}

void neighbours_on_line(const double* sorted, std::size_t k, std::span<double> out) {
  ENTROSIM_DISPATCH(line_neighbour_lanes)(sorted, k, out);
}

void regression_runs(const double* sorted, std::size_t m, std::span<double> out) {
  ENTROSIM_DISPATCH(regression_lanes)(sorted, m, out);
}

}  // namespace entrosim
#endif
