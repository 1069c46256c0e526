#include <algorithm>
#include <array>

#include "core/aligned.hpp"
#include "core/numbers.hpp"
#include "geometry/pair_kernels.hpp"

#define HWY_TARGET_INCLUDE "geometry/pair_kernels_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

void gaussian_lanes(const Columns& points, std::size_t i, std::size_t from, std::size_t to,
                    double scale, GaussianSums& sums) {
  const hn::CappedTag<double, 8> d;
  auto plain = hn::Zero(d), first = plain, second = plain;
  for (std::size_t j = from; j < to; j += hn::Lanes(d)) {
    auto u = hn::Zero(d);
    for (std::size_t axis = 0; axis < points.dimension; ++axis) {
      const double* const column = points.values + axis * points.stride;
      const auto gap =
          hn::Mul(hn::Sub(hn::LoadU(d, column + j), hn::Set(d, column[i])), hn::Set(d, scale));
      u = hn::MulAdd(gap, gap, u);
    }
    const auto counts = hn::And(hn::FirstN(d, to - j), hn::Lt(u, hn::Set(d, 700)));
    u = hn::IfThenElseZero(counts, u);
    const auto term = hn::IfThenElseZero(counts, hn::Exp(d, hn::Neg(u)));
    plain = hn::Add(plain, term);
    first = hn::MulAdd(term, u, first);
    second = hn::MulAdd(hn::Mul(term, u), u, second);
  }
  sums.plain += hn::GetLane(hn::SumOfLanes(d, plain));
  sums.first += hn::GetLane(hn::SumOfLanes(d, first));
  sums.second += hn::GetLane(hn::SumOfLanes(d, second));
}

// Each frequency's phasor is the previous one's turned once more; four vectors turn side by side.
void spectrum_lanes(std::span<const double> values, double centre, double step,
                    std::span<double> power) {
  const hn::CappedTag<double, 8> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  struct Phasor {
    hn::Vec<decltype(d)> re, im;
  };
  thread_local AlignedVector<double> buffer;
  buffer.assign(2 * lanes * power.size(), 0);
  for (; !values.empty(); values = values.subspan(std::min(4 * lanes, values.size()))) {
    alignas(64) std::array<double, 4 * lanes> group;
    group.fill(centre);
    std::copy_n(values.begin(), std::min(group.size(), values.size()), group.begin());
    std::array<Phasor, 4> turn;
    std::array<Phasor, 4> now;
#pragma GCC unroll 4
    for (std::size_t g = 0; g < 4; ++g) {
      const auto angle =
          hn::Mul(hn::Sub(hn::Load(d, &group[g * lanes]), hn::Set(d, centre)), hn::Set(d, step));
      const auto real =
          hn::FirstN(d, std::clamp(values.size(), g * lanes, (g + 1) * lanes) - g * lanes);
      now[g] = turn[g] = {hn::IfThenElseZero(real, hn::Cos(d, angle)), hn::Sin(d, angle)};
    }
    double* const end = buffer.data() + buffer.size();
    for (double* sums = buffer.data(); sums != end; sums += 2 * lanes) {
      Phasor total{hn::Load(d, sums), hn::Load(d, sums + lanes)};
#pragma GCC unroll 4
      for (std::size_t g = 0; g < 4; ++g) {
        total = {hn::Add(total.re, now[g].re), hn::Add(total.im, now[g].im)};
        now[g] = {hn::NegMulAdd(now[g].im, turn[g].im, hn::Mul(now[g].re, turn[g].re)),
                  hn::MulAdd(now[g].re, turn[g].im, hn::Mul(now[g].im, turn[g].re))};
      }
      hn::Store(total.re, d, sums);
      hn::Store(total.im, d, sums + lanes);
    }
  }
  const auto total = [&](std::size_t at) HWY_ATTR {
    return hn::GetLane(hn::SumOfLanes(d, hn::Load(d, &buffer[at * lanes])));
  };
  for (std::size_t m = 0; m < power.size(); ++m)
    power[m] = square(total(2 * m)) + square(total(2 * m + 1));
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void add_gaussians(const Columns& points, std::size_t i, std::size_t from, std::size_t to,
                   double scale, GaussianSums& sums) {
  ENTROSIM_DISPATCH(gaussian_lanes)(points, i, from, to, scale, sums);
}

void power_spectrum(std::span<const double> values, double centre, double step,
                    std::span<double> power) {
  ENTROSIM_DISPATCH(spectrum_lanes)(values, centre, step, power);
}

}  // namespace entrosim
#endif
