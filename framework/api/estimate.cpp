#include "api/estimate.hpp"

#include <fmt/format.h>

#include "api/answers.hpp"
#include "distributions/quantiles.hpp"

namespace entrosim {
namespace {

using SampleKind = DataSample::Kind;

/// An option that no sample has a use for shows that the data were not taken as the user meant.
void check_options_for(std::span<const DataSample> samples, const EstimateOptions& options) {
  const OptionNames& names = options.names;
  check_options(options);
  if (options.permutations != 0) {
    throw InputError(
        fmt::format("{} tests a mutual information or a divergence, and no entropy; leave it out",
                    names.option("permutations")));
  }
  const auto measured = std::ranges::count(samples, SampleKind::measurements, &DataSample::kind);
  if (measured == 0) refuse_resolution(options);
  if (measured == std::ssize(samples) && options.alphabet > 0) {
    throw InputError(
        fmt::format("{} is for labels or counts, and these data are numbers; give {} or {}",
                    names.option("alphabet"), names.flag("discrete"), names.flag("counts")));
  }
}

void require_values(const DataSample& sample, const EstimateOptions& options) {
  sample.require_no_fault();
  if (sample.rows() > 0) return;
  throw InputError(fmt::format("no row has a value in every chosen column; choose others with {}",
                               options.names.option("columns")));
}

std::vector<DataEstimate> estimates_of(DataSample sample, std::span<const Requested> estimators,
                                       const EstimateOptions& options) {
  if (sample.is_discrete()) return from_symbols(sample, estimators, options);
  const bool whole = sample.columns.size() == 1 && could_be_counts(sample.columns[0]);
  std::vector<DataEstimate> found = from_measurements(std::move(sample), estimators, options);
  for (DataEstimate& own : found) {
    if (whole) own.reading[0] += ", not as counts (" + options.names.flag("counts") + ")";
  }
  return found;
}

/// One sample of several that is refused has estimates with no value.
std::vector<DataEstimate> answers_for(DataSample sample, const EstimatorList& estimators,
                                      bool is_alone, const EstimateOptions& options) {
  const Heading heading(sample);
  const std::size_t dimension = sample.columns.size();
  std::vector<Requested> asked = estimators.for_entropy(heading.discrete, dimension);
  try {
    require_values(sample, options);
    if (estimators.is_default() && calls_for_nsb(sample))
      asked = estimators.for_entropy(heading.discrete, dimension, /*by_nsb=*/true);
    return heading.completed(estimates_of(std::move(sample), asked, options), asked, options);
  } catch (const InputError& error) {
    if (is_alone) throw;
    return heading.refusals(error.what(), asked);
  }
}

}  // namespace

DataEstimate estimate(const Estimator& estimator, const PointSet& points,
                      const EstimateOptions& options) {
  if (points.torus)
    throw InputError(
        "data are taken to lie in flat space; apply the estimator to an Observation for the torus");
  std::vector<DataSample> samples =
      samples_of(DataTable::of(points.coordinates, points.dimension), options);
  if (samples.size() > 1)
    throw InputError(
        "these are several samples; give one, or a list of estimators and a DataTable");
  check_options_for(samples, options);
  require_values(samples[0], options);
  const bool measured = samples[0].kind == SampleKind::measurements;
  if (estimator.binning() && measured != estimator.binning()->has_widths()) {
    throw InputError(measured ? "this estimator counts points in bins; wrap it in Binned, with "
                                "widths, or set 'discrete' if the numbers are labels"
                              : "labels and counts need no bins; use the estimator without Binned");
  }
  const std::array asked{as_requested(estimator, points.dimension)};
  const Heading heading(samples[0]);
  return heading.completed(estimates_of(std::move(samples[0]), asked, options), asked, options)[0];
}

std::vector<DataEstimate> estimate(const Node& estimators, DataTable table,
                                   const EstimateOptions& options) {
  return estimate(EstimatorList(estimators, options.names), std::move(table), options);
}

std::vector<DataEstimate> estimate(const EstimatorList& estimators, DataTable table,
                                   const EstimateOptions& options) {
  const std::vector<std::string> reading = std::move(table.reading);
  std::vector<DataSample> samples = samples_of(std::move(table), options);
  return with_reading(reading, estimate(estimators, std::move(samples), options));
}

std::vector<DataEstimate> estimate(const EstimatorList& estimators, std::vector<DataSample> samples,
                                   const EstimateOptions& options) {
  check_options_for(samples, options);
  return answers_of_each(mapped(samples, &DataSample::values), options,
                         [&](std::size_t i, const EstimateOptions& in_turn) {
                           return answers_for(std::move(samples[i]), estimators,
                                              samples.size() == 1, in_turn);
                         });
}

std::vector<DataEstimate> estimate_among_others(const EstimatorList& estimators, DataTable table,
                                                const EstimateOptions& options) {
  std::vector<DataSample> samples = samples_of(std::move(table), options);
  check_options_for(samples, options);
  std::vector<DataEstimate> all;
  for (DataSample& sample : samples)
    std::ranges::move(answers_for(std::move(sample), estimators, false, options),
                      std::back_inserter(all));
  return all;
}

std::vector<double> draw(const Sampler& law, std::size_t n, std::int64_t seed) {
  std::vector<double> points(n * law.dimension());
  RandomEngine engine(Stream(fmt::format("seed={}; draw", seed)), 0);
  draw_points(law, engine, points);
  return points;
}

}  // namespace entrosim
