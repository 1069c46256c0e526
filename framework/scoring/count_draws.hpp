#pragma once

#include "engine/experiment.hpp"
#include "random/multinomial.hpp"
#include "scoring/block_estimates.hpp"
#include "scoring/symbol_bins.hpp"

namespace entrosim {

/// Samples of n points from a discrete law, drawn as the count of each symbol. The points are those
/// counts in a random order, so they are the same sample whether or not anyone asks for them.
class CountDraws {
 public:
  CountDraws(const CommonSettings& settings, const Named<Sampler>& law, std::int64_t n);

  /// Whether the counts of the symbols will not do for it.
  static bool needs_points(const Estimator& estimator);
  /// Without the memory of any points.
  Workload workload() const;
  SampleShape shape() const { return shape_; }

  Multinomial::Sampler sampler() const { return {multinomial_, counts_stream_}; }
  Counts counts_of(std::span<const Occupied> occupied) const;
  SymbolBins bins_by(const Binning& binning) const { return {*atoms_, shape_.dimension, binning}; }
  /// Gives an Observation, or a Sample, the points of a realization's counts in their random order.
  template <class Target>
  void spread(std::span<const Occupied> occupied, std::int64_t realization, Target& target) const;
  PointSet atoms() const { return {atoms_->points, shape_.dimension}; }

 private:
  const Sampler* law_;
  const Atoms* atoms_;
  SampleShape shape_;
  Multinomial multinomial_;
  Stream counts_stream_;
  Stream order_stream_;
  Lazy<std::vector<double>> log_widths_;  // zeros
};

/// Estimates of an entropy from those samples.
std::unique_ptr<BlockEstimates> estimates_from_counts(const CountDraws& draws);

}  // namespace entrosim
