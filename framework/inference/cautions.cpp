#include "inference/cautions.hpp"

#include <fmt/format.h>

#include <numbers>
#include <unordered_map>

#include "geometry/whiten.hpp"

namespace entrosim {
namespace {

/// In spreads from the median. One value of a lognormal in 30,000 is further, and of Student's t
/// with 3 degrees of freedom one in 50,000.
constexpr double far = 20;

/// A correlation of 0.3 adds about a fifth to the variance, and 4/√n is beyond chance.
std::string serial_caution(const std::string& name, double correlation, std::size_t rows) {
  if (!(std::abs(correlation) > std::max(0.3, 4 / std::sqrt(rows)))) return "";
  return fmt::format(
      "The rows are serially correlated ({:.2f} in '{}'): if they are a time series, and not "
      "merely "
      "sorted, the limits are too narrow.",
      correlation, name);
}

}  // namespace

std::string on_far_values(const Measurements& data, const OptionNames& names) {
  for (std::size_t c = 0; c < data.dimension(); ++c) {
    const Levels& levels = data.levels(c);
    const auto distance = [&](double x) { return std::abs(x - levels.extent.median); };
    const auto is_far = [&](double x) { return distance(x) > far * levels.extent.spread; };
    const double furthest = std::max(levels.values.front(), levels.values.back(),
                                     [&](double a, double b) { return distance(a) < distance(b); });
    if (!is_far(furthest)) continue;
    const std::string value = number_text(furthest);
    return fmt::format(
        "The column '{}' has {}, out to {}: if that is a mistake or a code for a missing value, "
        "give {}.",
        data.sample().names[c],
        counted(std::ranges::count_if(data.sample().columns[c], is_far), "far value"), value,
        names.with("missing", value));
  }
  return "";
}

// Values are clipped at a spread from the median, so that a few outliers neither make nor hide it.
std::string on_serial_correlation(const Measurements& data) {
  for (std::size_t c = 0; c < data.dimension(); ++c) {
    const std::vector<double>& column = data.sample().columns[c];
    if (std::ranges::is_sorted(column) || std::ranges::is_sorted(column, std::greater())) continue;
    const auto [median, spread] = data.levels(c).extent;
    double sum = 0, squares = 0, products = 0, before = 0;
    for (const double x : column) {
      const double z = std::clamp((x - median) / spread, -1.0, 1.0);
      sum += z;
      squares += z * z;
      products += z * std::exchange(before, z);
    }
    const double of_mean = square(sum) / as_real(column.size());
    std::string caution = serial_caution(data.sample().names[c],
                                         (products - of_mean) / (squares - of_mean), column.size());
    if (!caution.empty()) return caution;
  }
  return "";
}

// Cohen's κ between each label and the next.
std::string on_serial_correlation(const DataSample& labels) {
  for (std::size_t c = 0; c < labels.columns.size(); ++c) {
    std::unordered_map<double, double> counts;
    double runs = 0;
    for (double before = missing; const double label : labels.columns[c]) {
      ++counts[label];
      runs += label != std::exchange(before, label) ? 1 : 0;
    }
    if (runs == as_real(counts.size())) continue;
    const double n = as_real(labels.rows());
    double changes_by_chance = 0;
    for (const auto& [label, count] : counts) changes_by_chance += count * (n - count) / n;
    std::string caution =
        serial_caution(labels.names[c], 1 - (runs - 1) / changes_by_chance, labels.rows());
    if (!caution.empty()) return caution;
  }
  return "";
}

double gaussian_bound(const Measurements& data) {
  const std::size_t rows = data.sample().rows();
  const std::size_t some = std::min(rows, 2000 + 10 * data.dimension());
  std::vector<double> points;
  for (std::size_t i = 0; i < some; ++i) {
    for (const std::vector<double>& column : data.sample().columns)
      points.push_back(column[i * rows / some]);
  }
  const double d = as_real(data.dimension());
  const double n = as_real(some);
  const double bound = whiten(points, data.dimension()).value_or(missing) +
                       d / 2 * std::log(2 * std::numbers::pi * std::numbers::e);
  // For a normal law, that has a bias near −d(d + 1)/4n and a standard error near √(d/2n).
  return bound + d * (d + 1) / (4 * n) + 4 * std::sqrt(d / (2 * n));
}

}  // namespace entrosim
