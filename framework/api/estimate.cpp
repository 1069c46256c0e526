#include "api/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/machine.hpp"
#include "data/standard_error.hpp"
#include "estimators/points/graphs.hpp"
#include "geometry/extent.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

void dither(std::span<double> values, std::span<const double> resolution, std::int64_t seed) {
  RandomEngine engine(Stream(fmt::format("seed={}; dither", seed)), 0);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] += resolution[i % resolution.size()] * (engine.uniform() - 0.5);
}

void require_spread(const DataTable& data, std::span<const Extent> extents) {
  for (std::size_t column = 0; column < extents.size() && data.rows() > 1; ++column) {
    if (extents[column].spread > 0) continue;
    throw InputError(fmt::format(
        "the column '{}' is constant, so there is no density; leave it out", data.names[column]));
  }
  if (is_rank_deficient({data.values, extents.size()}, extents)) {
    throw InputError(
        "a column is a linear function of the others to five digits, so the points lie in a lower "
        "dimension; leave one such column out, or subtract that function from it");
  }
}

/// Neighbours are about n^(−1/(d−1)) of the widest spread apart. Unless the narrowest is well above
/// that, they see one dimension too few.
std::string caution_on_scales(const DataTable& data, std::span<const Extent> extents) {
  if (extents.size() < 2) return "";
  const auto [narrow, wide] = std::ranges::minmax_element(extents, {}, &Extent::spread);
  const double ratio = wide->spread / narrow->spread;
  const double across = std::pow(data.rows(), 1 / static_cast<double>(extents.size() - 1));
  if (!(ratio > std::max(10.0, across / 10))) return "";
  const auto name = [&](auto extent) {
    return data.names[static_cast<std::size_t>(extent - extents.begin())];
  };
  return fmt::format(
      "The column '{}' spreads {:.3g} times as wide as '{}', which biases estimates from distances "
      "upward. Divide each column by its spread s, and add each log s to the entropy.",
      name(wide), ratio, name(narrow));
}

/// A graph is defined on tied points, but each tie shortens it. Beyond √n of them the bias passes
/// the standard error.
void require_few_ties(Sample& sample) {
  const auto tied = std::ranges::count(sample.neighbour_distances(1), 0.0);
  if (static_cast<double>(tied) <= std::max(2.0, std::sqrt(static_cast<double>(sample.size()))))
    return;
  throw TieError(
      fmt::format("{} are each tied with another, which shortens the graph; use distinct points",
                  counted(tied, "point")));
}

}  // namespace

std::vector<DataEstimate> estimate_from(const DataTable& data, const Node& estimators,
                                        const EstimationOptions& options) {
  const std::size_t width = data.names.size();
  const auto text = std::ranges::find(data.categorical, true);
  const bool has_text = text != data.categorical.end();
  if (has_text && !options.discrete && std::ranges::count(data.categorical, false) > 0) {
    throw InputError(
        fmt::format("the column '{}' is text and others are numbers; choose columns of one kind "
                    "with --columns, or take numbers for categories too with --discrete",
                    data.names[static_cast<std::size_t>(text - data.categorical.begin())]));
  }
  if (data.rows() == 1 && width > 1) {
    throw InputError(
        fmt::format("the data are one row of {} columns; give a row for each point", width));
  }
  const Source source{data.rows(), width, options.discrete || has_text};
  if (!options.resolution.empty() &&
      (source.discrete || (options.resolution.size() != 1 && options.resolution.size() != width))) {
    throw InputError(fmt::format(
        "{}resolution takes one width, or one for each column, of numbers that are not categories",
        options.option_prefix));
  }
  if (!std::ranges::all_of(options.resolution,
                           [](double width) { return width >= 0 && std::isfinite(width); })) {
    throw InputError(
        fmt::format("{}resolution cannot be negative or infinite; give the step that the data were "
                    "rounded to, such as 0.1",
                    options.option_prefix));
  }
  if (source.discrete &&
      std::ranges::any_of(data.values, [](double x) { return std::abs(x) >= 0x1p53; })) {
    throw InputError(
        "numbers of 16 digits or more cannot all be told apart; put a letter before each, so that "
        "they are read as text");
  }
  require_memory(
      30 * static_cast<double>(data.values.size()) + 150 * static_cast<double>(data.rows()), {},
      "use fewer rows");
  Observation observation;
  const std::span<double> points = observation.reset(static_cast<std::size_t>(source.n), width);
  std::ranges::copy(data.values, points.begin());
  if (!options.resolution.empty()) dither(points, options.resolution, options.seed);

  std::vector<DataEstimate> found;
  for (const Node& node : estimators.items()) {
    const SampleEstimator estimator(node, source);
    const PointEstimator* of_points = estimator.of_points();
    if (of_points && has_text)
      node.fail(
          "this estimator needs numbers, and the data are text; use an estimator of counts, such "
          "as plugin");
    const bool is_graph = dynamic_cast<const GraphEstimator*>(of_points) != nullptr;
    std::string caution;
    if (of_points && of_points->needs_density()) {
      const std::vector<Extent> extents = extents_of({data.values, width});
      require_spread(data, extents);
      if (is_graph || of_points->neighbours() > 0) caution = caution_on_scales(data, extents);
    }
    Estimate estimate;
    try {
      estimate.value = estimator.estimate(observation);
      if (is_graph) require_few_ties(observation.sample);
    } catch (const TieError& error) {
      node.fail(fmt::format("{}, or give {}resolution R, the step that the data were rounded to",
                            error.what(), options.option_prefix));
    } catch (const ValueError& error) {
      node.fail(error.what());
    }
    if (options.with_errors) {
      estimate.se = standard_error(node, source, estimator, observation,
                                   Stream(fmt::format("seed={}; splits", options.seed)));
      estimate.low = estimate.value - z_95 * estimate.se;
      estimate.high = estimate.value + z_95 * estimate.se;
    }
    const std::string unit = estimator.estimator().has_units() ? options.units : "";
    found.push_back(
        {estimator.estimator().target(), unit,
         estimate.scaled(unit == "bits" ? std::numbers::log2e : 1),
         of_points ? of_points->details(observation.sample) : decltype(DataEstimate::details){},
         caution});
  }
  return found;
}

}  // namespace entrosim
