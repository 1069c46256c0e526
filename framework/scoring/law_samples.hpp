#pragma once

#include <optional>

#include "distributions/ties.hpp"
#include "scoring/comparison_estimates.hpp"
#include "scoring/estimator_panel.hpp"

namespace entrosim {

/// A law that a study draws from, and where it was named.
struct SampledLaw : Named<Sampler> {
  explicit SampledLaw(const Node& node);

  /// Throws InputError at the grid if its samples would have too many points.
  void require_fits(std::span<const std::int64_t> sizes, const Node& grid) const;

  /// Whether it is discrete, and its probabilities are known.
  bool has_atoms() const { return discrete && object->as_distribution(); }

  Location where;
  bool discrete;
  Rounding rounding;
  DistributionPtr for_bins;  // null unless it is a Distribution, or is known to be bounded
};

/// Samples of n points from any law, for any estimators: as counts if it has atoms, and otherwise
/// as points. For a divergence, each comes with an independent one of m points from a second law.
class LawSamples {
 public:
  using Members = std::span<const EstimatorPanel::Member>;

  LawSamples(const CommonSettings& settings, const SampledLaw& law, std::int64_t n,
             Question question = {}, const SampledLaw* second = nullptr);

  SampleShape shape() const { return first_.points.shape(); }
  const Question& question() const { return question_; }
  /// n, d and, with a second sample, m.
  Variables variables() const;
  SampleSource source() const;

  Workload workload(Members estimators) const;
  /// Why they must not be run on these samples, as a located message; mostly empty.
  std::string refusal(Members estimators) const;

  /// Says so if the estimator fails on every sample, for want of an alphabet.
  void note_lack_of_alphabet(const Estimator& estimator, const Recorder& out) const;

  SampleReader reader() const { return {first_, second_}; }
  /// As a supplied function gets it: against a known law, its image in the unit cube.
  void draw_input(std::int64_t realization, Observation& observation) const;
  /// As it is drawn, for `replay`. Throws InputError if the points would not fit.
  Replay replay(std::int64_t realization, Observation& observation) const;

  /// For one thread.
  std::unique_ptr<BlockEstimates> estimates() const;

 private:
  bool needs_points(const Estimator& estimator) const {
    return !first_.counts || (second_ && !second_->counts) || CountDraws::needs_points(estimator);
  }

  const SampledLaw* law_;
  const SampledLaw* second_law_;
  Question question_;
  Draws first_;
  std::optional<Draws> second_;
};

}  // namespace entrosim
