#include "stein/neyman_pearson.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/matrix.hpp"
#include "core/numbers.hpp"
#include "information/entropy.hpp"
#include "statistics/special.hpp"
#include "stein/smoothed_sum.hpp"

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
  }
}

double Hypotheses::log_ratio(std::span<const double> counts) const {
  return std::clamp(dot(counts, log_ratios), -decisive, decisive);
}

double Test::rejection(double log_ratio) const {
  if (noise > 0) return normal_cdf((log_ratio - threshold) / noise);
  return log_ratio > threshold + tolerance ? 1 : log_ratio < threshold - tolerance ? 0 : share;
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

// The noise s changes the decision only on samples whose log ratio is within a few s of the
// threshold, and those are all but equally good to reject: β rises by a share of s²/2 if the log
// ratio is spread smoothly, and not at all if it lies on a lattice much coarser than s.
//
// Letters that only one law gives decide the matter, so both laws are taken given that none shows.
Test NeymanPearson::smoothed_test(double level) const {
  std::vector<double> ratios;
  std::vector<double> negated;
  std::array<std::vector<double>, 2> laws;
  std::array<double, 2> decisive_mass{};
  for (std::size_t x = 0; x < hypotheses_->p0.size(); ++x) {
    const std::array chances{hypotheses_->p0[x], hypotheses_->p1[x]};
    const double ratio = hypotheses_->log_ratios[x];
    for (std::size_t law = 0; law < 2; ++law) {
      if (std::abs(ratio) < decisive) laws[law].push_back(chances[law]);
      if (std::abs(ratio) == decisive) decisive_mass[law] += chances[law];
    }
    if (std::abs(ratio) == decisive) continue;
    ratios.push_back(ratio);
    negated.push_back(-ratio);
  }
  std::array<double, 2> log_undecided{};
  for (std::size_t law = 0; law < 2; ++law) {
    log_undecided[law] = static_cast<double>(n_) * std::log1p(-decisive_mass[law]);
    const double total = sum_of(laws[law]);
    for (double& chance : laws[law]) chance /= total;
  }
  const double undecided = std::exp(log_undecided[0]);
  if (undecided <= level)
    return {-decisive, (level - undecided) / (1 - undecided), 0, 0, -infinity};

  // The work grows with the letters and with the spread of their log ratios, over the noise.
  double variance = 0;
  const double mean = dot(laws[0], ratios);
  for (std::size_t x = 0; x < ratios.size(); ++x) variance += laws[0][x] * square(ratios[x] - mean);
  const double noise = 1e-4 * std::sqrt(std::max(1.0, variance) *
                                        std::max(1.0, static_cast<double>(ratios.size()) / 10));
  const double size = level / undecided;
  const double threshold = size <= 0.5
                               ? SmoothedSum(ratios, laws[0], n_, noise).upper_quantile(size)
                               : -SmoothedSum(negated, laws[0], n_, noise).upper_quantile(1 - size);
  return {threshold, 0.5, 0, noise,
          log_undecided[1] + SmoothedSum(negated, laws[1], n_, noise).log_tail(-threshold)};
}

Test NeymanPearson::test(double level) const {
  if (std::isinf(operations())) return smoothed_test(level);
  const auto n = static_cast<double>(n_);
  double largest = 0;
  for (const double own : hypotheses_->log_ratios)
    largest = std::abs(own) < decisive ? std::max(largest, std::abs(own)) : largest;
  const double tolerance = 64 * 0x1p-52 * n * (1 + largest);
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
