#include "distributions/cut_tails.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/interruption.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "distributions/discrete.hpp"
#include "distributions/laws.hpp"
#include "statistics/running_sums.hpp"

namespace entrosim {
namespace {

/// A tail is cut where it has less mass than this.
constexpr double cut_mass = 1e-17;

bool is_count(double x) { return x >= 0 && x == std::floor(x); }

/// The last number to keep on the `side` ±1 of the mode. From j on, a tail whose ratios stay below
/// ρ has a mass of at most p_j/(1 − ρ). Infinite if it is too far away.
double last_kept(const RealFunction& log_probability, double mode, double side, double last_ratio) {
  const auto is_cut = [&](double distance) {
    const double j = mode + side * distance;
    if (j < 0) return true;
    const double log_p = log_probability(j);
    const double next = j + side < 0 ? 0 : std::exp(log_probability(j + side) - log_p);
    return std::exp(log_p) < cut_mass * (1 - std::fmax(next, last_ratio));
  };
  double kept = 0;
  double cut = 1;
  for (; !is_cut(cut); cut *= 2) {
    kept = cut;
    if (kept > limit::bins) return side * infinity;
  }
  while (cut - kept > 1) {
    const double middle = std::floor(std::midpoint(kept, cut));
    (is_cut(middle) ? cut : kept) = middle;
  }
  return mode + side * kept;
}

/// Far out, ln(term j)/j of these families is −a·ln j + b, to a vanishing rest. The sum diverges if
/// that ends up positive; where it ends at 0, the terms are a power of j, which decides.
bool sum_diverges(const RealFunction& log_term) {
  constexpr double rounding = 1e-12;
  const double far = log_term(1e100) / 1e100;
  const double farther = log_term(1e200) / 1e200;
  if (farther > rounding || farther > far + rounding * std::abs(far)) return true;
  return farther > -rounding && log_term(1e8) + std::log(1e4) > log_term(1e4) - 1e-3;
}

}  // namespace

DistributionPtr cut_law(RealFunction log_probability, double mode, double last_ratio,
                        Interval wanted) {
  const double first = last_kept(log_probability, mode, -1, 0);
  const double last = last_kept(log_probability, mode, 1, last_ratio);
  Atoms atoms{.points{}, .probabilities{}, .unbounded = true};
  atoms.uncut = [log_probability = std::move(log_probability)](double x) {
    return is_count(x) ? log_probability(x) : -infinity;
  };
  if (last - first + 1 > limit::bins) {
    if (wanted.high - std::fmax(wanted.low, 0) < limit::bins)
      return truncated_with_tails(atoms, wanted);
    throw ValueError(fmt::format(
        "this law is spread over more than {}; make it narrower, or give it a 'truncate' that "
        "keeps fewer",
        counted(limit::bins, "value")));
  }
  for (double j = first; j <= last; ++j) atoms.add({&j, 1}, std::exp(atoms.uncut(j)));
  return discrete_law(1, atoms);
}

DistributionPtr truncated_with_tails(const Atoms& atoms, Interval span) {
  const Interval counts{std::fmax(std::ceil(span.low), 0), std::floor(span.high)};
  const bool is_listed_whole = counts.width() < limit::bins && counts.high < 0x1p53;
  Atoms kept{.points{}, .probabilities{}, .unbounded = !is_listed_whole};
  for (const double x : atoms.points) {
    if (span.holds(x) && !(is_listed_whole && is_count(x))) kept.points.push_back(x);
  }
  for (double j = counts.low; is_listed_whole && j <= counts.high; ++j) kept.points.push_back(j);
  const std::vector<double> logs = mapped(kept.points, atoms.uncut);
  const double log_mass = log_sum_exp(logs);
  if (log_mass == -infinity || (kept.unbounded && log_mass < std::log(least_kept_with_cut))) {
    throw ValueError(
        "the distribution has next to no mass there; truncate to where it has some, or to a short "
        "interval");
  }
  for (const double log : logs) {
    kept.probabilities.push_back(std::exp(log - log_mass));
    if (log > -infinity && !std::isnormal(kept.probabilities.back())) kept.underflowed = true;
  }
  if (kept.unbounded) {
    kept.uncut = [whole = atoms.uncut, span, log_mass](double x) {
      return span.holds(x) ? whole(x) - log_mass : -infinity;
    };
  }
  return discrete_law(1, kept);
}

double log_sum_with_tails(const Atoms& atoms, const RealFunction& log_term, Interval bulk) {
  constexpr std::int64_t most_terms = 10 * limit::bins;
  constexpr double log_negligible = -46;  // 10⁸ such terms leave the twelfth digit alone
  if (sum_diverges(log_term)) return infinity;
  LogSum sum;
  for (const double x : atoms.points) {
    if (!is_count(x)) sum.add(log_term(x));
  }
  std::int64_t terms = 0;
  const auto walk = [&](double j, double step) {
    for (double before = infinity; j >= 0; j += step) {
      if (++terms % 4096 == 0) check_interruption();
      if (terms > most_terms || bulk.width() > most_terms) {
        throw ValueError(
            "this true value hangs on too long a stretch of the law's tail to be summed; choose an "
            "order nearer to 1, or truncate the law");
      }
      const double term = log_term(j);
      sum.add(term);
      if (!bulk.holds(j) && term <= before && term <= sum.largest() + log_negligible) return;
      before = term;
    }
  };
  const double start = std::fmax(std::ceil(bulk.low), 0);
  walk(start, 1);
  walk(start - 1, -1);
  return sum.value();
}

}  // namespace entrosim
