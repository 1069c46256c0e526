#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "core/numbers.hpp"
#include "geometry/halving.hpp"
#include "geometry/line_kernels.hpp"

#define HWY_TARGET_INCLUDE "geometry/line_kernels_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/lanes_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Stores `value(tag, i)` at each i.
template <class Value>
HWY_INLINE void fill(std::span<double> out, const Value& value) {
  in_vectors(0, out.size(),
             [&](auto d, std::size_t i) HWY_ATTR { hn::StoreU(value(d, i), d, &out[i]); });
}

/// Samples are taken this many side by side.
constexpr std::size_t strip = 8;
/// A product of so many mantissas stays finite.
constexpr std::size_t most_factors = 1000;

/// A product in each lane, as that of the factors' mantissas and the sum of their exponents.
template <class D>
struct Products {
  using Bits = hn::RebindToUnsigned<D>;

  static HWY_INLINE Products empty() {
    return {hn::Set(D(), 1), hn::Zero(Bits()), hn::Zero(Bits())};
  }

  HWY_INLINE void times(hn::Vec<D> x) {
    constexpr std::uint64_t one_exponent = std::uint64_t{1} << 52;
    const auto bits = hn::BitCast(Bits(), x), one = hn::Set(Bits(), one_exponent);
    const auto mantissa_bits = hn::BitCast(D(), hn::Set(Bits(), one_exponent - 1));
    unusual = hn::Or3(unusual, hn::Add(bits, one), hn::Sub(bits, one));
    mantissa = hn::Mul(mantissa, hn::OrAnd(hn::Set(D(), 1), x, mantissa_bits));
    biased = hn::Add(biased, hn::ShiftRight<52>(bits));
  }
  /// Whether all factors were positive and normal numbers, as the rest assumes.
  HWY_INLINE bool is_usual() const {
    return hn::AllTrue(Bits(), hn::Eq(hn::ShiftRight<63>(unusual), hn::Zero(Bits())));
  }
  HWY_INLINE hn::Vec<D> exponent(std::size_t factors) const {
    const auto big = hn::Set(D(), 0x1p52);  // a whole number is the mantissa of its sum with this
    return hn::Sub(hn::Or(hn::BitCast(D(), biased), big),
                   hn::Set(D(), 0x1p52 + 1023 * as_real(factors)));
  }

  hn::Vec<D> mantissa;
  hn::Vec<Bits> biased, unusual;
};

/// Adds the logarithms in at most `most_factors` rows of a strip to its sums.
void add_logs(const double* values, std::size_t rows, std::size_t stride, double* sums) {
  const hn::CappedTag<double, strip> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  std::array<Products<hn::CappedTag<double, strip>>, strip / lanes> products;
#pragma GCC unroll 4
  for (auto& own : products) own = Products<hn::CappedTag<double, strip>>::empty();
  for (std::size_t i = 0; i < rows; ++i) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < products.size(); ++v)
      products[v].times(hn::LoadU(d, values + i * stride + v * lanes));
  }
#pragma GCC unroll 4
  for (std::size_t v = 0; v < products.size(); ++v, values += lanes, sums += lanes) {
    if (!products[v].is_usual()) {
      for (std::size_t i = 0; i < rows * lanes; ++i)
        sums[i % lanes] += std::log(values[i / lanes * stride + i % lanes]);
      continue;
    }
    const auto logs = hn::MulAdd(products[v].exponent(rows), hn::Set(d, std::numbers::ln2),
                                 hn::Log(d, products[v].mantissa));
    hn::StoreU(hn::Add(hn::LoadU(d, sums), logs), d, sums);
  }
}

void many_log_lanes(std::span<const double> values, std::span<double> sums) {
  const std::size_t count = sums.size();
  const std::size_t rows = values.size() / count;
  std::ranges::fill(sums, 0);
  for (std::size_t i = 0; i < rows; i += most_factors) {
    for (std::size_t r = 0; r < count; r += strip)
      add_logs(&values[i * count + r], std::min(most_factors, rows - i), count, &sums[r]);
  }
}

/// For at most `most_factors` values. Four lanes, so that AVX2 and AVX-512 round alike.
HWY_INLINE double log_of_product(std::span<const double> values) {
  using Tag = hn::CappedTag<double, 4>;
  constexpr std::size_t lanes = hn::MaxLanes(Tag());
  auto even = Products<Tag>::empty(), odd = even;
  auto rest = Products<hn::CappedTag<double, 1>>::empty();
  const std::size_t rows = values.size() / (2 * lanes);
  for (std::size_t i = 0; i < rows * 2 * lanes; i += 2 * lanes)
    even.times(hn::LoadU(Tag(), &values[i])), odd.times(hn::LoadU(Tag(), &values[i + lanes]));
  const std::span<const double> last = values.subspan(rows * 2 * lanes);
  for (const double& x : last) rest.times(hn::LoadU(hn::CappedTag<double, 1>(), &x));
  if (!even.is_usual() || !odd.is_usual() || !rest.is_usual())
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double x) { return sum + std::log(x); });

  std::array<double, lanes> mantissas;
  hn::StoreU(hn::Mul(even.mantissa, odd.mantissa), Tag(), mantissas.data());
  const double exponent =
      hn::GetLane(rest.exponent(last.size())) +
      hn::GetLane(hn::SumOfLanes(Tag(), hn::Add(even.exponent(rows), odd.exponent(rows))));
  return exponent * std::numbers::ln2 +
         std::log(std::accumulate(mantissas.begin(), mantissas.end(), hn::GetLane(rest.mantissa),
                                  std::multiplies()));
}

