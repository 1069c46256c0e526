#include "distributions/numerical.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace entrosim {
namespace {

void require_few_dimensions(const Distribution& law) {
  if (law.dimension() <= 3) return;
  throw ValueError(
      fmt::format("this law has no closed forms, and {} dimensions are too many to "
                  "integrate over; use at most 3, or a product",
                  law.dimension()));
}

/// Over the axes from `axis` on, with the earlier coordinates of x held.
Integral nested_integral(const Distribution& law, const Distribution* other,
                         const std::function<double(Point, double)>& g, std::vector<double>& x,
                         std::size_t axis) {
  const auto inner = [&](double t) {
    x[axis] = t;
    if (axis + 1 < x.size()) return nested_integral(law, other, g, x, axis + 1).value;
    const double f = law.density(x);
    return f == 0 ? 0 : g(x, f);
  };
  const double tolerance = x.size() == 1 ? 1e-12 : 1e-9 * std::pow(0.1, axis);
  std::vector<double> knots = knots_within(law, law.support()[axis], Point(x).first(axis));
  if (other)
    std::ranges::copy(knots_within(*other, law.support()[axis], Point(x).first(axis)),
                      std::back_inserter(knots));
  std::ranges::sort(knots);
  return integrate(inner, knots, tolerance);
}

double nested_minimum(const Distribution& law, BoxView box, std::vector<double>& x,
                      std::size_t axis) {
  const auto inner = [&](double t) {
    x[axis] = t;
    const double value =
        axis + 1 < x.size() ? nested_minimum(law, box, x, axis + 1) : law.density(x);
    return std::isnan(value) ? infinity : value;
  };
  const std::vector<double> knots = knots_within(law, box[axis], Point(x).first(axis));
  const int steps = x.size() == 1 ? 16 : 4;
  std::vector<double> grid{knots.front()};
  for (std::size_t i = 1; i < knots.size(); ++i) {
    grid.push_back(std::nextafter(knots[i - 1], infinity));  // each side of a jump
    for (int step = 1; step < steps; ++step)
      grid.push_back(std::lerp(knots[i - 1], knots[i], 1.0 * step / steps));
    grid.insert(grid.end(), {std::nextafter(knots[i], -infinity), knots[i]});
  }
  std::vector<double> values(grid.size());
  std::ranges::transform(grid, values.begin(), inner);
  double least = std::ranges::min(values);
  for (std::size_t i = 1; i + 1 < grid.size(); ++i) {
    if (values[i] < values[i - 1] && values[i] <= values[i + 1]) {
      least = std::min(least, find_minimum(inner, grid[i - 1], grid[i + 1]).value);
    }
  }
  return least;
}

}  // namespace

std::vector<double> knots_within(const Distribution& law, Interval range, Point earlier) {
  std::vector<double> knots = law.knots(earlier);
  std::erase_if(knots, [&](double x) { return !(x > range.low && x < range.high); });
  knots.insert(knots.end(), {range.low, range.high});
  std::ranges::sort(knots);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  return knots;
}

double checked_integral(const Distribution& law, const std::function<double(Point, double)>& g,
                        const Distribution* other) {
  require_few_dimensions(law);
  std::vector<double> x(law.dimension());
  const double total = nested_integral(law, other, [](Point, double f) { return f; }, x, 0).value;
  const Integral result = nested_integral(law, other, g, x, 0);
  if (!(std::abs(total - 1) < 1e-8 && result.error < 1e-8 * (1 + std::abs(result.value)))) {
    throw ValueError(
        "this law's entropy is infinite, or cannot be integrated to 8 digits; widen its "
        "narrowest feature, or keep clear of its singular points with 'truncate'");
  }
  return result.value;
}

double renyi_by_quadrature(const Distribution& law, double order) {
  const double shannon = checked_integral(law, [](Point, double f) { return -x_log_x(f); });
  if (order == 1) return shannon;
  // Relative to the typical density e^(−H), the integral is near 1 at any scale.
  const double relative = checked_integral(
      law, [&](Point, double f) { return std::exp(order * std::log(f) + (order - 1) * shannon); });
  return shannon + std::log(relative) / (1 - order);
}

double search_least_density(const Distribution& law, BoxView box) {
  require_few_dimensions(law);
  std::vector<double> x(law.dimension());
  return nested_minimum(law, box, x, 0);
}

double marginal_quantile(const Distribution& law, std::size_t axis, Chance share) {
  const Interval range = law.support()[axis];
  Box box = law.support();
  const auto excess = [&](double x) {  // from the nearer tail
    box[axis] = share.p <= share.q ? Interval{range.low, x} : Interval{x, range.high};
    return share.p <= share.q ? law.mass(box) - share.p : share.q - law.mass(box);
  };
  const double start = std::clamp(0.0, range.low, range.high);
  Interval bracket{std::isinf(range.low) ? start : range.low,
                   std::isinf(range.high) ? start : range.high};
  for (double step = 1; excess(bracket.low) > 0; step *= 4) bracket.low -= step;
  for (double step = 1; excess(bracket.high) < 0; step *= 4) bracket.high += step;
  if (std::isinf(bracket.width()))
    throw ValueError("this law's tails are too heavy for doubles; truncate it");
  return bracket.empty() ? bracket.low : find_root(excess, bracket.low, bracket.high);
}

}  // namespace entrosim
