#include "estimators/on_samples.hpp"

#include <fmt/format.h>

namespace entrosim {

std::span<double> Observation::reset(std::size_t n, std::size_t dimension, bool torus) {
  for (auto& entry : binned_) entry.second.counts.reset();
  return sample.reset(n, dimension, torus);
}

const Counts& Observation::counts(const Binner& binner) {
  Binned& binned = binned_[binner.identity()];
  if (!binned.counts) binned.counts = binner.count(sample.points(), binned.work);
  return *binned.counts;
}

SampleEstimator::SampleEstimator(const Node& node, const Source& source)
    : named_(read_estimator(node, source.n, source.dimension)),
      of_points_(dynamic_cast<const PointEstimator*>(named_.estimator.get())),
      of_counts_(dynamic_cast<const CountEstimator*>(named_.estimator.get())) {
  const std::string& type = type_of(node, Method::kind).text;
  const Node* own = node.find("partition");
  if (of_points_) {
    if (own)
      throw InputError(
          own->key_where,
          fmt::format("'{}' works on the points themselves; remove 'partition'", type));
    if (source.discrete && of_points_->needs_density()) {
      node.fail(
          fmt::format("'{}' is for a density, and these points are discrete; use an estimator of "
                      "counts, such as plugin",
                      type));
    }
    return;
  }
  const Node* partition = own ? own : source.partition;
  if (!partition && !source.discrete) {
    node.fail(
        fmt::format("'{}' counts points in bins; give it some, as in '{{type: {}, partition: "
                    "{{bins: scott}}}}'{}",
                    type, type,
                    source.law ? ""
                               : ", or take each distinct number for a category with --discrete "
                                 "(in Python, discrete=True)"));
  }
  if (partition && source.discrete && !source.law)
    partition->fail("categories need no bins; remove 'partition', or --discrete");
  binner_.emplace(partition, source.law, source.n, source.dimension);
  named_.identity += " on " + binner_->identity();
}

Buffers SampleEstimator::buffers(double dimension) const {
  if (of_points_) return of_points_->buffers(dimension);
  return {{"bins " + binner_->identity(), (binner_->moves() ? 24 : 16) + (dimension > 2 ? 12 : 0)}};
}

double SampleEstimator::estimate(Observation& observation) const {
  const double value = of_points_ ? of_points_->estimate(observation.sample)
                                  : of_counts_->estimate(observation.counts(*binner_));
  if (!std::isfinite(value))
    throw ValueError(
        "the estimate is not a finite number; rescale the data, or remove its outliers");
  return value;
}

double SampleEstimator::estimate_or_fail(Observation& observation) const {
  try {
    return estimate(observation);
  } catch (const ValueError&) {
    return missing;
  }
}

}  // namespace entrosim
