#include "fano/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/limits.hpp"
#include "core/lists.hpp"
#include "distributions/laws.hpp"
#include "distributions/quantiles.hpp"
#include "geometry/box.hpp"
#include "random/gamma.hpp"
#include "statistics/calculus.hpp"
#include "statistics/special.hpp"

namespace entrosim::fano {
namespace {

/// P[χ²(df) is in the interval], to full relative accuracy in either tail.
double chi_square_mass(double df, Interval span) {
  if (df == 0) return span.low <= 0 && span.high > 0 ? 1 : 0;
  span.low = std::max(span.low, 0.0);
  if (span.empty()) return 0;
  const bool upper = span.low > df;
  const auto tail = [&](double w) {
    if (df < 1e7) return upper ? gamma_upper(df / 2, w / 2) : gamma_lower(df / 2, w / 2);
    // Wilson and Hilferty's cube root, whose error is of order 1/df.
    const double z =
        (std::expm1(std::log1p((w - df) / df) / 3) + 2 / (9 * df)) * std::sqrt(4.5 * df);
    return normal_cdf(upper ? -z : z);
  };
  return std::abs(tail(span.high) - tail(span.low));
}

/// The interval of w on which the member `own` has the greatest likelihood, at this z.
Interval winning(std::span<const Candidate> candidates, std::size_t own, double z) {
  Interval span{-infinity, infinity};
  for (const Candidate& other : candidates) {
    const double lead = candidates[own].score(z, 0) - other.score(z, 0);
    const double loss = candidates[own].excess - other.excess;  // of that lead, for each unit of w
    if (loss > 0) span.high = std::min(span.high, lead / loss);
    if (loss < 0) span.low = std::max(span.low, lead / loss);
    if (loss == 0 && lead < 0) return {1, 0};
  }
  return span;
}

bool has_common_variance(const NormalFamily& family) {
  return all_equal(mapped(family.members, &Member::variance));
}

/// The z at which some pair changes places, for a w in its bulk or at its ends. With one variance
/// only neighbours matter, and w does not.
std::vector<double> crossings(std::vector<Candidate> candidates, double df, bool common_variance) {
  constexpr double far = 38;  // where the normal density underflows
  std::vector<double> knots{-far, -12, -6, -3, 0, 3, 6, 12, far};
  std::ranges::sort(candidates, {}, &Candidate::linear);
  for (std::size_t a = 0; a < candidates.size(); ++a) {
    for (std::size_t b = common_variance && a > 0 ? a - 1 : 0; b < a; ++b) {
      const Candidate& p = candidates[a];
      const Candidate& q = candidates[b];
      const double triple = (q.constant * p.excess - p.constant * q.excess) /
                            (p.linear * q.excess - q.linear * p.excess);
      if (std::abs(triple) < far) knots.push_back(triple);  // where both tie with the truth
      const double excess = p.excess - q.excess;
      for (const double w :
           {std::max(0.0, df - 6 * std::sqrt(2 * df)), df, df + 8 * std::sqrt(2 * df)}) {
        for (const double z :
             quadratic_roots(-excess, p.linear - q.linear, p.constant - q.constant - excess * w)) {
          if (std::abs(z) < far) knots.push_back(z);
        }
      }
    }
  }
  std::ranges::sort(knots);
  return knots;
}

}  // namespace

void draw_standard_normals(RandomEngine& engine, std::span<double> values) {
  static const DistributionPtr law = normal_law(0, 1);
  draw_points(*law, engine, values);
}

void draw_chi_squares(RandomEngine& engine, double degrees, std::span<double> values) {
  if (degrees < 2) {
    draw_standard_normals(engine, values);
    for (double& x : values) x = degrees * square(x);
    return;
  }
  const GammaDraw half(degrees / 2);
  while (!values.empty()) {
    draw_standard_normals(engine, values);
    std::size_t kept = 0;
    for (const double z : values) {
      if (const double g = half.attempt(z, engine); !std::isnan(g)) values[kept++] = 2 * g;
    }
    values = values.subspan(kept);
  }
}

Candidate::Candidate(Member truth, Member own, double n)
    : excess((truth.variance - own.variance) / own.variance),
      linear(2 * std::sqrt(n * truth.variance) * (own.mean - truth.mean) / own.variance),
      constant(n * ((excess > -0.5 ? std::log1p(excess) : std::log(truth.variance / own.variance)) -
                    square(own.mean - truth.mean) / own.variance)) {}

MaximumLikelihoodRisks exact_risks(const NormalFamily& family, double n, bool with_l1) {
  MaximumLikelihoodRisks risks;
  for (std::size_t truth = 0; truth < family.size(); ++truth) {
    std::vector<Candidate> candidates;
    for (const Member own : family.members) candidates.emplace_back(family.members[truth], own, n);
    const std::vector<double> knots = crossings(candidates, n - 1, has_common_variance(family));
    const auto mean_of = [&](const RealFunction& loss) {
      const auto weighted = [&](double z) { return loss(z) * std::exp(-z * z / 2); };
      return integrate(weighted, knots, 1e-10).value * std::numbers::inv_sqrtpi /
             std::numbers::sqrt2;
    };
    risks.errors.push_back(mean_of([&](double z) {
      const Interval right = winning(candidates, truth, z);
      return right.empty() ? 1
                           : chi_square_mass(n - 1, {-infinity, right.low}) +
                                 chi_square_mass(n - 1, {right.high, infinity});
    }));
    if (!with_l1) continue;
    const double l1_risk = mean_of([&](double z) {
      double loss = 0;
      for (std::size_t own = 0; own < candidates.size(); ++own) {
        if (own != truth)
          loss += family.l1[truth][own] * chi_square_mass(n - 1, winning(candidates, own, z));
      }
      return loss;
    });
    risks.l1_risk = std::max(risks.l1_risk, l1_risk);
  }
  return risks;
}

// For each truth, 21 nodes between two knots; at each, k intervals of about k + 20 operations.
double exact_risk_operations(const NormalFamily& family) {
  const double k = as_real(family.size());
  return k * 21 * (has_common_variance(family) ? k + 20 : 2 * k * k + 100) * k * (k + 20);
}

double size_for_bayes_error(const NormalFamily& family, double delta) {
  const auto enough = [&](double n) {
    return exact_risks(family, n, false).bayes_error() <= delta;
  };
  double low = 0;
  double high = 1;
  for (; !enough(high); high *= 4) {
    low = high;
    if (low > limit::sample_size) return missing;
  }
  while (high - low > 1) {
    const double middle = std::floor((low + high) / 2);
    (enough(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace entrosim::fano
