#include "histogram/scores.hpp"

#include <algorithm>

#include "binning/counts.hpp"

namespace entrosim::histogram {

Score score_of(const Model& model, std::span<const Occupied> occupied) {
  const double n = as_real(model.n);
  const double offset = std::log(n) - model.projection_entropy;  // ln(n·p) = slope + ln w + offset
  double kl = 0;
  double linear = 0;
  double squares = 0;
  for (const auto [bin, count] : occupied) {
    const double k = as_real(count);
    kl += tabulated<x_log_x>(count) - k * (model.slopes[bin] + model.bins.log_widths[bin] + offset);
    linear += k * model.slopes[bin];
    squares += k * k * model.inverse_means[bin];
  }
  double level = infinity;
  if (occupied.size() == model.size()) {
    level = -infinity;
    for (const auto [bin, count] : occupied) {
      level = std::max(level, level_of(as_real(count), model.means[bin]));
    }
  }
  return {-(kl + linear) / n, -kl / n, squares / n - 1, level};
}

ScoreTable tabulate_scores(const Model& model) {
  ScoreTable table;
  table.reserve(model.size() * static_cast<std::size_t>(model.n + 1));
  for (std::size_t j = 0; j < model.size(); ++j) {
    for (std::int64_t k = 0; k <= model.n; ++k) table.push_back(share_of_score(model, j, k));
  }
  return table;
}

}  // namespace entrosim::histogram
