#include "distributions/cumulative_table.hpp"

#include "distributions/numerical.hpp"

namespace entrosim {

namespace {

/// These are fine enough for the bulk of Cauchy's law, and leave 1% of the mass to the law itself.
constexpr std::size_t cumulative_pieces = 2048;
constexpr double cumulative_tail = 0.005;

}  // namespace

double cumulative(const Density& law, double x) {
  const Interval support = law.support()[0];
  const Interval below{support.low, x};
  return x <= support.low ? 0 : x >= support.high ? 1 : law.mass({&below, 1});
}

CumulativeTable::CumulativeTable(const Density& law)
    : law_(&law), states_(cumulative_pieces, State::unmade), polynomials_(cumulative_pieces) {
  const Interval bulk = central_range(law, cumulative_tail);
  start_ = bulk.low;
  width_ = bulk.width() / cumulative_pieces;
  for (const double knot : law.knots({})) {
    const double place = (knot - start_) / width_;
    if (place >= 0 && place < cumulative_pieces)
      states_[static_cast<std::size_t>(place)] = State::rough;
  }
}

CumulativeTable::State CumulativeTable::make(std::size_t piece) {
  const auto exact = [&](double t) {
    return cumulative(*law_, start_ + (as_real(piece) + t) * width_);
  };
  constexpr double tolerance = 5e-14;  // half of what is promised, as only three places are checked
  const Piecewise::Polynomial& nodes = chebyshev_shares<Piecewise::degree + 1>();
  Piecewise::Polynomial values{};
  std::ranges::transform(nodes, values.begin(), exact);
  polynomials_[piece] = interpolate(nodes, values);
  const auto fits = [&](double t) {
    return std::abs(polynomial_at(polynomials_[piece], t) - exact(t)) <= tolerance;
  };
  return fits(0.1) && fits(0.5) && fits(0.9) ? State::polynomial : State::rough;
}

void CumulativeTable::apply(std::span<double> values, std::size_t stride) {
  const double start = start_, factor = 1 / width_;
  for (std::size_t i = 0; i < values.size(); i += stride) {
    const double place = (values[i] - start) * factor;
    const bool is_inside = place >= 0 && place < cumulative_pieces;
    const auto piece = is_inside ? static_cast<std::uint32_t>(place) : 0;
    if (is_inside && states_[piece] == State::unmade) [[unlikely]]
      states_[piece] = make(piece);
    if (!is_inside || states_[piece] == State::rough) [[unlikely]] {
      values[i] = cumulative(*law_, values[i]);
      continue;
    }
    const Piecewise::Polynomial& c = polynomials_[piece];
    const double t = place - piece, t2 = t * t;  // Estrin's scheme, whose steps overlap
    values[i] = c[0] + (t * c[1] + t2 * (c[2] + t * c[3]) +
                        t2 * t2 * (c[4] + t * c[5] + t2 * (c[6] + t * c[7])));
  }
}

}  // namespace entrosim
