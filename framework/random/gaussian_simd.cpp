#include "random/gaussian.hpp"

#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <numbers>

#define HWY_TARGET_INCLUDE "random/gaussian_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

/// Word i of each half gives value i of each half.
void box_muller_lanes(const std::uint64_t* words, double mean, double sd,
                      std::span<double> values) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const auto uniform = [&](std::size_t i) HWY_ATTR {  // as unit_interval
    const auto from_one =
        hn::Or(hn::BitCast(d, hn::ShiftRight<12>(hn::LoadU(du, words + i))), hn::Set(d, 1));
    return hn::Sub(from_one, hn::Set(d, 1 - 0x1p-53));
  };
  const std::size_t half = values.size() / 2;
  for (std::size_t i = 0; i < half; i += hn::Lanes(d))
    hn::StoreU(hn::Sqrt(hn::Mul(hn::Set(d, -2), hn::Log(d, uniform(i)))), d, &values[i]);
  for (std::size_t i = 0; i < half; i += hn::Lanes(d)) {
    const auto radius = hn::Mul(hn::LoadU(d, &values[i]), hn::Set(d, sd));
    const auto angle =
        hn::Mul(hn::Sub(uniform(half + i), hn::Set(d, 0.5)), hn::Set(d, 2 * std::numbers::pi));
    hn::StoreU(hn::MulAdd(radius, hn::Cos(d, angle), hn::Set(d, mean)), d, &values[i]);
    hn::StoreU(hn::MulAdd(radius, hn::Sin(d, angle), hn::Set(d, mean)), d, &values[half + i]);
  }
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void draw_normals(RandomEngine& engine, double mean, double sd, std::span<double> values) {
  alignas(64) std::array<std::uint64_t, 256> words;
  while (values.size() >= 16) {
    const std::size_t size = std::min(words.size(), values.size() / 16 * 16);
    engine.fill(std::span(words).first(size));
    ENTROSIM_DISPATCH(box_muller_lanes)(words.data(), mean, sd, values.first(size));
    values = values.subspan(size);
  }
  boost::random::normal_distribution<double> draw(mean, sd);
  for (double& x : values) x = draw(engine);
}

}  // namespace entrosim
#endif
