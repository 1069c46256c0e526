#include <fmt/format.h>

#include <numeric>

#include "core/error.hpp"
#include "distributions/discrete.hpp"
#include "distributions/divergence_methods.hpp"
#include "distributions/own_law.hpp"
#include "distributions/quadrature.hpp"
#include "distributions/simulated_entropy.hpp"
#include "statistics/running_sums.hpp"

namespace entrosim {
namespace {

LogDensities log_densities_for(const Sampler& law);

LogDensities log_densities_of_parts(const std::vector<SamplerPtr>& parts, std::size_t d) {
  return [parts, d, functions = mapped(parts, [](const SamplerPtr& part) {
                      return log_densities_for(*part);
                    })](Point points, std::span<double> logs) {
    std::ranges::fill(logs, 0);
    std::vector<double> own(logs.size());
    for (std::size_t k = 0, first = 0; k < parts.size(); first += parts[k++]->dimension()) {
      std::vector<double> columns;
      for (std::size_t i = 0; i < logs.size(); ++i)
        std::ranges::copy(points.subspan(i * d + first, parts[k]->dimension()),
                          std::back_inserter(columns));
      functions[k](columns, own);
      std::ranges::transform(logs, own, logs.begin(), std::plus());
    }
  };
}

LogDensities log_densities_for(const Sampler& law) {
  const std::size_t d = law.dimension();
  if (const auto* own = dynamic_cast<const OwnLaw*>(&law)) return own->log_densities();
  if (law.as_density()) return log_densities_of(*law.as_density());
  if (const std::vector<SamplerPtr> parts = law.independent_parts(); !parts.empty())
    return log_densities_of_parts(parts, d);
  const Atoms* const atoms = law.atoms();
  if (!atoms || (atoms->unbounded && !atoms->uncut)) {
    throw ValueError(
        "the divergence of these laws is not known, as one is partly discrete, or has a "
        "'transform' that the other lacks; give both the same, or none");
  }
  return [atoms, d](Point points, std::span<double> logs) {
    for (std::size_t i = 0; i < logs.size(); ++i)
      logs[i] = log_probability(*atoms, points.subspan(i * d, d));
  };
}

/// A supplied log density may be a bare formula that goes on beyond its law's support. Outside the
/// box that holds N draws, Q has a mass of about 2d/N, and the mean of min(q/p, 1) there is no
/// more.
void require_support_of(const Sampler& q, const Sampler& p, const LogDensities& log_ratios) {
  const std::size_t d = q.dimension();
  const std::size_t drawn = std::max<std::size_t>(points_in_a_step(d), 1024);
  std::vector<double> points = fixed_draws(q, "support", drawn);
  Box hull(d, {infinity, -infinity});
  for (std::size_t i = 0; i < points.size(); ++i) hull[i % d].cover({points[i], points[i]});
  points = fixed_draws(p, "beside the support", drawn);
  std::vector<double> logs(drawn);
  log_ratios(points, logs);
  double claimed = 0;  // in units of 1/N
  for (std::size_t i = 0; i < drawn; ++i) {
    if (!holds(hull, Point(points).subspan(i * d, d))) claimed += std::exp(-std::fmax(logs[i], 0));
  }
  const double beyond_chance = 4 * as_real(d) + 60;  // less than once in 10¹⁰
  if (claimed < beyond_chance) return;
  throw ValueError(fmt::format(
      "the log density of the law '{}' is finite where that law draws nothing; make it -inf there",
      own_laws_in(q)[0]->label()));
}

/// ln(p/q) at draws of P.
LogDensities log_ratios(const Sampler& p, const Sampler& q) {
  LogDensities ratios = [of_p = log_densities_for(p), of_q = log_densities_for(q)](
                            Point points, std::span<double> logs) {
    std::vector<double> below(logs.size());
    of_p(points, logs);
    require_finite_logs(logs, points);
    of_q(points, below);
    if (std::ranges::any_of(below, [](double log) { return std::isnan(log); })) {
      throw ValueError(
          "one law's log density is NaN at a point that the other drew; make it -inf wherever its "
          "law draws nothing");
    }
    std::ranges::transform(logs, below, logs.begin(), std::minus());
  };
  if (q.is_supplied()) require_support_of(q, p, ratios);
  return ratios;
}

/// The divergence as a sum over the whole numbers of a range. Empty unless they hold all of P, or
/// if it cannot be told whether a zero of q is an underflow.
std::optional<double> divergence_over(Interval range, const LogDensities& of_p,
                                      const LogDensities& of_q, double order) {
  std::vector<double> values(static_cast<std::size_t>(range.width()) + 1);
  std::iota(values.begin(), values.end(), range.low);
  std::vector<double> log_p(values.size());
  std::vector<double> log_q(values.size());
  of_p(values, log_p);
  of_q(values, log_q);
  CompensatedSum mass;
  std::vector<double> terms;
  bool has_gap = false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(log_p[i] > -infinity)) continue;
    if (std::isnan(log_q[i])) return std::nullopt;
    mass.add(std::exp(log_p[i]));
    has_gap = has_gap || log_q[i] == -infinity;
    terms.push_back(order == 1 ? std::exp(log_p[i]) * (log_p[i] - log_q[i])
                               : log_blend(log_p[i], log_q[i], order));
  }
  const auto is_tiny = [](double log) { return std::isfinite(log) && log < log_near_underflow; };
  if (std::abs(mass.value() - 1) > 1e-9 || (has_gap && std::ranges::any_of(log_q, is_tiny)))
    return std::nullopt;
  if (has_gap && order >= 1) return infinity;
  if (order == 1) return sum_of(terms);
  return (log_sum_exp(terms) - std::log(mass.value())) / (order - 1);
}