double log_lanes(std::span<const double> values) {
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); i += most_factors)
    sum += log_of_product(values.subspan(i, std::min(most_factors, values.size() - i)));
  return sum;
}

void order_lanes(std::span<double> values, std::size_t count) {
  const hn::ScalableTag<double> d;
  auto fall = hn::Zero(d);
  std::size_t i = count;
  const auto rise = [&](std::size_t at) HWY_ATTR {
    return hn::Sub(hn::LoadU(d, &values[at]), hn::LoadU(d, &values[at - count]));
  };
  for (; i + 2 * hn::Lanes(d) <= values.size(); i += 2 * hn::Lanes(d))
    fall = hn::Or(fall, hn::Or(rise(i), rise(i + hn::Lanes(d))));
  if (!hn::AllFalse(d, hn::Lt(hn::CopySign(hn::Set(d, 1), fall), hn::Zero(d)))) i = count;
  for (; i < values.size(); ++i) values[i] = std::max(values[i], values[i - count]);
}

void difference_lanes(const double* upper, const double* lower, std::span<double> out) {
  fill(out, [&](auto d, std::size_t i) {
    return hn::Sub(hn::LoadU(d, upper + i), hn::LoadU(d, lower + i));
  });
}

void shift_lanes(std::span<double> values, double shift, double scale) {
  fill(values, [&](auto d, std::size_t i) {
    return hn::Add(hn::Set(d, shift), hn::Mul(hn::Set(d, scale), hn::LoadU(d, &values[i])));
  });
}

// The k nearest are j on the left and k − j on the right, for the j that reaches least far.
void line_neighbour_lanes(const double* sorted, std::size_t count, std::size_t k,
                          std::span<double> out) {
  fill(out, [&](auto d, std::size_t i) {
    const auto x = hn::LoadU(d, sorted + i);
    const std::size_t reach = k * count;
    auto least = hn::Min(hn::Sub(x, hn::LoadU(d, sorted + i - reach)),
                         hn::Sub(hn::LoadU(d, sorted + i + reach), x));
    for (std::size_t left = count; left < reach; left += count) {
      least = hn::Min(least, hn::Max(hn::Sub(x, hn::LoadU(d, sorted + i - left)),
                                     hn::Sub(hn::LoadU(d, sorted + i + reach - left), x)));
    }
    return least;
  });
}

/// Σ y, Σ y² and Σ y·j, over the offsets y from an anchor of the values that are j ranks from it.
template <class D>
struct WindowSums {
  hn::Vec<D> sum, squares, moment;

  HWY_INLINE void add(hn::Vec<D> y, double j) {
    sum = hn::Add(sum, y);
    squares = hn::MulAdd(y, y, squares);
    moment = hn::MulAdd(y, hn::Set(D(), j), moment);
  }
};

