#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "core/aligned.hpp"
#include "core/numbers.hpp"
#include "geometry/gaussian_kernels.hpp"
#include "geometry/pair_sums.hpp"

#define HWY_TARGET_INCLUDE "geometry/pair_sums_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

// power[m] = |Σ exp(i·(m + 1)·θ)|², for θ = step·(x − centre), which lies within ±π.
//
// With w = exp(iθ) for a point, the phasors z = w², w⁵, w⁸, … come by turning with w³. The
// frequencies on either side are z·cos θ ∓ i·z·sin θ, so their sums need no phasors of their own.
void spectrum_lanes(std::span<const double> values, double centre, double step,
                    std::span<double> power) {
  const hn::CappedTag<double, 8> d;
  constexpr std::size_t lanes = hn::MaxLanes(d);
  constexpr std::size_t side_by_side = 4;
  struct Phasor {
    hn::Vec<decltype(d)> re, im;
  };
  const auto product = [](const Phasor& a, const Phasor& b) HWY_ATTR {
    return Phasor{hn::NegMulAdd(a.im, b.im, hn::Mul(a.re, b.re)),
                  hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
  };
  // For each three frequencies, Σz, Σz·cos θ and Σz·sin θ.
  thread_local AlignedVector<double> buffer;
  buffer.assign((power.size() + 2) / 3 * 6 * lanes, 0);
  alignas(64) std::array<double, side_by_side * lanes> group;
  for (; !values.empty(); values = values.subspan(std::min(group.size(), values.size()))) {
    const double* x = values.data();
    if (values.size() < group.size()) {
      std::fill(std::ranges::copy(values, group.begin()).out, group.end(), centre);
      x = group.data();
    }
    std::array<Phasor, side_by_side> w, turn, z;
#pragma GCC unroll 4
    for (std::size_t g = 0; g < side_by_side; ++g) {
      const auto angle =
          hn::Mul(hn::Sub(hn::LoadU(d, x + g * lanes), hn::Set(d, centre)), hn::Set(d, step));
      const auto real =
          hn::FirstN(d, std::clamp(values.size(), g * lanes, (g + 1) * lanes) - g * lanes);
      w[g] = {hn::IfThenElseZero(real, hn::Cos(d, angle)), hn::Sin(d, angle)};
      z[g] = product(w[g], w[g]);
      turn[g] = product(z[g], w[g]);
    }
    double* const end = buffer.data() + buffer.size();
    for (double* at = buffer.data(); at != end; at += 6 * lanes) {
      std::array<hn::Vec<decltype(d)>, 6> sums;
#pragma GCC unroll 6
      for (std::size_t s = 0; s < 6; ++s) sums[s] = hn::Load(d, at + s * lanes);
#pragma GCC unroll 4
      for (std::size_t g = 0; g < side_by_side; ++g) {
        sums = {hn::Add(z[g].re, sums[0]),
                hn::Add(z[g].im, sums[1]),
                hn::MulAdd(z[g].re, w[g].re, sums[2]),
                hn::MulAdd(z[g].im, w[g].re, sums[3]),
                hn::MulAdd(z[g].re, w[g].im, sums[4]),
                hn::MulAdd(z[g].im, w[g].im, sums[5])};
        z[g] = product(z[g], turn[g]);
      }
#pragma GCC unroll 6
      for (std::size_t s = 0; s < 6; ++s) hn::Store(sums[s], d, at + s * lanes);
    }
  }
  for (std::size_t m = 0; m < power.size(); m += 3) {
    const auto total = [&](std::size_t s) HWY_ATTR {
      const auto part = [&](std::size_t at) HWY_ATTR {
        return hn::GetLane(hn::SumOfLanes(d, hn::Load(d, &buffer[(2 * m + at) * lanes])));
      };
      return std::complex(part(2 * s), part(2 * s + 1));
    };
    const std::complex<double> along = total(1), sine = total(2), across(-sine.imag(), sine.real());
    const std::array three{along - across, total(0), along + across};
    for (std::size_t j = 0; j < 3 && m + j < power.size(); ++j)
      power[m + j] = square(three[j].real()) + square(three[j].imag());
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {
namespace {

/// Beyond `kernel_reach`·√v the kernel is below e⁻⁴⁹, and beyond `top_frequency`/√v so is its
/// transform.
constexpr double kernel_reach = 14;
constexpr double top_frequency = 6.6;

// These affect only the time.
/// So few values are summed directly, and so few without a search for the pairs within reach.
constexpr double most_without_spectrum = 16;
constexpr std::size_t most_without_reach = 64;
/// A spectrum of so few frequencies is cheaper than a search for gaps.
constexpr double most_cheap_frequencies = 300;
/// A pair costs about four turns of a phasor, and a band is often used several times. Summing a
/// frequency's phasors costs as much as so many more points.
constexpr double turns_for_a_pair = 10;
constexpr std::size_t points_for_a_frequency = 32;

/// For a band that starts at v and ends at 4v.
double frequencies_for(double width, double root_v) {
  return std::ceil(top_frequency * (width / root_v + 2 * kernel_reach) / (2 * std::numbers::pi));
}

Smoothed smoothed(const GaussianSums& sums, std::size_t dimension) {
  const double half = as_real(dimension) / 2;
  return {sums.plain, half * sums.plain - sums.first,
          sums.second - 2 * (half + 1) * sums.first + half * (half + 1) * sums.plain};
}

}  // namespace

void PairSums::reset() {
  bands_.clear();
  clusters_.clear();
  spectra_.clear();
}

PairSums& PairSums::of(const PointSet& points) {
  points_ = points;
  return *this;
}

double PairSums::tied_share() const {
  const std::span<const double> x = sorted();
  double tied = 0;
  double run = 0;
  for (std::size_t i = 1; i < x.size(); ++i) tied += run = x[i] == x[i - 1] ? run + 1 : 0;
  return 2 * tied / as_real(x.size()) / as_real(x.size() - 1);
}

double PairSums::quartile_range() const {
  const std::span<const double> x = sorted();
  return x[x.size() * 3 / 4] - x[x.size() / 4];
}

void PairSums::add_cluster(std::size_t first, std::size_t last, double root_v, bool spectral) {
  Cluster& cluster = clusters_.emplace_back(Cluster{first, last, 0, spectra_.size(), 0});
  if (!spectral) return;
  const std::span<const double> values = sorted().subspan(first, last - first);
  const double width = values.back() - values.front();
  cluster.step = 2 * std::numbers::pi / (width + 2 * kernel_reach * root_v);
  cluster.frequencies = static_cast<std::size_t>(frequencies_for(width, root_v));
  spectra_.resize(spectra_.size() + cluster.frequencies);
  ENTROSIM_DISPATCH(spectrum_lanes)(values, values.front() + width / 2, cluster.step,
                                    std::span(spectra_).last(cluster.frequencies));
}

const PairSums::Band& PairSums::band_of(double v) {
  const int exponent = std::ilogb(v) >> 1;
  const auto known = std::ranges::find(bands_, exponent, &Band::exponent);
  if (known != bands_.end()) return *known;
  const double root_v = std::ldexp(1.0, exponent);
  const std::size_t first_cluster = clusters_.size();
  const std::span<const double> x = sorted();
  if (frequencies_for(x.back() - x.front(), root_v) <=
      std::min(as_real(x.size()) / 2, most_cheap_frequencies)) {
    add_cluster(0, x.size(), root_v, true);
    return bands_.emplace_back(Band{exponent, first_cluster, clusters_.size()});
  }
  const double reach = 2 * kernel_reach * root_v;
  double near_pairs = 0;
  for (std::size_t first = 0, behind = 0, i = 1; i <= x.size(); ++i) {
    if (i < x.size() && x[i] - x[i - 1] <= reach) {
      while (x[i] - x[behind] > reach) ++behind;
      near_pairs += as_real(i - behind);
      continue;
    }
    const double width = x[i - 1] - x[first];
    const bool spectral =
        as_real(i - first + points_for_a_frequency) * frequencies_for(width, root_v) <
        turns_for_a_pair * near_pairs;
    if (i - first > 1) add_cluster(first, i, root_v, spectral);
    first = behind = i;
    near_pairs = 0;
  }
  return bands_.emplace_back(Band{exponent, first_cluster, clusters_.size()});
}

Smoothed PairSums::from_spectrum(const Cluster& cluster, double v) const {
  const double n = as_real(cluster.last - cluster.first);
  const double unit = square(std::sqrt(v) * cluster.step);
  Smoothed sums{n * (n - 1) / 2, 0, 0};
  // exp(−unit·m²) by a recurrence, restarted now and then so that rounding cannot build up.
  const double bend = std::exp(-2 * unit);
  double damping = 0;
  double ratio = 0;
  for (std::size_t i = 0; i < cluster.frequencies; ++i, damping *= ratio, ratio *= bend) {
    const double m = as_real(i + 1);
    const double w = unit * m * m;  // v·ω²
    if (i % 16 == 0) {
      damping = std::exp(-w);
      ratio = std::exp(-unit * (2 * m + 1));
    }
    const double term = (spectra_[cluster.spectrum + i] - n) * damping;
    sums += {term, term * w, term * w * w};
  }
  return sums.times(std::sqrt(unit / std::numbers::pi));
}

Smoothed PairSums::directly(std::size_t first, std::size_t last, double v) const {
  const double reach = last - first <= most_without_reach ? infinity : kernel_reach * std::sqrt(v);
  return smoothed(sum_on_line(sorted().subspan(first, last - first), reach, 0.5 / std::sqrt(v)), 1);
}

Smoothed PairSums::at(double v) {
  const double n = as_real(points_.size());
  const double per_pair = 2 / (n * (n - 1));
  if (points_.dimension > 1)
    return smoothed(sum_over_pairs(points_, 0.5 / std::sqrt(v)), points_.dimension).times(per_pair);
  if (n <= most_without_spectrum) return directly(0, points_.size(), v).times(per_pair);
  const Band band = band_of(v);
  Smoothed sums;
  for (const Cluster& cluster :
       std::span(clusters_).subspan(band.first_cluster, band.last_cluster - band.first_cluster)) {
    // The spectrum's error is absolute, so it will not do where hardly any pairs are near.
    const Smoothed own = cluster.step > 0 ? from_spectrum(cluster, v) : Smoothed{};
    sums += own.overlap > 0.01 * as_real(cluster.last - cluster.first)
                ? own
                : directly(cluster.first, cluster.last, v);
  }
  return sums.times(per_pair);
}

}  // namespace entrosim
#endif
