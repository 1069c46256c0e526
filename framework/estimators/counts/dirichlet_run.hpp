#pragma once

#include <array>
#include <vector>

#include "estimators/counts/by_profile.hpp"
#include "estimators/counts/mixed.hpp"

/// The symmetric Dirichlet priors that `nsb` mixes, several at a time so that they fill vectors.
namespace entrosim {

inline constexpr std::size_t run_length = 8;
/// A number for each prior of a run.
using RunValues = std::array<double, run_length>;

/// The parts of a `Belief`.
struct alignas(64) RunBeliefs {
  RunValues mean, variance, prior_share, log_weight;
};

/// What depends on one count k: ln B(k, a), or 0 for k = 0, and `Polygammas` at k + a + 1.
struct alignas(64) RunTerms {
  RunValues log_beta, psi, spread;
};

/// What depends on n and D: `Polygammas` at n + a·D + 1, and the rest of the log-weight.
struct alignas(64) RunTotals {
  RunValues a, psi, spread, log_constant, prior_share;
  RunValues per_mass, per_mass_and_one;  // 1/(n + a·D) and 1/(n + a·D + 1)
  RunValues remainder;                   // ln Γ(a) − (a − ½)·ln a + a − ½·ln 2π
};

/// So many bins have the count k, and so many points in all.
struct RunClass {
  std::size_t k;
  double bins, points;
};

/// A sample, as every run reads it. Runs keep the terms of small counts.
struct RunSample {
  static constexpr std::size_t most_kept = 512;  // whose terms take 100 kB

  /// A bit for each.
  using SmallCounts = std::array<std::uint64_t, most_kept / 64>;

  void assign(const Evidence& evidence, double alphabet);

  double n = 0, bins = 0;
  std::vector<RunClass> small, large;  // the empty bins are among the small
  SmallCounts small_counts{};
};

/// The terms of the sample's large counts, in turn. Each `log_beta` lacks a term in k alone.
void large_terms(const RunTotals& totals, const RunSample& sample, RunTerms* terms);
/// `Belief::of` for each prior, with its weight. The terms of small counts come by k, and those of
/// large ones in turn.
void believe_run(const RunTotals& totals, const RunSample& sample, const RunTerms* small,
                 const RunTerms* large, RunBeliefs& beliefs);
/// `BeliefSums::add` for each belief within `mixture_depth` of the top.
BeliefSums sum_beliefs(std::span<const RunBeliefs> runs, const Belief& top);

/// The priors with ln a = first, first + stride, …, and all that samples can share.
class DirichletRun {
 public:
  DirichletRun(double first, double stride);

  /// Of one prior, with only `log_weight` and `largest_term`.
  Belief weigh(std::size_t index, const RunSample& sample);
  void believe(const RunSample& sample, RunBeliefs& beliefs);

 private:
  bool is_ready_for(const RunSample& sample) const {
    std::uint64_t unknown = 0;
    for (std::size_t i = 0; i < known_.size(); ++i) unknown |= sample.small_counts[i] & ~known_[i];
    return unknown == 0 && sample.n == n_ && sample.bins == bins_;
  }
  /// Returns the terms of the large counts, which are valid until this thread asks again.
  const RunTerms* prepare(const RunSample& sample);
  void add_small(const RunSample& sample);
  void set_totals(double n, double bins);
  RunTerms evaluate(std::size_t k) const;

  RunTotals totals_{};
  double n_ = 0, bins_ = 0;         // that the totals are for
  std::vector<RunTerms> terms_;     // by k
  RunSample::SmallCounts known_{};  // of those
};

}  // namespace entrosim
