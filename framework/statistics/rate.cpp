#include "statistics/rate.hpp"

#include <cmath>
#include <vector>

#include "statistics/special.hpp"

namespace entrosim {
namespace {

struct LogPoint {
  double x;
  double y;
  double se;
};

struct Line {
  double centre_x = 0;
  double centre_y = 0;
  double spread = 0;  // Σ w·(x − centre)²
  double slope = 0;

  Line(std::span<const LogPoint> points, bool weighted) {
    const auto weight = [&](const LogPoint& point) { return weighted ? 1 / square(point.se) : 1; };
    double total = 0;
    for (const LogPoint& point : points) total += weight(point);
    for (const LogPoint& point : points) {
      centre_x += weight(point) * point.x / total;
      centre_y += weight(point) * point.y / total;
    }
    for (const LogPoint& point : points) spread += weight(point) * square(point.x - centre_x);
    for (const LogPoint& point : points)
      slope += weight(point) * (point.x - centre_x) * (point.y - centre_y) / spread;
  }
};

}  // namespace

std::optional<PowerFit> fit_power(std::span<const std::int64_t> sizes,
                                  std::span<const Estimate> values) {
  std::vector<LogPoint> points;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (!(values[i].value > 0 && std::isfinite(values[i].se))) continue;
    points.push_back({std::log(static_cast<double>(sizes[i])), std::log(values[i].value),
                      std::max(values[i].se / values[i].value, 1e-12)});
  }
  if (points.size() < 2) return std::nullopt;
  const Line plain(points, false);
  const Line best(points, true);
  double variance = 0;
  double chi_square = 0;
  for (const LogPoint& point : points) {
    variance += square((point.x - plain.centre_x) / plain.spread * point.se);
    chi_square +=
        square((point.y - best.centre_y - best.slope * (point.x - best.centre_x)) / point.se);
  }
  const double se = std::sqrt(variance);
  return PowerFit{Estimate{plain.slope, se, plain.slope, plain.slope}.widened(z_95 * se),
                  points.size() > 2
                      ? gamma_upper(static_cast<double>(points.size() - 2) / 2, chi_square / 2)
                      : 1};
}

}  // namespace entrosim
