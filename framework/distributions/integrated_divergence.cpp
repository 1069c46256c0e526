#include "core/error.hpp"
#include "distributions/cut_tails.hpp"
#include "distributions/discrete.hpp"
#include "distributions/divergence_methods.hpp"
#include "distributions/quadrature.hpp"
#include "information/entropy.hpp"
#include "statistics/running_sums.hpp"

namespace entrosim {
namespace {

/// The sum or integral of `term`(x, ln p, ln q, ln weight), where p is positive.
Integral total_under(const Distribution& p, const Distribution& q, const auto& term) {
  if (!p.atoms()) {
    const auto with_q = [&](Point x, double log_p, double log_weight) {
      return term(x, log_p, q.as_density()->log_density(x), log_weight);
    };
    return resolved_integral(*p.as_density(), with_q, q.as_density());
  }
  CompensatedSum sum;
  for (std::size_t i = 0; const double chance : p.atoms()->probabilities) {
    const Point x = p.atoms()->point(i++);
    if (chance > 0) sum.add(term(x, std::log(chance), log_probability(*q.atoms(), x), 0));
  }
  return {sum.value()};
}

double accepted_divergence(const Integral& found) {
  if (is_accepted(found)) return found.value;
  throw ValueError(
      "this divergence is infinite, or cannot be integrated to 8 digits; keep both laws clear of "
      "their poles and far tails with 'truncate'");
}

/// Watches for points of P at which q is 0, which make a divergence of an order from 1 up infinite.
class Coverage {
 public:
  Coverage(const Distribution& q, double order) : q_(&q), order_(order) {}

  /// Whether the point has no term, for that reason.
  bool skips(Point x, double log_p, double log_q, double log_weight) {
    if (order_ < 1 || log_q > -infinity) return false;
    if (lacks_mass_at(x)) {
      has_gap = true;
    } else {  // q has only underflowed
      constexpr double log_least_double = -745;
      constexpr double log_negligible = -40;
      is_in_doubt |= log_blend(log_p, log_least_double, order_) + log_weight > log_negligible;
    }
    return true;
  }

  bool has_gap = false;
  bool is_in_doubt = false;

 private:
  bool lacks_mass_at(Point x) const {
    if (has_gap) return true;
    if (q_->atoms()) return !q_->atoms()->underflowed;
    Box around;
    for (const double own : x) {
      const double reach = std::fmax(1e-9 * std::abs(own), 1e-300);
      around.push_back({own - reach, own + reach});
    }
    return !q_->has_mass_in(around);
  }

  const Distribution* q_;
  double order_;
};

/// Whether Q has a positive probability at every listed point where P has.
bool covers(const Atoms& q, const Atoms& p) {
  for (std::size_t i = 0; i < p.size(); ++i) {
    if (p.probabilities[i] > 0 && log_probability(q, p.point(i)) == -infinity) return false;
  }
  return true;
}

/// Empty unless what was cut from two discrete laws bears on their divergence.
std::optional<double> divergence_from_tails(const Distribution& p, const Distribution& q,
                                            double order, bool is_near_one) {
  const Atoms& first = *p.atoms();
  const Atoms& second = *q.atoms();
  // Without `uncut`, P may have been truncated since it was cut, and Q may then cover it.
  if (first.unbounded && !second.unbounded && order >= 1 && (first.uncut || !covers(second, first)))
    return infinity;
  if ((first.unbounded && !first.uncut) || (second.unbounded && !second.uncut)) {
    throw ValueError(
        "this divergence hangs on the far tails of the laws, which are cut off; truncate the laws "
        "that they are made of");
  }
  if (!first.unbounded) return std::nullopt;
  const auto log_term = [&](double x) {
    return log_blend(first.uncut(x), log_probability(second, {&x, 1}), order);
  };
  const auto is_gap = [&](double x) {
    return first.uncut(x) > -infinity && log_probability(second, {&x, 1}) == -infinity;
  };
  if (order >= 1 && (is_gap(0) || is_gap(std::ceil(second.points.front()) - 1))) return infinity;
  if (order == 1) return std::nullopt;
  Interval bulk = p.support()[0];
  bulk.cover(q.support()[0]);
  const double log_sum = log_sum_with_tails(first, log_term, bulk);
  if (is_near_one && std::abs(log_sum) < 0.1) return std::nullopt;  // which keeps more digits
  return log_sum / (order - 1);
}

}  // namespace

double integrated_renyi_divergence(const Distribution& p, const Distribution& q, double order) {
  const bool is_near_one = std::abs(order - 1) < near_order_one;
  if (p.atoms()) {
    if (const auto found = divergence_from_tails(p, q, order, is_near_one)) return *found;
  }
  Coverage coverage(q, order);
  const Integral found = renyi_integral(order, is_near_one, [&](const PairTerm& term) {
    return total_under(p, q, [&](Point x, double log_p, double log_q, double log_weight) {
      return coverage.skips(x, log_p, log_q, log_weight) ? 0 : term(log_p, log_q, log_weight);
    });
  });
  if (coverage.has_gap || (order < 1 && found.value == infinity)) return infinity;
  if (coverage.is_in_doubt) {
    throw ValueError(
        "the reference underflows to 0 where the law still has mass, and this divergence hangs on "
        "its values there; write a 'formula' as one exp(...), use a built-in law, or narrow the "
        "law with 'truncate'");
  }
  return accepted_divergence(found);
}

double integrated_mean(const Distribution& p, const Distribution& q, const RealFunction& of_ratio) {
  return accepted_divergence(
      total_under(p, q, [&](Point, double log_p, double log_q, double log_weight) {
        const double weight = std::exp(log_p + log_weight);
        return weight == 0 ? 0 : weight * of_ratio(log_p - log_q);
      }));
}

}  // namespace entrosim
