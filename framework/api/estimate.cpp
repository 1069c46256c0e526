#include "api/estimate.hpp"

#include <fmt/format.h>

#include <numbers>

#include "data/standard_error.hpp"
#include "engine/recorder.hpp"
#include "estimators/read_estimators.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

DataEstimate estimate_with(const Estimator& estimator, const std::string& name,
                           const EstimatorForSize& for_size, PreparedData& data,
                           const EstimateOptions& options) {
  if (options.units != "nats" && options.units != "bits")
    throw InputError(fmt::format("units cannot be '{}'; use nats or bits", options.units));
  require_suited(estimator, name, data.discrete(),
                 ", or take each distinct number for a category with " + options.names.discrete);
  const EstimandPtr estimand = estimator.estimand();
  DataEstimate found{{},
                     name,
                     estimand->description(),
                     estimand->has_units() ? options.units : "",
                     {},
                     data.check_for(estimator)};
  Estimate value;
  try {
    value.value = estimator.apply(data.observation);
    found.details = estimator.details(data.observation.sample());
  } catch (const TieError& error) {
    throw ValueError(fmt::format("{}, or give {} R, the step that the data were rounded to",
                                 error.what(), options.names.resolution));
  }
  if (options.with_error) {
    value.se = standard_error(estimator, for_size, data.observation,
                              Stream(fmt::format("seed={}; splits", options.seed)));
    value = Estimate{value.value, value.se, value.value, value.value}.widened(z_95 * value.se);
  }
  found.Estimate::operator=(value.scaled(found.unit == "bits" ? std::numbers::log2e : 1));
  return found;
}

}  // namespace

DataEstimate estimate(const Estimator& estimator, const PointSet& points,
                      const EstimateOptions& options) {
  if (points.torus)
    throw InputError(
        "data are taken to lie in flat space; apply the estimator to an Observation for the torus");
  const FlatTable table = DataTable::of(points.coordinates, points.dimension);
  PreparedData data(table, options);
  const auto for_size = [&](std::int64_t n) {
    estimator.check({n, points.dimension});
    return EstimatorPtr(EstimatorPtr(), &estimator);  // which does not own it
  };
  if (!data.discrete() && estimator.binning() && estimator.binning()->by_distinct_points())
    throw InputError(
        "this estimator counts points in bins; wrap it in Binned, or set 'discrete' if the numbers "
        "are categories");
  return estimate_with(*for_size(table.rows()), "estimator", for_size, data, options);
}

std::vector<DataEstimate> estimate(const Node& estimators, const FlatTable& table,
                                   const EstimateOptions& options) {
  const std::vector<std::string> labels = estimator_labels(estimators);
  PreparedData data(table, options);
  std::vector<DataEstimate> found;
  for (const Node& node : estimators.items()) {
    const auto for_size = [&](std::int64_t n) {
      return read_estimators(node, {{n, table.names.size()}, data.discrete()})[0].object;
    };
    found.push_back(node.locate([&] {
      return estimate_with(*for_size(table.rows()), type_of(node, Method::kind).text, for_size,
                           data, options);
    }));
    found.back().label = labels[found.size() - 1];
  }
  return found;
}

Results as_results(const FlatTable& data, std::span<const DataEstimate> estimates) {
  Axis labels{"estimator", {}};
  for (const DataEstimate& own : estimates) labels.labels.emplace_back(own.label);
  CaseBuilder builder("default", {labels, {"n", {data.rows()}}}, 0, "nats");
  const Recorder all = Recorder(builder, {}, 0).at("n", data.rows());
  all.put({"rows_skipped", "for missing values"}, as_real(data.skipped));
  for (const DataEstimate& own : estimates) {
    const Recorder out = all.at("estimator", own.label);
    out.put({"estimate", "the standard error leaves out bias"}, own);
    for (const auto& [name, value] : own.details) out.put({name, ""}, value);
  }
  return {"estimate", "", {builder.take()}, {{{"estimate"}}}};
}

std::vector<double> draw(const Sampler& law, std::size_t n, std::int64_t seed) {
  std::vector<double> points(n * law.dimension());
  RandomEngine engine(Stream(fmt::format("seed={}; draw", seed)), 0);
  law.sample(engine, points);
  return points;
}

}  // namespace entrosim
