#include <algorithm>
#include <array>

#include "histogram/scores.hpp"

#define HWY_TARGET_INCLUDE "histogram/scores_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::histogram::HWY_NAMESPACE {

#if HWY_MAX_BYTES >= 32

namespace hn = hwy::HWY_NAMESPACE;

// A table's entry is one vector, so a bin costs a load, a sum and a maximum; gathers cost more.
// Four realizations are then transposed into the fields.
void look_up_scores(const Model& model, std::span<const std::int32_t> first_bin, const Score* table,
                    Scores& scores, std::size_t first) {
  const hn::FixedTag<double, 4> d;
  const std::size_t size = first_bin.size();
  const std::size_t bins = model.size();
  const auto row = static_cast<std::size_t>(model.n + 1);
  double* const error = &scores.error[first];
  double* const minus_kl = &scores.minus_kl[first];
  double* const chi4 = &scores.chi4[first];
  double* const level = &scores.level[first];
  for (std::size_t i = 0; i < size; i += 4) {
    std::array<hn::Vec<decltype(d)>, 4> sum, top;
    const std::int32_t* counts = &first_bin[i];
    const Score* shares = table;
#pragma GCC unroll 4
    for (std::size_t r = 0; r < 4; ++r) sum[r] = top[r] = hn::Load(d, &shares[counts[r]].error);
    for (std::size_t j = 1; j < bins; ++j) {
      counts += size;
      shares += row;
#pragma GCC unroll 4
      for (std::size_t r = 0; r < 4; ++r) {
        const auto share = hn::Load(d, &shares[counts[r]].error);
        sum[r] = hn::Add(sum[r], share);
        top[r] = hn::Max(top[r], share);
      }
    }
    const auto even_01 = hn::InterleaveLower(d, sum[0], sum[1]);
    const auto even_23 = hn::InterleaveLower(d, sum[2], sum[3]);
    const auto chi2 = hn::ConcatUpperUpper(d, even_23, even_01);
    hn::StoreU(hn::ConcatLowerLower(d, even_23, even_01), d, error + i);
    hn::StoreU(hn::ConcatLowerLower(d, hn::InterleaveUpper(d, sum[2], sum[3]),
                                    hn::InterleaveUpper(d, sum[0], sum[1])),
               d, minus_kl + i);
    hn::StoreU(hn::Mul(chi2, chi2), d, chi4 + i);
    hn::StoreU(hn::ConcatUpperUpper(d, hn::InterleaveUpper(d, top[2], top[3]),
                                    hn::InterleaveUpper(d, top[0], top[1])),
               d, level + i);
  }
}

#endif

void score_lanes(const Model& model, const Multinomial::Sampler& sampler, const ScoreTable& table,
                 Scores& scores, std::size_t first) {
#if HWY_MAX_BYTES >= 32
  if (!table.empty() && !sampler.tabulated().empty())
    return look_up_scores(model, sampler.tabulated().first(sampler.padded()), table.data(), scores,
                          first);
#endif
  for (std::size_t i = 0; i < sampler.padded(); ++i) {
    const auto share_of = [&](std::size_t j) {
      const std::int64_t k = sampler.count(j, i);
      return table.empty()
                 ? share_of_score(model, j, k)
                 : table[j * static_cast<std::size_t>(model.n + 1) + static_cast<std::size_t>(k)];
    };
    Score score = share_of(0);
    for (std::size_t j = 1; j < model.size(); ++j) {
      const Score share = share_of(j);
      score = {score.error + share.error, score.minus_kl + share.minus_kl, score.chi2 + share.chi2,
               std::max(score.level, share.level)};
    }
    scores.put(first + i, score);
  }
}

}  // namespace entrosim::histogram::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim::histogram {

void score_draws(const Model& model, const Multinomial::Sampler& sampler, const ScoreTable& table,
                 Scores& scores, std::size_t first) {
  ENTROSIM_DISPATCH(score_lanes)(model, sampler, table, scores, first);
}

}  // namespace entrosim::histogram
#endif