/// For a law on the whole numbers: that sum, once a wider range leaves it alone.
std::optional<double> summed_divergence(const Sampler& p, const LogDensities& of_p,
                                        const LogDensities& of_q, double order) {
  constexpr double most_values = 1 << 20;
  constexpr double least_margin = 256;
  if (!p.is_discrete() || p.dimension() > 1) return std::nullopt;
  const std::vector<double> drawn = pilot_draws(p);
  if (!are_whole_numbers(drawn)) return std::nullopt;
  const auto [low, high] = std::ranges::minmax(drawn);
  std::optional<double> narrower;
  for (double margin = high - low + least_margin; margin < most_values; margin *= 4) {
    const auto sum = divergence_over({low - margin, high + margin}, of_p, of_q, order);
    if (sum && narrower && (sum == narrower || std::abs(*sum - *narrower) < 1e-10))
      return std::fmax(*sum, 0);
    narrower = sum;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_doubtful_divergence(double order) {
  throw ValueError(fmt::format(
      "this divergence may be infinite: that hangs on the far tails, where a log density "
      "underflows to -inf or cannot be followed; use built-in laws, or give an entrosim.Law whose "
      "'log_density' is worked out in logarithms throughout, or {}",
      order == 1 ? "that states its 'divergence'" : "choose an order below 1"));
}

}  // namespace

Estimate simulated_renyi_divergence(const Sampler& p, const Sampler& q, double order, double se) {
  if (order == 0) throw ValueError("this divergence of order 0 is not known; use a positive order");
  if (order < 0.5) {  // (q/p)^(1−α) may have no variance, but D_α(P‖Q) = α/(1 − α)·D_(1−α)(Q‖P)
    const double factor = order / (1 - order);
    return simulated_renyi_divergence(q, p, 1 - order, se / std::fmax(factor, 0.1)).scaled(factor);
  }
  const LogDensities of_p = log_densities_for(p);
  const LogDensities of_q = log_densities_for(q);
  const Finiteness finiteness =
      order >= 1 ? finiteness_along_rays(p, of_p, q, of_q, order) : Finiteness::finite;
  if (finiteness == Finiteness::infinite) return {infinity};
  if (finiteness == Finiteness::in_doubt) refuse_doubtful_divergence(order);
  const LogDensities ratios = log_ratios(p, q);
  if (const auto sum = summed_divergence(p, of_p, of_q, order)) return {*sum};
  return simulated_log_mean(p, ratios, order - 1, se,
                            {"this divergence", "use laws that are more alike, or normal ones"});
}

Estimate simulated_mean(const Sampler& p, const Sampler& q, const RealFunction& of_ratio) {
  const auto terms = [&, ratios = log_ratios(p, q)](Point points, std::span<double> values) {
    ratios(points, values);
    for (double& value : values) value = of_ratio(value);
  };
  return simulated_log_mean(p, terms, 0, truth_se,
                            {"this divergence", "use fewer dimensions", /*has_light_tails=*/true});
}

}  // namespace entrosim
