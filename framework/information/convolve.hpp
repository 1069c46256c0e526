#pragma once

#include <algorithm>
#include <span>

#include "random/binomial.hpp"

namespace entrosim {

/// Adds `scale`·(a ∗ b) to `sum`, at the indices that `sum` covers.
void add_convolution(const Window& a, const Window& b, double scale, Window& sum);

/// Cuts from all windows, which share their indices, the ends where the first is below `cutoff`
/// times its largest weight. Of each end, `margin` weights stay.
inline void trim(std::span<Window> windows, double cutoff, std::ptrdiff_t margin) {
  const std::vector<double>& mass = windows[0].weights;
  if (mass.empty()) return;
  const double floor = cutoff * std::ranges::max(mass);
  const auto surplus = [&](const auto& from, const auto& to) {
    const auto matters = std::find_if(from, to, [&](double weight) { return weight >= floor; });
    return std::max<std::ptrdiff_t>(0, matters - from - margin);
  };
  const std::ptrdiff_t front = surplus(mass.begin(), mass.end());
  const std::ptrdiff_t back = surplus(mass.rbegin(), mass.rend());
  for (Window& window : windows) {
    window.weights.erase(window.weights.end() - back, window.weights.end());
    window.weights.erase(window.weights.begin(), window.weights.begin() + front);
    window.first += front;
  }
}

/// a ∗ b, trimmed likewise.
inline Window convolved(const Window& a, const Window& b, double cutoff,
                        std::ptrdiff_t margin = 0) {
  Window sum{a.first + b.first, std::vector<double>(a.weights.size() + b.weights.size() - 1)};
  add_convolution(a, b, 1, sum);
  trim({&sum, 1}, cutoff, margin);
  return sum;
}

}  // namespace entrosim