// The windows of up to 2m + 1 consecutive centres all hold the middle one, their anchor. So each
// window's sums are those of a run to the anchor's left and a run to its right, and runs grow a
// value at a time. No value is ever taken out of a sum, so an outlier costs its neighbours no
// digits. Offsets are in units of the anchor's own window, so any shift or scale is safe. Returns
// false if another window is so much wider or narrower that its squares leave the range of doubles.
template <class D>
bool regress_group(D d, const double* sorted, std::ptrdiff_t count, std::ptrdiff_t first,
                   std::ptrdiff_t end, std::ptrdiff_t m, double* out) {
  const auto x = [&](std::ptrdiff_t rank) HWY_ATTR { return hn::LoadU(d, sorted + rank * count); };
  const std::ptrdiff_t anchor = std::midpoint(first, end - 1);
  const auto origin = x(anchor);
  const auto unit = hn::Max(hn::Sub(x(anchor + m), x(anchor - m)), hn::Set(d, 0x1p-1022));
  const auto inverse = hn::Div(hn::Set(d, 1), unit);
  const auto offset = [&](std::ptrdiff_t rank)
                          HWY_ATTR { return hn::Mul(hn::Sub(x(rank), origin), inverse); };

  const std::size_t lanes = hn::Lanes(d);
  thread_local std::vector<double> left_runs;
  left_runs.resize(3 * lanes * static_cast<std::size_t>(2 * m + 1));
  WindowSums<D> left{hn::Zero(d), hn::Zero(d), hn::Zero(d)}, right = left;
  double* top = left_runs.data();
  for (std::ptrdiff_t rank = anchor; rank >= first - m; --rank, top += 3 * lanes) {
    left.add(offset(rank), as_real(rank - anchor));
    hn::StoreU(left.sum, d, top);
    hn::StoreU(left.squares, d, top + lanes);
    hn::StoreU(left.moment, d, top + 2 * lanes);
  }
  for (std::ptrdiff_t rank = anchor; rank < first + m; ++rank)
    right.add(offset(rank), as_real(rank - anchor));

  const auto share = hn::Set(d, 1 / as_real(2 * m + 1));
  auto least = hn::Set(d, 1), most = least;  // of the squares
  for (std::ptrdiff_t i = first; i < end; ++i) {
    right.add(offset(i + m), as_real(i + m - anchor));
    top -= 3 * lanes;
    const auto sum = hn::Add(right.sum, hn::LoadU(d, top));
    const auto squares = hn::Add(right.squares, hn::LoadU(d, top + lanes));
    const auto moment = hn::MulAdd(sum, hn::Set(d, as_real(anchor - i)),
                                   hn::Add(right.moment, hn::LoadU(d, top + 2 * lanes)));
    const auto run =
        hn::Mul(hn::Div(hn::NegMulAdd(sum, hn::Mul(sum, share), squares), moment), unit);
    const auto has_width = hn::Gt(x(i + m), x(i - m));
    hn::StoreU(hn::IfThenElseZero(has_width, run), d, out + i * count);
    least = hn::Min(least, hn::IfThenElse(has_width, squares, least));
    most = hn::Max(most, squares);
  }
  return hn::AllTrue(d,
                     hn::And(hn::Gt(least, hn::Set(d, 1e-280)), hn::Lt(most, hn::Set(d, 1e280))));
}

template <class D>
void regress(D d, const double* sorted, std::ptrdiff_t count, std::ptrdiff_t n, std::ptrdiff_t m,
             double* out) {
  for (std::ptrdiff_t first = 0; first < n; first += 2 * m + 1) {
    const std::ptrdiff_t end = std::min(n, first + 2 * m + 1);
    if (regress_group(d, sorted, count, first, end, m, out)) continue;
    for (std::ptrdiff_t i = first; i < end; ++i) regress_group(d, sorted, count, i, i + 1, m, out);
  }
}

void regression_lanes(const double* sorted, std::size_t count, std::size_t m,
                      std::span<double> out) {
  const auto stride = static_cast<std::ptrdiff_t>(count);
  const auto by = [&](auto d) HWY_ATTR {
    for (std::size_t r = 0; r < count; r += hn::Lanes(d))
      regress(d, sorted + r, stride, std::ssize(out) / stride, static_cast<std::ptrdiff_t>(m),
              &out[r]);
  };
  count == 1 ? by(hn::CappedTag<double, 1>()) : by(hn::CappedTag<double, strip>());
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

double sum_of_logs(std::span<const double> values) { return ENTROSIM_DISPATCH(log_lanes)(values); }

void sums_of_logs(std::span<const double> values, std::span<double> sums) {
  if (sums.size() > 1) return ENTROSIM_DISPATCH(many_log_lanes)(values, sums);
  sums[0] = sum_of_logs(values);
}

void differences(const double* upper, const double* lower, std::span<double> out) {
  ENTROSIM_DISPATCH(difference_lanes)(upper, lower, out);
}

void shift_and_scale(std::span<double> values, double shift, double scale) {
  ENTROSIM_DISPATCH(shift_lanes)(values, shift, scale);
}

void restore_order(std::span<double> values, std::size_t count) {
  ENTROSIM_DISPATCH(order_lanes)(values, count);
}

void neighbours_on_line(const double* sorted, std::size_t count, std::size_t k,
                        std::span<double> out) {
  ENTROSIM_DISPATCH(line_neighbour_lanes)(sorted, count, k, out);
}

// The k nearest are consecutive. Their window moves on as long as the next value is no farther than
// its first.
void neighbours_between_lines(std::span<const double> sorted, std::span<const double> others,
                              std::size_t k, std::span<double> out) {
  count_leading_for_each(
      sorted, others.size() - k,
      [=](std::size_t first, double x) { return others[first + k] - x <= x - others[first]; },
      [=](std::size_t i, std::size_t first) {
        out[i] = std::max(sorted[i] - others[first], others[first + k - 1] - sorted[i]);
      });
}

void regression_runs(const double* sorted, std::size_t count, std::size_t m,
                     std::span<double> out) {
  ENTROSIM_DISPATCH(regression_lanes)(sorted, count, m, out);
}

}  // namespace entrosim
#endif
