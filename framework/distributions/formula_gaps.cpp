#include "distributions/formula_gaps.hpp"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>
#include <optional>

#include "core/numbers.hpp"
#include "distributions/quadrature.hpp"

namespace entrosim {
namespace {

bool is_sound(double height) { return height >= std::numeric_limits<double>::min(); }

/// The last sound x on the way from `inside` to `outside`, if the formula is lost beyond it and not
/// truly zero. Cancellation, as in 1 − tanh(x), ends in a flat step.
std::optional<double> edge_of_gap(const Formula& f, double inside, double outside, double typical) {
  const double start = inside;
  for (double middle = std::midpoint(inside, outside); middle != inside && middle != outside;
       middle = std::midpoint(inside, outside))
    (is_sound(f(middle)) ? inside : outside) = middle;
  if (f(inside) > 1e-12 * typical) return std::nullopt;
  std::feclearexcept(FE_ALL_EXCEPT);
  static_cast<void>(f(outside));
  const bool out_of_range = std::fetestexcept(FE_UNDERFLOW | FE_OVERFLOW) != 0;
  const bool flat = f(inside + std::copysign(1e-6 * inside, start - outside)) == f(inside);
  return out_of_range || flat ? std::optional(inside) : std::nullopt;
}

FormulaGap tail_beyond(const Formula& f, double edge, double end) {
  const auto [low, high] = std::minmax(edge, end);
  FormulaGap tail{{low, high}, edge, f(edge)};
  const double inwards = -std::copysign(edge, end);
  const auto secant = [&](double outer, double inner) {
    return std::log(f(inner) / f(outer)) / std::abs(std::log(outer / inner));
  };
  const double last = secant(edge, edge / 2);
  tail.power = edge * end > 0 && std::abs(last - secant(edge / 2, edge / 4)) <= 1e-11 * (1 + last);
  if (tail.power) tail.exponent = last;
  for (int halvings = 1; !tail.power && halvings <= 20; ++halvings) {
    const double own = secant(edge, edge + std::ldexp(inwards, -halvings));
    if (std::isfinite(own)) tail.exponent = std::max(tail.exponent, own);
  }
  return tail;
}

}  // namespace

double FormulaGap::log_height(double x) const {
  return std::log(height) - exponent * (std::log(std::abs(x)) - std::log(std::abs(edge)));
}

double FormulaGap::log_bound(double order, Interval part) const {
  const double reach =
      tail_diverges(order * exponent) ? infinity : std::abs(edge) / (order * exponent - 1);
  return order * std::log(height) + std::log(std::min(part.width(), reach));
}

std::vector<FormulaGap> find_formula_gaps(const Formula& f, std::span<const double> knots,
                                          Interval support, double typical) {
  std::vector<std::size_t> sound;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    if (is_sound(f(knots[i]))) sound.push_back(i);
  }
  std::vector<FormulaGap> gaps;
  const auto add_bounded = [&](std::optional<double> edge, double other) {
    if (edge) gaps.push_back({{std::min(*edge, other), std::max(*edge, other)}, *edge, f(*edge)});
  };
  // An index of -1 wraps around, and so is out of range too.
  const auto add_outer = [&](std::size_t last, std::size_t next, double end) {
    const std::optional<double> edge =
        next < knots.size() ? edge_of_gap(f, knots[last], knots[next], typical) : knots[last];
    if (!std::isinf(end)) return add_bounded(edge == end ? std::nullopt : edge, end);
    if (edge) gaps.push_back(tail_beyond(f, *edge, end));
  };
  if (sound.empty()) return gaps;
  add_outer(sound.front(), sound.front() - 1, support.low);
  add_outer(sound.back(), sound.back() + 1, support.high);
  for (std::size_t s = 1; s < sound.size(); ++s) {
    const std::size_t a = sound[s - 1];
    const std::size_t b = sound[s];
    if (b == a + 1) continue;
    add_bounded(edge_of_gap(f, knots[a], knots[a + 1], typical), knots[b]);
    add_bounded(edge_of_gap(f, knots[b], knots[b - 1], typical), knots[a]);
  }
  return gaps;
}

}  // namespace entrosim
