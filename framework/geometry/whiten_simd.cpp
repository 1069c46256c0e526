#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/aligned.hpp"
#include "core/interruption.hpp"
#include "core/numbers.hpp"
#include "geometry/line_kernels.hpp"
#include "geometry/point_set.hpp"
#include "geometry/sorting.hpp"
#include "geometry/whiten.hpp"

#define HWY_TARGET_INCLUDE "geometry/whiten_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

using Reals = hn::CappedTag<double, 4>;
constexpr Reals d;
constexpr std::size_t lanes = hn::MaxLanes(d);
/// The coordinates along one axis, filled up with zeros to whole vectors.
using Column = std::span<double>;

HWY_INLINE void multiply(Column x, double factor) {
  for (std::size_t i = 0; i < x.size(); i += lanes)
    hn::Store(hn::Mul(hn::Load(d, &x[i]), hn::Set(d, factor)), d, &x[i]);
}

/// Takes from each of `Count` columns, which follow one another from `later`, what a column x with
/// that mean and the standard deviation 1 explains of it.
template <std::size_t Count>
HWY_INLINE void remove_explained(Column x, double mean, std::size_t n, double* later) {
  const std::size_t length = x.size();
  std::array<hn::Vec<Reals>, Count> shares;
#pragma GCC unroll 8
  for (auto& share : shares) share = hn::Zero(d);
  for (std::size_t i = 0; i < length; i += lanes) {
    const auto deviation = hn::Sub(hn::Load(d, &x[i]), hn::Set(d, mean));
#pragma GCC unroll 8
    for (std::size_t c = 0; c < Count; ++c)
      shares[c] = hn::MulAdd(deviation, hn::Load(d, later + c * length + i), shares[c]);
  }
#pragma GCC unroll 8
  for (auto& share : shares)
    share = hn::Mul(hn::SumOfLanes(d, share), hn::Set(d, 1 / as_real(n - 1)));
  for (std::size_t i = 0; i < length; i += lanes) {
    const auto own = hn::Load(d, &x[i]);
#pragma GCC unroll 8
    for (std::size_t c = 0; c < Count; ++c) {
      double* const at = later + c * length + i;
      hn::Store(hn::NegMulAdd(own, shares[c], hn::Load(d, at)), d, at);
    }
  }
}

/// Σ term(i) over the vectors of a column.
template <class Term>
HWY_INLINE double sum_over(Column x, const Term& term) {
  auto even = hn::Zero(d), odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= x.size(); i += 2 * lanes)
    even = hn::Add(even, term(i)), odd = hn::Add(odd, term(i + lanes));
  if (i < x.size()) even = hn::Add(even, term(i));
  return hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
}

struct Spread {
  double mean;
  double sd;
};

/// Gives a column of n values the standard deviation 1. Returns its new mean and its former sd.
HWY_INLINE Spread normalise(Column x, std::size_t n) {
  const double mean =
      sum_over(x, [&](std::size_t i) HWY_ATTR { return hn::Load(d, &x[i]); }) / as_real(n);
  const double squares = sum_over(x, [&](std::size_t i) HWY_ATTR {
    auto deviation = hn::Sub(hn::Load(d, &x[i]), hn::Set(d, mean));
    if (i + lanes > n) deviation = hn::IfThenElseZero(hn::FirstN(d, n - i), deviation);
    return hn::Mul(deviation, deviation);
  });
  const double sd = std::sqrt(squares / as_real(n - 1));
  multiply(x, 1 / sd);
  return {mean / sd, sd};
}

/// Copies an axis about a central value: the mean, beside a far outlier, would cost the others
/// their digits. Returns the greatest size.
HWY_INLINE double copy_axis(const double* x, std::size_t n, std::size_t dimension, Column to) {
  const double centre = median_of(x[0], x[n / 2 * dimension], x[(n - 1) * dimension]);
  const Interval range = gather(x, dimension, to.first(n));
  std::ranges::fill(to.subspan(n), centre);
  for (std::size_t i = 0; i < n; i += lanes)
    hn::Store(hn::Sub(hn::Load(d, &to[i]), hn::Set(d, centre)), d, &to[i]);
  return std::max(range.high - centre, centre - range.low);
}

// Whitening is the modified Gram–Schmidt process: each axis in turn gets the standard deviation 1,
// and the later ones lose what it explains of them. They do so by panels, which stay in the cache.
std::optional<double> rescale_lanes(std::span<double> points, std::size_t dimension, bool whitens) {
  constexpr double least_residue = 1e-10;     // of an axis; any less is rounding
  constexpr std::size_t most_kept = 1 << 20;  // beyond it, room is worth more than reuse
  constexpr std::size_t panel = 8;
  const std::size_t n = points.size() / dimension;
  if (n <= (whitens ? dimension : 1)) return std::nullopt;
  const std::size_t length = (n + lanes - 1) / lanes * lanes;
  const std::size_t size = (length + 1) * dimension;
  thread_local AlignedVector<double> kept;
  AlignedVector<double> passing;
  AlignedVector<double>& room = size <= most_kept ? kept : passing;
  room.resize(size);
  const auto column = [&](std::size_t axis) { return Column(&room[axis * length], length); };
  double* const means = &room[dimension * length];

  thread_local std::vector<double> divisors;
  divisors.clear();
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const double greatest = copy_axis(&points[axis], n, dimension, column(axis));
    if (!std::isnormal(greatest)) return std::nullopt;
    if (greatest < 1e-100 || greatest > 1e100) {  // so that squares stay in range
      multiply(column(axis), 1 / greatest);
      divisors.push_back(greatest);
    }
    divisors.push_back(normalise(column(axis), n).sd);
  }
  for (std::size_t axis = 0; whitens && dimension > 1 && axis < dimension; ++axis) {
    check_interruption();
    // The first panel is the short one, since nothing comes before it.
    const std::size_t start = axis - std::min(axis, (axis + panel - dimension % panel) % panel);
    for (std::size_t earlier = 0; axis == start && earlier < start; ++earlier)
      remove_explained<panel>(column(earlier), means[earlier], n, column(axis).data());
    for (std::size_t earlier = start; earlier < axis; ++earlier)
      remove_explained<1>(column(earlier), means[earlier], n, column(axis).data());
    const auto [mean, sd] = normalise(column(axis), n);
    if (!(sd > least_residue)) return std::nullopt;
    means[axis] = mean;
    divisors.push_back(sd);
  }
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const Column x = column(axis);
    for (std::size_t i = 0; i < n; ++i) points[i * dimension + axis] = x[i];
  }
  return sum_of_logs(divisors);
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

std::optional<double> standardise(std::span<double> points, std::size_t dimension) {
  return ENTROSIM_DISPATCH(rescale_lanes)(points, dimension, false);
}

std::optional<double> whiten(std::span<double> points, std::size_t dimension) {
  return ENTROSIM_DISPATCH(rescale_lanes)(points, dimension, true);
}

}  // namespace entrosim
#endif
