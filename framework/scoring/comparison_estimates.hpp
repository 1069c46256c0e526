#pragma once

#include "estimators/from_cells.hpp"
#include "scoring/count_draws.hpp"
#include "scoring/point_draws.hpp"

namespace entrosim {

/// The draws of one law: as counts if it has atoms, and otherwise as points.
struct Draws {
  Draws(const CommonSettings& settings, const Named<Sampler>& law, std::int64_t n);

  PointDraws points;
  std::optional<CountDraws> counts;
};

/// One thread's view of the samples of P and, if they are drawn, of Q.
struct SampleReader {
  struct Side {
    explicit Side(const Draws& draws);

    const Draws* draws;
    PointDraws::Reader points;
    std::optional<Multinomial::Sampler> counts;
  };

  SampleReader(const Draws& first, const std::optional<Draws>& second) : p(first), q(second) {}

  void draw(std::int64_t realization, Observation& observation);
  /// Whether the laws have atoms, and so `counts` can be called.
  bool has_counts() const { return p.counts && (!q || q->counts); }
  /// P's counts and Q's, until the next call or draw.
  std::pair<CellTable::Rows, CellTable::Rows> counts(std::int64_t realization);

  Side p;
  std::optional<Side> q;
};

/// Estimates of a mutual information, or of a divergence between two samples.
std::unique_ptr<BlockEstimates> comparison_estimates(SampleReader reader);

}  // namespace entrosim
