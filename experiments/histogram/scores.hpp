#pragma once

#include <span>

#include "core/aligned.hpp"
#include "core/numbers.hpp"
#include "histogram/model.hpp"
#include "histogram/omega.hpp"
#include "random/multinomial.hpp"

namespace entrosim::histogram {

/// What the paper asks of one realization.
struct Score {
  double error;     // Ĥ − H_M
  double minus_kl;  // −KL(ŝ‖s_M)
  double chi2;      // Σ (k/n − p)²/p
  double level;     // the least η whose Ω_η holds it
};

/// From the non-empty bins alone.
Score score_of(const Model& model, std::span<const Occupied> occupied);

/// What a count of k in bin j adds to a score; the level is the largest of the bins'.
inline Score share_of_score(const Model& model, std::size_t j, std::int64_t k) {
  const double count = as_real(k);
  const double per_point = 1 / as_real(model.n);
  const double excess = count - model.means[j];
  const double own = deviance(count, model.means[j]);
  return {-(own + excess * model.slopes[j]) * per_point, -own * per_point,
          square(excess) * model.inverse_means[j] * per_point, level_of(count, model.means[j])};
}

/// That share at j·(n + 1) + k.
using ScoreTable = AlignedVector<Score>;
ScoreTable tabulate_scores(const Model& model);

/// The scores of a block, field by field; χ² is squared.
struct Scores {
  AlignedVector<double> error, minus_kl, chi4, level;

  void resize(std::size_t size) {
    for (AlignedVector<double>* field : {&error, &minus_kl, &chi4, &level}) field->resize(size);
  }
  void put(std::size_t index, const Score& score) {
    error[index] = score.error;
    minus_kl[index] = score.minus_kl;
    chi4[index] = square(score.chi2);
    level[index] = score.level;
  }
};

/// Scores all that the sampler has drawn bin by bin, padding included, from the index `first` on.
/// The table may be empty, and no bit depends on it.
void score_draws(const Model& model, const Multinomial::Sampler& sampler, const ScoreTable& table,
                 Scores& scores, std::size_t first);

}  // namespace entrosim::histogram
