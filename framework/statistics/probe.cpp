#include "statistics/probe.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/numbers.hpp"

namespace entrosim {

bool Probe::differs_from(const Probe& other) const {
  constexpr double rounding = 1e-6;  // of single precision
  constexpr double noises = 30;      // far beyond chance, even for noise with heavy tails
  if (std::min(noise, other.noise) > rounding && settings != other.settings) return true;
  return largest_difference(values, other.values) >
         rounding + noises * std::max(noise, other.noise);
}

std::vector<double> Probe::pack() const { return joined(std::array{noise, settings}, values); }

Probe Probe::unpack(std::span<const double> packed) {
  return {{packed.begin() + 2, packed.end()}, packed[0], packed[1]};
}

double largest_difference(std::span<const double> first, std::span<const double> second) {
  double largest = first.size() == second.size() ? 0 : infinity;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (std::isfinite(first[i]) != std::isfinite(second[i])) return infinity;
    largest =
        std::fmax(largest, std::abs(first[i] - second[i]) / std::max(1.0, std::abs(first[i])));
  }
  return largest;
}

}  // namespace entrosim
