#include "distributions/inverse_cdf.hpp"

#include <cmath>

#include "distributions/numerical.hpp"

namespace entrosim {
namespace {

constexpr double u_tolerance = 2e-11;
constexpr double tail_left_out = 1e-14;

}  // namespace

InverseCdf::InverseCdf(const Density& law) {
  Interval range = law.support()[0];
  if (std::isinf(range.low)) range.low = marginal_quantile(law, 0, {tail_left_out, 1});
  if (std::isinf(range.high)) range.high = marginal_quantile(law, 0, {1, tail_left_out});
  const std::vector<double> knots = knots_within(law, range);
  for (std::size_t i = 1; i < knots.size(); ++i) cover(law, {knots[i - 1], knots[i]});

  long double total = 0;
  for (const Piece& piece : pieces_) total += piece.mass;
  long double below = 0;
  for (Piece& piece : pieces_) {
    piece.below = static_cast<double>(below);
    below += piece.mass = static_cast<double>(piece.mass / total);
  }
  guide_.resize(std::bit_ceil(2 * pieces_.size()));
  std::uint32_t index = 0;
  for (std::size_t i = 0; i < guide_.size(); ++i) {
    const double u = as_real(i) / as_real(guide_.size());
    while (index + 1 < pieces_.size() && pieces_[index + 1].below <= u) ++index;
    guide_[i] = index;
  }
}

void InverseCdf::cover(const Density& law, Interval span) {
  const auto mass_up_to = [&](double x) { return law.mass(std::array{Interval{span.low, x}}); };
  const double mass = mass_up_to(span.high);
  if (mass < 1e-30) return;
  const double width = span.width();
  const double left = mass / law.density(std::array{std::nextafter(span.low, infinity)});
  const double right = mass / law.density(std::array{std::nextafter(span.high, -infinity)});
  Piece piece{0, mass, span, {width, 0, 0}};
  if (left <= 3 * width && right <= 3 * width) {  // then Hermite's cubic is monotone
    piece.cubic = {left, 3 * width - 2 * left - right, left + right - 2 * width};
  }
  const auto fits = [&](double t) {
    return std::abs(mass_up_to(piece.at(t)) - t * mass) <= u_tolerance;
  };
  const double middle = span.low + width / 2;
  const bool indivisible = width < 1e-14 * std::abs(middle) || width < 1e-300;
  if (indivisible || (fits(0.5) && fits(0.2) && fits(0.8))) return pieces_.push_back(piece);
  cover(law, {span.low, middle});
  cover(law, {middle, span.high});
}

double InverseCdf::operator()(double u) const {
  std::size_t index = guide_[static_cast<std::size_t>(u * as_real(guide_.size()))];
  while (index + 1 < pieces_.size() && pieces_[index + 1].below <= u) ++index;
  const Piece& piece = pieces_[index];
  return piece.at(std::min(1.0, (u - piece.below) / piece.mass));
}

}  // namespace entrosim
