#include "distributions/quadrature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "distributions/numerical.hpp"
#include "information/entropy.hpp"

namespace entrosim {
namespace {

constexpr double accepted_error = 1e-8;

class BudgetSpent : public std::exception {};

thread_local std::optional<std::int64_t> evaluations_left;  // empty without a budget

/// While it lives, this thread's quadratures in three dimensions count their evaluations.
struct QuadratureBudget {
  static constexpr std::int64_t most_evaluations = 60'000'000;  // some five seconds

  ~QuadratureBudget() { evaluations_left = outer; }

  std::optional<std::int64_t> outer = std::exchange(evaluations_left, most_evaluations);
};

/// Over the axes from `axis` on, with the earlier coordinates of x held.
Integral nested_integral(const Density& law, const Density* other, const DensityTerm& term,
                         std::vector<double>& x, std::size_t axis = 0, double outer_weight = 0) {
  double inner_error = 0;
  const auto inner = [&](double t, double log_weight) {
    x[axis] = t;
    if (axis + 1 == x.size()) {
      if (x.size() == most_integrated_dimensions && evaluations_left && --*evaluations_left < 0)
        throw BudgetSpent();
      const double log_density = law.log_density(x);
      return log_density == -infinity ? 0 : term(x, log_density, outer_weight + log_weight);
    }
    const Integral found =
        nested_integral(law, other, term, x, axis + 1, outer_weight + log_weight);
    inner_error = std::max(inner_error, found.error);
    return found.value;
  };
  std::vector<double> knots = knots_within(law, law.support()[axis], Point(x).first(axis));
  if (other)
    std::ranges::copy(knots_within(*other, law.support()[axis], Point(x).first(axis)),
                      std::back_inserter(knots));
  std::ranges::sort(knots);
  const Integral found =
      integrate_improper(inner, knots, x.size() == 1 ? 1e-12 : 1e-9 * std::pow(0.1, axis));
  return {found.value, found.error + inner_error};
}

Integral integral_of(const Density& law, const DensityTerm& term, const Density* other = nullptr) {
  require_few_dimensions(law);
  std::vector<double> x(law.dimension());
  return nested_integral(law, other, term, x);
}

double accepted(const Integral& found, std::string_view remedy) {
  if (is_accepted(found)) return found.value;
  throw ValueError(fmt::format(
      "this law's entropy is infinite, or cannot be integrated to 8 digits; {}", remedy));
}

constexpr std::string_view milder_law =
    "widen its narrowest feature, or keep clear of its singular points with 'truncate'";
constexpr std::string_view milder_order =
    "choose an order nearer to 1, or keep clear of its poles and far tails with 'truncate'";

}  // namespace

std::optional<double> within_quadrature_budget(const std::function<double()>& integrate) {
  const QuadratureBudget budget;
  try {
    return integrate();
  } catch (const BudgetSpent&) {
    return std::nullopt;
  } catch (const TooManyDimensions&) {
    return std::nullopt;
  }
}

Integral log_of_integral(const std::function<Integral(const RealFunction& exp)>& integral) {
  constexpr double headroom = 200;  // of the exponents, on either side of 0
  constexpr int most_tries = 6;     // a larger unit can lead the rule to a still larger term
  double log_unit = 0;
  for (int tries = 0; tries < most_tries; ++tries) {
    double largest = -infinity;
    const Integral found = integral([&](double power) {
      largest = std::fmax(largest, power - log_unit);
      return std::exp(std::fmin(power - log_unit, headroom));
    });
    if (largest == -infinity) return {-infinity};
    if (std::abs(largest) < headroom)
      return {std::log(found.value) + log_unit, found.error / found.value};
    log_unit += largest;
  }
  return {0, infinity};
}

double log_blend(double log_p, double log_q, double order) {
  if (log_p == -infinity) return log_p;
  return order * log_p + (1 - order) * log_q;
}

Integral renyi_integral(double order, bool is_near_one,
                        const std::function<Integral(const PairTerm&)>& total) {
  const double delta = order - 1;
  if (is_near_one) {  // ∫p^α·q^(1−α) = 1 + δ·J, and J has no small difference in it
    const Integral j = total([&](double log_p, double log_q, double log_weight) {
      return weighted_expm1(log_p + log_weight, log_p - log_q, delta);
    });
    if (delta == 0) return j;
    if (std::abs(delta * j.value) < 0.5)
      return {scaled_log1p(j.value, delta), j.error / (1 + delta * j.value)};
  }
  const Integral found = log_of_integral([&](const RealFunction& exp) {
    return total([&](double log_p, double log_q, double log_weight) {
      return exp(log_blend(log_p, log_q, order) + log_weight);
    });
  });
  return {found.value / delta, found.error / std::abs(delta)};
}

bool is_accepted(const Integral& found) {
  return std::isfinite(found.value) && found.error < accepted_error * (1 + std::abs(found.value));
}

Integral resolved_integral(const Density& law, const DensityTerm& term, const Density* other) {
  if (law.dimension() == most_integrated_dimensions) {
    if (const std::optional<Integral> found = smooth_integral_of(law, term, other)) return *found;
  }
  const auto density = [](Point, double log_f, double log_weight) {
    return std::exp(log_f + log_weight);
  };
  if (is_accepted({0, std::abs(integral_of(law, density, other).value - 1)}))
    return integral_of(law, term, other);
  throw ValueError(
      fmt::format("this law's density cannot be integrated to 8 digits; {}", milder_law));
}

double Density::renyi(double order) const {
  if (power_diverges(order, support())) return divergent_renyi(order);
  const auto surprise = [](Point, double log_f, double log_weight) {
    return -log_f * std::exp(log_f + log_weight);
  };
  const double shannon = accepted(resolved_integral(*this, surprise), milder_law);
  if (order == 1) return shannon;
  // H − H_α is the divergence of f from the constant exp(−H), which is the same at any scale.
  const Integral gap = renyi_integral(order, std::abs(order - 1) < 0.1, [&](const PairTerm& term) {
    return integral_of(*this, [&](Point, double log_f, double log_weight) {
      return term(log_f, -shannon, log_weight);
    });
  });
  return accepted({shannon - gap.value, gap.error}, milder_order);
}

double renyi_by_slope(const RealFunction& mean_log_density, double order) {
  if (order == 1) return -mean_log_density(1);
  const auto [low, high] = std::minmax({order, 1.0});
  const Integral total = integrate(mean_log_density, std::array{low, high});
  return accepted({-total.value / (high - low), total.error / (high - low)}, milder_order);
}

}  // namespace entrosim
