#include "estimators/counts/dirichlet_run.hpp"

#include <bit>
#include <numbers>

namespace entrosim {
namespace {

/// ln(a·dξ/da), where ξ = ψ(a·D + 1) − ψ(a + 1) is the prior mean of the entropy.
double log_hyperprior(double a, double bins) {
  // x·ψ′(x + 1), and 1 less that, each where it keeps its digits.
  const auto slope = [](double x) { return x * (1 + trigamma_excess(x + 1)) / (x + 1); };
  const auto rest = [](double x) { return 1 / x - trigamma_excess(x); };
  return std::log(a < 1 ? slope(a * bins) - slope(a) : rest(a) - rest(a * bins));
}

}  // namespace

void RunSample::assign(const Evidence& evidence, double alphabet) {
  n = evidence.n;
  bins = alphabet;
  small.clear();
  large.clear();
  small_counts = {};
  const auto add = [&](std::size_t k, double f) {
    (k < most_kept ? small : large).emplace_back() = {k, f, f * as_real(k)};
    if (k < most_kept) small_counts[k / 64] |= std::uint64_t{1} << k % 64;
  };
  if (bins > evidence.seen) add(0, bins - evidence.seen);
  for (const auto [k, f] : evidence.profile) add(static_cast<std::size_t>(k), f);
}

DirichletRun::DirichletRun(double first, double stride) {
  for (std::size_t i = 0; i < run_length; ++i) {
    const double t = first + as_real(i) * stride, a = totals_.a[i] = std::exp(t);
    totals_.remainder[i] =
        a < 10 ? log_gamma(a) - (a - 0.5) * t + a - std::log(2 * std::numbers::pi) / 2
               : stirling_remainder(a);
  }
}

void DirichletRun::set_totals(double n, double bins) {
  n_ = n;
  bins_ = bins;
  for (std::size_t i = 0; i < run_length; ++i) {
    const double a = totals_.a[i], mass = n + a * bins;
    const Polygammas total = Polygammas::at(mass + 1);
    totals_.psi[i] = total.psi;
    totals_.spread[i] = total.spread;
    totals_.log_constant[i] = log_hyperprior(a, bins) + log_beta(n, a * bins);
    totals_.prior_share[i] = a * bins / mass;
    totals_.per_mass[i] = 1 / mass;
    totals_.per_mass_and_one[i] = 1 / (mass + 1);
  }
}

RunTerms DirichletRun::evaluate(std::size_t k) const {
  RunTerms terms{};
  for (std::size_t i = 0; i < run_length; ++i) {
    const Polygammas x = Polygammas::at(as_real(k) + totals_.a[i] + 1);
    terms.log_beta[i] = k > 0 ? log_beta(as_real(k), totals_.a[i]) : 0;
    terms.psi[i] = x.psi;
    terms.spread[i] = x.spread;
  }
  return terms;
}

void DirichletRun::add_small(const RunSample& sample) {
  if (sample.n != n_ || sample.bins != bins_) set_totals(sample.n, sample.bins);
  for (const RunClass& own : sample.small) {
    const std::uint64_t bit = std::uint64_t{1} << own.k % 64;
    if ((known_[own.k / 64] & bit) != 0) continue;
    if (own.k >= terms_.size()) terms_.resize(std::bit_ceil(own.k + 1));
    terms_[own.k] = evaluate(own.k);
    known_[own.k / 64] |= bit;
  }
}

const RunTerms* DirichletRun::prepare(const RunSample& sample) {
  if (!is_ready_for(sample)) add_small(sample);
  if (sample.large.empty()) return nullptr;
  thread_local std::vector<RunTerms> large;
  large.resize(sample.large.size());
  large_terms(totals_, sample, large.data());
  return large.data();
}

Belief DirichletRun::weigh(std::size_t index, const RunSample& sample) {
  const RunTerms* large = prepare(sample);
  double log_betas = 0;
  for (const RunClass& own : sample.small) log_betas += own.bins * terms_[own.k].log_beta[index];
  for (const RunClass& own : sample.large) log_betas += own.bins * large++->log_beta[index];
  return {.mean = missing,
          .variance = missing,
          .log_weight = totals_.log_constant[index] - log_betas,
          .largest_term = std::abs(totals_.log_constant[index])};
}

void DirichletRun::believe(const RunSample& sample, RunBeliefs& beliefs) {
  const RunTerms* const large = prepare(sample);
  believe_run(totals_, sample, terms_.data(), large, beliefs);
}

}  // namespace entrosim
