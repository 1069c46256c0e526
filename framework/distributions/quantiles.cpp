#include "distributions/quantiles.hpp"

#include <deque>

#include "core/interruption.hpp"
#include "distributions/numerical.hpp"
#include "random/uniforms.hpp"

namespace entrosim {

namespace {

/// Of the nearer tail's mass. It is checked only between the nodes, and the table's slices add
/// their own error, hence the margin on 10⁻¹⁰.
constexpr double quantile_tolerance = 5e-11;
/// So few points fall beyond this mass of a tail that each can have a search for its own root.
constexpr double untabulated_tail = 0x1p-24;

constexpr std::size_t nodes = Piecewise::degree + 1;
using AtNodes = std::array<double, nodes>;

double mass_between(const Density& law, double low, double high) {
  return law.mass(std::array{Interval{low, high}});
}

/// The same by Gauss and Legendre's rule of four points, for a span on which the density is smooth.
/// A distribution function such as the gamma's costs ten times as much.
double smooth_mass_between(const Density& law, double low, double high) {
  constexpr std::array<std::array<double, 2>, 2> places_and_weights{
      {{0.3399810435848563, 0.6521451548625461}, {0.8611363115940526, 0.3478548451374539}}};
  const double half = (high - low) / 2;
  double sum = 0;
  for (const auto [place, weight] : places_and_weights) {
    for (const double x : {low + half * (1 - place), low + half * (1 + place)})
      sum += weight * law.density({&x, 1});
  }
  return half * sum;
}

/// The quantiles over a span of x, in the share t of its mass.
struct QuantilePiece {
  double mass;
  Piecewise::Polynomial polynomial;
  double excess;  // the error, in units of what is allowed
};

/// `below` is the mass before the span.
QuantilePiece fit_piece(const Density& law, Interval span, double below) {
  const double mass = mass_between(law, span.low, span.high);
  const double allowed =
      quantile_tolerance * std::max(std::min(below, 1 - below - mass), untabulated_tail);
  const double size = std::max(std::abs(span.low), std::abs(span.high));
  const double rounding = std::max(size * 0x1p-52, 1e-305);
  if (mass <= allowed || span.width() <= 4 * rounding) return {mass, {span.low, span.width()}, 0};

  AtNodes x{}, t{};
  for (std::size_t i = 0; i < nodes; ++i) {
    x[i] = std::lerp(span.low, span.high, chebyshev_shares<nodes>()[i]);
    t[i] = i == 0 ? 0 : t[i - 1] + smooth_mass_between(law, x[i - 1], x[i]) / mass;
  }
  const bool is_smooth = std::abs(t.back() - 1) * mass <= allowed / 16;
  for (std::size_t i = 1; !is_smooth && i + 1 < nodes; ++i)
    t[i] = mass_between(law, span.low, x[i]) / mass;
  t.back() = 1;
  const auto on_chord = [&](double own, double share) {
    return std::abs((own - span.low) / span.width() - share) * mass <= allowed / 16;
  };
  if (std::ranges::equal(x, t, on_chord)) return {mass, {span.low, span.width()}, 0};

  QuantilePiece piece{mass, interpolate(t, x), 0};
  for (std::size_t i = 1; i < nodes; ++i) {
    const double middle = std::midpoint(t[i - 1], t[i]);
    const double found = polynomial_at(piece.polynomial, middle);
    if (!(found >= x[i - 1] && found <= x[i])) return {mass, {}, infinity};
    const double density = mass * (t[i] - t[i - 1]) / (x[i] - x[i - 1]);
    const double reached = is_smooth ? t[i - 1] * mass + smooth_mass_between(law, x[i - 1], found)
                                     : mass_between(law, span.low, found);
    const double error = std::abs(reached - middle * mass);
    piece.excess = std::max(piece.excess, error / (allowed + density * rounding));
  }
  return piece;
}

/// All but the far tails. At a pole one double can hold much mass, which stays inside.
Interval tabulated_range(const Density& law) {
  Interval range = central_range(law, untabulated_tail);
  while (mass_between(law, -infinity, range.low) > 2 * untabulated_tail)
    range.low = std::nextafter(range.low, -infinity);
  while (mass_between(law, range.high, infinity) > 2 * untabulated_tail)
    range.high = std::nextafter(range.high, infinity);
  return range;
}

/// Keeps the latest tables alive. A law does not hold its own, since a sweep may have 10⁵ laws.
void keep_for_a_while(const std::shared_ptr<const Piecewise>& table) {
  constexpr std::size_t most_bytes = 64 << 20;  // enough for a product of the most factors
  static std::mutex keeping;
  static std::deque<std::shared_ptr<const Piecewise>> kept;
  static std::size_t bytes = 0;
  const std::scoped_lock lock(keeping);
  for (; bytes > most_bytes; kept.pop_front()) bytes -= kept.front()->bytes();
  bytes += kept.emplace_back(table)->bytes();
}

/// The quantile function x(u) of a law in one dimension, by polynomial pieces. Up to the rounding
/// of u and x to doubles, |F(x(u)) − u| ≤ 10⁻¹⁰·min(u, 1 − u), so the tails are as exact as the
/// bulk. It refers to the law. After Derflinger, Hörmann and Leydold, "Random Variate Generation by
/// Numerical Inversion when only the Density Is Known", 2010.
Piecewise tabulate_quantiles(const Density& law) {
  const Interval range = tabulated_range(law);
  const std::vector<double> knots = knots_within(law, range);
  std::vector<long double> below{mass_between(law, -infinity, range.low)};
  std::vector<Piecewise::Polynomial> polynomials;
  for (std::size_t k = 1; k < knots.size(); ++k) {
    check_interruption();
    for (double from = knots[k - 1], width = infinity; from < knots[k];) {
      const Interval span{from, std::min(from + width, knots[k])};
      const QuantilePiece piece = fit_piece(law, span, static_cast<double>(below.back()));
      // The error goes as the width to the power of `nodes`.
      width = span.width() * std::clamp(0.85 * std::pow(piece.excess, -1.0 / nodes), 0.25, 4.0);
      if (piece.excess > 1) continue;
      below.push_back(below.back() + piece.mass);
      polynomials.push_back(piece.polynomial);
      from = span.high;
    }
  }
  const long double total = below.back() + mass_between(law, range.high, infinity);
  std::vector<double> ends;
  for (const long double mass : below) ends.push_back(static_cast<double>(mass / total));
  return {ends, polynomials, law.support()[0],
          [&law](double u) { return marginal_quantile(law, 0, {u, 1 - u}); }};
}

}  // namespace

std::shared_ptr<const Piecewise> Density::quantiles() const {
  const std::scoped_lock lock(tabulating_);
  std::shared_ptr<const Piecewise> table = quantiles_.lock();
  if (table) return table;
  const auto [standard, shift, scale] = as_moved();
  quantiles_ = table = std::make_shared<Piecewise>(standard && standard != this
                                                       ? standard->quantiles()->moved(shift, scale)
                                                       : tabulate_quantiles(*this));
  keep_for_a_while(table);
  return table;
}

void draw_by_quantiles(const Piecewise& quantiles, RandomEngine& engine, std::span<double> points) {
  draw_uniforms(engine, points);
  quantiles.apply(points);
}

void draw_points(const Sampler& law, RandomEngine& engine, std::span<double> points) {
  constexpr std::size_t fewest = 64;  // which might be all that a table would ever serve
  if (points.size() >= fewest && law.has_quantiles())
    return draw_by_quantiles(*law.quantiles(), engine, points);
  law.sample(engine, points);
}

void fill_axes(Point points, std::size_t d, std::span<double> rows, std::size_t width) {
  const std::size_t n = points.size() / d;
  for (std::size_t axis = 0; axis < d; ++axis) {
    for (std::size_t i = 0; i < n; ++i) rows[i * width + axis] = points[i * d + axis];
  }
}

}  // namespace entrosim
