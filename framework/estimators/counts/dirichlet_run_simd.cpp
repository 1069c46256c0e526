#include "estimators/counts/dirichlet_run.hpp"

#define HWY_TARGET_INCLUDE "estimators/counts/dirichlet_run_simd.cpp"
#include "core/simd.hpp"
// After Highway.
#include "geometry/exp_simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

// With s = k + a ≥ 512, these terms of Stirling's series leave errors under 10⁻¹⁶:
//   ψ(s + 1) = ln s + 1/(2s) − 1/(12s²) + 1/(120s⁴),   T(x) = 1/(2x) + 1/(6x²) − 1/(30x⁴),
//   ln B(k, a) = R(a) − R(s) − (a − ½)·ln(1 + k/a) − k·ln(1 + a/k) + a term in k,
// where R is the `remainder`, and R(s) = 1/(12s) − 1/(360s³).
void large_term_lanes(const RunTotals& totals, const RunSample& sample, RunTerms* terms) {
  const hn::CappedTag<double, run_length> d;
  const auto set = [&](double x) HWY_ATTR { return hn::Set(d, x); };
  const auto series = [&](auto y, double second, double fourth) HWY_ATTR {
    const auto rest = hn::MulAdd(hn::Mul(y, y), set(fourth), set(second));
    return hn::Mul(y, hn::MulAdd(y, rest, set(0.5)));
  };
  for (const RunClass& own : sample.large) {
    const auto k = set(as_real(own.k)), log_k = set(std::log(as_real(own.k)));
    for (std::size_t i = 0; i < run_length; i += hn::Lanes(d)) {
      const auto a = hn::Load(d, &totals.a[i]), s = hn::Add(k, a), y = hn::Div(set(1), s);
      const auto above_k = hn::Log1p(d, hn::Div(a, k)), above_a = hn::Log1p(d, hn::Div(k, a));
      const auto remainders =
          hn::MulAdd(y, hn::MulSub(hn::Mul(y, y), set(1.0 / 360), set(1.0 / 12)),
                     hn::Load(d, &totals.remainder[i]));
      hn::Store(hn::NegMulAdd(k, above_k, hn::MulAdd(hn::Sub(set(0.5), a), above_a, remainders)), d,
                &terms->log_beta[i]);
      hn::Store(hn::Add(log_k, hn::Add(above_k, series(y, -1.0 / 12, 1.0 / 120))), d,
                &terms->psi[i]);
      hn::Store(series(hn::Div(set(1), hn::Add(s, set(1))), 1.0 / 6, -1.0 / 30), d,
                &terms->spread[i]);
    }
    ++terms;
  }
}

void believe_run_lanes(const RunTotals& totals, const RunSample& sample, const RunTerms* small,
                       const RunTerms* large, RunBeliefs& beliefs) {
  const hn::CappedTag<double, run_length> d;
  constexpr std::size_t lanes = hn::MaxLanes(d), vectors = run_length / lanes;
  const auto load = [&](const RunValues& values, std::size_t v)
                        HWY_ATTR { return hn::Load(d, &values[v * lanes]); };
  // Visits each class for each vector of priors, with its number of bins and its mass.
  const auto for_each_class = [&](const auto& visit) HWY_ATTR {
    const auto take = [&](const RunClass& own, const RunTerms& terms) HWY_ATTR {
      const auto bins = hn::Set(d, own.bins), points = hn::Set(d, own.points);
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v)
        visit(v, bins, hn::MulAdd(bins, load(totals.a, v), points), terms);
    };
    for (const RunClass& own : sample.small) take(own, small[own.k]);
    for (const RunTerms* terms = large; const RunClass& own : sample.large) take(own, *terms++);
  };
  std::array<hn::Vec<decltype(d)>, vectors> log_betas, psi, spread;
#pragma GCC unroll 8
  for (std::size_t v = 0; v < vectors; ++v) log_betas[v] = psi[v] = spread[v] = hn::Zero(d);
  for_each_class([&](std::size_t v, auto bins, auto mass, const RunTerms& terms) HWY_ATTR {
    log_betas[v] = hn::MulAdd(bins, load(terms.log_beta, v), log_betas[v]);
    psi[v] = hn::MulAdd(mass, load(terms.psi, v), psi[v]);
  });
#pragma GCC unroll 8
  for (std::size_t v = 0; v < vectors; ++v) psi[v] = hn::Mul(psi[v], load(totals.per_mass, v));
  for_each_class([&](std::size_t v, auto /*bins*/, auto mass, const RunTerms& terms) HWY_ATTR {
    const auto away = hn::Sub(psi[v], load(terms.psi, v));
    spread[v] = hn::MulAdd(mass, hn::MulAdd(away, away, load(terms.spread, v)), spread[v]);
  });
#pragma GCC unroll 8
  for (std::size_t v = 0; v < vectors; ++v) {
    const auto store = [&](auto x, RunValues& to) HWY_ATTR { hn::Store(x, d, &to[v * lanes]); };
    const auto excess = hn::MulSub(spread[v], load(totals.per_mass, v), load(totals.spread, v));
    store(hn::Sub(load(totals.psi, v), psi[v]), beliefs.mean);
    store(hn::Mul(excess, load(totals.per_mass_and_one, v)), beliefs.variance);
    store(load(totals.prior_share, v), beliefs.prior_share);
    store(hn::Sub(load(totals.log_constant, v), log_betas[v]), beliefs.log_weight);
  }
}

BeliefSums sum_belief_lanes(std::span<const RunBeliefs> runs, const Belief& top) {
  const hn::CappedTag<double, 4> d;  // so that AVX2 and AVX-512 add in the same order
  auto weight = hn::Zero(d), shift = weight, squares = weight, prior_share = weight;
  for (const RunBeliefs& run : runs) {
    for (std::size_t i = 0; i < run_length; i += hn::Lanes(d)) {
      const auto log = hn::Sub(hn::Load(d, &run.log_weight[i]), hn::Set(d, top.log_weight));
      const auto w = hn::IfThenElseZero(hn::Gt(log, hn::Set(d, -mixture_depth)), quick_exp(d, log));
      const auto away = hn::Sub(hn::Load(d, &run.mean[i]), hn::Set(d, top.mean));
      weight = hn::Add(weight, w);
      shift = hn::MulAdd(w, away, shift);
      squares = hn::MulAdd(w, hn::MulAdd(away, away, hn::Load(d, &run.variance[i])), squares);
      prior_share = hn::MulAdd(w, hn::Load(d, &run.prior_share[i]), prior_share);
    }
  }
  const auto total = [&](auto sums) HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, sums)); };
  return {total(weight), total(shift), total(squares), total(prior_share)};
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

void large_terms(const RunTotals& totals, const RunSample& sample, RunTerms* terms) {
  ENTROSIM_DISPATCH(large_term_lanes)(totals, sample, terms);
}

void believe_run(const RunTotals& totals, const RunSample& sample, const RunTerms* small,
                 const RunTerms* large, RunBeliefs& beliefs) {
  ENTROSIM_DISPATCH(believe_run_lanes)(totals, sample, small, large, beliefs);
}

BeliefSums sum_beliefs(std::span<const RunBeliefs> runs, const Belief& top) {
  return ENTROSIM_DISPATCH(sum_belief_lanes)(runs, top);
}

}  // namespace entrosim
#endif
