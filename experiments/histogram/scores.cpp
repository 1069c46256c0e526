#include "histogram/scores.hpp"

#include <algorithm>

#include "estimators/counts.hpp"
#include "histogram/omega.hpp"

namespace entrosim::histogram {

Score score_of(const Model& model, std::span<const Occupied> occupied) {
  const auto n = static_cast<double>(model.n);
  const double offset = std::log(n) - model.projection_entropy;  // ln(n·p) = slope + ln w + offset
  double kl = 0;
  double linear = 0;
  double squares = 0;
  for (const auto [bin, count] : occupied) {
    const auto k = static_cast<double>(count);
    kl += tabulated<x_log_x>(count) - k * (model.slopes[bin] + model.bins.log_widths[bin] + offset);
    linear += k * model.slopes[bin];
    squares += k * k * model.inverse_means[bin];
  }
  double level = infinity;
  if (occupied.size() == model.size()) {
    level = 0;
    for (const auto [bin, count] : occupied) {
      level = std::max(level, level_of(static_cast<double>(count), model.means[bin],
                                       rounding_allowance(model.n)));
    }
  }
  return {-(kl + linear) / n, -kl / n, square(squares / n - 1), level};
}

}  // namespace entrosim::histogram
