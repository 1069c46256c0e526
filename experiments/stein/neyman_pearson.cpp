#include "stein/neyman_pearson.hpp"

#include <algorithm>
#include <cmath>

#include "core/matrix.hpp"
#include "core/numbers.hpp"
#include "information/entropy.hpp"
#include "statistics/special.hpp"

namespace entrosim::stein {
namespace {

constexpr double decisive = 1e280;
constexpr double cutoff = 1e-40;
constexpr double most_types = 1e7;

}  // namespace

Hypotheses::Hypotheses(std::span<const double> null, std::span<const double> alternative)
    : divergence(kl_divergence(null, alternative)) {
  for (std::size_t x = 0; x < null.size(); ++x) {
    if (null[x] == 0 && alternative[x] == 0) continue;
    const double own = std::clamp(std::log(alternative[x] / null[x]), -decisive, decisive);
    const auto same = std::ranges::find_if(log_ratios, [&](double other) {
      return std::abs(other - own) <= 1e-15 * (1 + std::abs(own));
    });
    const auto letter = static_cast<std::size_t>(same - log_ratios.begin());
    if (same == log_ratios.end()) log_ratios.push_back(own);
    p0.resize(log_ratios.size());
    p1.resize(log_ratios.size());
    p0[letter] += null[x];
    p1[letter] += alternative[x];
  }
  for (std::size_t x = 0; x < p0.size(); ++x) {
    const double gap = p0[x] == 0                  ? 0
                       : std::isfinite(divergence) ? log_ratios[x] + divergence
                                                   : missing;
    variance += p0[x] * square(gap);
    third += p0[x] * square(gap) * gap;
    fourth += p0[x] * square(square(gap));
  }
}

double Hypotheses::log_ratio(std::span<const double> counts) const {
  return std::clamp(dot(counts, log_ratios), -decisive, decisive);
}

NeymanPearson::NeymanPearson(const Hypotheses& hypotheses, std::int64_t n)
    : hypotheses_(&hypotheses), n_(n) {
  // On two letters the types are the lattice, and cheaper to list.
  if (std::isfinite(hypotheses.divergence) && hypotheses.p0.size() > 2)
    lattice_ = Lattice::of(hypotheses.log_ratios, hypotheses.p0);
  if (lattice_ && lattice_->operations(n, cutoff) >
                      std::min(1e11, 200 * count_types(n, hypotheses.p0, log_floor())))
    lattice_.reset();
}

double NeymanPearson::log_floor() const {
  return count_types(n_, hypotheses_->p0, -infinity) <= 1e5 ? -infinity : -60;
}

double NeymanPearson::operations() const {
  if (lattice_) return lattice_->operations(n_, cutoff);
  const double types = count_types(n_, hypotheses_->p0, log_floor());
  return types <= most_types ? 200 * types : infinity;
}

/// Pairs of a log ratio and the logarithm of its probability, in descending order.
std::vector<std::pair<double, double>> NeymanPearson::law_of_ratio() const {
  std::vector<std::pair<double, double>> law;
  if (lattice_) {
    const Window sum = lattice_->law_of_sum(n_, hypotheses_->p0, cutoff);
    for (std::int64_t steps = sum.first; const double weight : sum.weights) {
      const double log_ratio = static_cast<double>(n_) * lattice_->origin +
                               static_cast<double>(steps++) * lattice_->span;
      if (weight > 0) law.emplace_back(log_ratio, std::log(weight));
    }
  } else {
    for_each_type(n_, hypotheses_->p0, log_floor(),
                  [&](std::span<const double> counts, double log_probability) {
                    law.emplace_back(hypotheses_->log_ratio(counts), log_probability);
                  });
  }
  std::ranges::sort(law, std::greater());
  return law;
}

// The expansion needs small higher cumulants, and no letter so decisive that the sum falls into
// separate bumps.
bool NeymanPearson::nearly_normal() const {
  const auto n = static_cast<double>(n_);
  const Hypotheses& laws = *hypotheses_;
  if (!(square(laws.third) <= 0.1 * n * std::pow(laws.variance, 3) &&
        laws.fourth <= 0.1 * n * square(laws.variance)))
    return false;
  std::vector<std::pair<double, double>> gaps;
  for (std::size_t x = 0; x < laws.p0.size(); ++x) {
    if (n * laws.p0[x] > 1e-6)
      gaps.emplace_back(std::abs(laws.log_ratios[x] + laws.divergence), laws.p0[x]);
  }
  std::ranges::sort(gaps);
  double smoothing = 0;  // the variance that the lesser letters give
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    if (i > 1 && square(gaps[i].first) > 4 * smoothing && gaps[i].first > 0.01) return false;
    smoothing += n * gaps[i].second * square(gaps[i].first);
  }
  return true;
}

Test NeymanPearson::test(double level) const {
  const auto n = static_cast<double>(n_);
  double largest = 0;
  for (const double own : hypotheses_->log_ratios)
    largest = std::abs(own) < decisive ? std::max(largest, std::abs(own)) : largest;
  const double tolerance = 64 * 0x1p-52 * n * (1 + largest);
  if (std::isinf(operations())) {
    const double z = -normal_quantile(level);
    const double sd = std::sqrt(n * hypotheses_->variance);
    const double skew = n * hypotheses_->third / (sd * sd * sd);
    const double excess = (hypotheses_->fourth / square(hypotheses_->variance) - 3) / n;
    const double last = excess * z * (z * z - 3) / 24 - square(skew) * z * (2 * z * z - 5) / 36;
    return {-n * hypotheses_->divergence + sd * (z + skew * (z * z - 1) / 6 + last), 0, tolerance,
            sd * (std::abs(excess) + square(skew)) * (1 + std::abs(z * z * z)) / 24, missing};
  }

  const std::vector<std::pair<double, double>> law = law_of_ratio();
  long double rejected = 0;
  for (auto atom = law.begin();;) {
    const double threshold = atom->first;
    long double mass = 0;
    for (; atom != law.end() && atom->first >= threshold - tolerance; ++atom)
      mass += std::exp(atom->second);
    if (rejected + mass <= level && atom != law.end()) {
      rejected += mass;
      continue;
    }
    const auto share = static_cast<double>(std::clamp((level - rejected) / mass, 0.0L, 1.0L));
    std::vector<double> accepted{threshold + static_cast<double>(std::log((1 - share) * mass))};
    for (; atom != law.end(); ++atom) accepted.push_back(atom->first + atom->second);
    return {threshold, share, tolerance, 0,
            threshold == -decisive ? -infinity : log_sum_exp(accepted)};
  }
}

}  // namespace entrosim::stein
