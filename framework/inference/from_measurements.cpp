#include <fmt/format.h>

#include "core/machine.hpp"
#include "estimators/points/gaussian.hpp"
#include "estimators/points/rescaled.hpp"
#include "inference/cautions.hpp"
#include "inference/preparation.hpp"

namespace entrosim {
namespace {

using Step = Measurements::Step;

/// Up to so many rows, a thread keeps the room to sort them in, as fresh pages cost more than a
/// sort.
constexpr std::int64_t rows_worth_keeping = 500'000;
/// Above so many rows the data are freed before the last estimate, whose search needs their room.
constexpr std::int64_t rows_worth_freeing = 1'000'000;

bool assumes_density(const Estimator& estimator) {
  return estimator.needs().density ||
         (estimator.binning() && estimator.binning()->depends_on_sample());
}

/// Ties do a covariance no harm, and spreading would only add to it.
Step step_for(const Estimator& estimator) {
  return assumes_density(estimator) && !uses_covariance(estimator) ? Step::stated_or_shown
                                                                   : Step::stated;
}

/// Empty for an estimator without bins.
Box room_by_axis(const Estimator& estimator, std::size_t dimension) {
  Box room;
  for (std::size_t c = 0; estimator.binning() && c < dimension; ++c)
    room.push_back(room_to_spread(estimator.binning()->axis(c)));
  return room;
}

std::span<double> room_for_sorted(Observation& observation, std::size_t n) {
  static const Stream order("the order of sorted data");
  return observation.reset_sorted(n, order, 0);
}

void load(const Measurements& data, const Estimator& estimator, Observation& observation,
          const EstimateOptions& options) {
  const Step step = step_for(estimator);
  if (data.dimension() == 1 && !ignores_rare_ties(estimator)) {
    const Values& column = data.column(0);
    const std::span<double> sorted = room_for_sorted(observation, column.size());
    if (data.is_rounded(step)) return data.spread_in_order(sorted, step, options.stream("dither"));
    std::copy_n(column.begin(), column.size(), sorted.data());
    return;
  }
  RandomEngine engine(options.stream("dither"), 0);
  data.spread(data.copy_to(observation), {}, step, engine,
              room_by_axis(estimator, data.dimension()));
}

void add_cautions_on(const Measurements& data, DataEstimate& own, const Estimator& estimator,
                     const EstimateOptions& options) {
  const bool density = assumes_density(estimator);
  if ((density || estimator.binning()) && !data.fault().empty())
    own.add_caution("This is no entropy of a density: " + data.fault() + ".");
  own.add_caution(on_likely_counts(data, options.names));
  if (density && data.fault().empty() && options.resolution.empty()) {
    own.add_caution(on_heaps(data, options.names));
    own.add_caution(on_few_values(data, options.names));
  }
  own.add_caution(on_far_values(data, options.names));
  if (options.with_error) own.add_caution(on_serial_correlation(data));
}

/// What is known before the points are put to the estimator.
DataEstimate prepared(const Measurements& data, const Estimator& estimator) {
  DataEstimate own;
  own.describe(*estimator.estimand());
  own.n = as_real(data.sample().rows());
  own.reading.emplace_back("taken as measurements");
  tell_of_spreading(own, data, step_for(estimator), room_by_axis(estimator, data.dimension()));
  if (uses_covariance(estimator))
    own.reading.emplace_back("a normal law fitted, which overstates the entropy of any other");
  return own;
}

/// With no copy of the column, which would take as long as the counting.
double from_bins(const Estimator& estimator, const Measurements& data) {
  const Values& column = data.column(0);
  Binning::Workspace work;
  const double value = estimator.of_counts()->estimate(
      estimator.binning()->count({column, 1}, work, /*ascending=*/false, &data.extent(0).range));
  if (std::isfinite(value)) return value;
  Observation observation;
  observation.assign({column, 1});
  return estimator.apply(observation);  // which says why there is none
}

/// The estimator without its `rescale`, which is done once for the estimate and its error.
EstimatorPtr bare(const EstimatorPtr& estimator) {
  return estimator->rescaled() ? estimator->rescaled()->inner : estimator;
}

/// Returns what to add to the entropy.
double rescale_for(const Estimator& estimator, Sample& sample, DataEstimate& own) {
  const Rescale how = estimator.rescaled()             ? estimator.rescaled()->how
                      : estimator.needs().common_scale ? Rescale::best
                                                       : Rescale::none;
  if (how == Rescale::none || sample.dimension() == 1) return 0;
  const auto [taken, log_volume] = rescale(sample, how, estimator);
  own.reading.push_back(fmt::format("{} (rescale: {})",
                                    taken == Rescale::none     ? "columns kept at their own scales"
                                    : taken == Rescale::whiten ? "columns whitened"
                                                               : "columns standardised",
                                    how == Rescale::best ? "auto" : "as given"));
  return log_volume;
}

/// For a target that is no Rényi entropy, the estimator is taken to have no bias but the
/// rounding's, for which three times the effect of spreading is allowed. Near the end of its range
/// the error is a factor.
EntropyLimits limits_without_bias(const Measurements& data, const Estimator& estimator,
                                  const Estimate& own, const EstimateOptions& options) {
  if (std::isnan(own.se)) {
    return EntropyLimits::none(fmt::format(
        "they need {} rows, and an estimate from any half of them; collect more", fewest_points));
  }
  constexpr double t = 2.3;  // more than 1.96, for the skewness of means over pairs
  Interval range{own.value - t * own.se, own.value + t * own.se};
  if (const auto end = estimator.estimand()->end_of_range()) {
    const double share = own.se / std::abs(own.value - *end);
    if (!(share < 0.25))
      return EntropyLimits::none(
          "the estimate rests on a few pairs of points; collect more, or smooth more");
    const double far = *end + (own.value - *end) * std::exp(t * share);
    range.cover({far, far});
  }
  if (data.is_rounded(Step::coarser) && data.fault().empty()) {
    Observation spread;
    RandomEngine engine(options.stream("limits"), 0);
    data.spread(data.copy_to(spread), {}, Step::coarser, engine);
    const double shift = 3 * std::abs(estimator.apply_or_fail(spread) - own.value);
    range.cover({range.low - shift, range.high + shift});
  }
  return {range, "", ""};
}

}  // namespace

std::vector<DataEstimate> from_measurements(DataSample sample,
                                            std::span<const Requested> estimators,
                                            const EstimateOptions& options) {
  const auto n = static_cast<std::int64_t>(sample.rows());
  require_memory(as_real(n) * (24 * as_real(sample.columns.size()) + 40), {}, "use fewer rows");
  options.announce("checking the data");
  const std::size_t d = sample.columns.size();
  // For a lone estimate, one column is sorted where the estimator will read it, which spares a
  // copy.
  const bool is_lone = d == 1 && estimators.size() == 1 && !options.with_error;
  thread_local Observation kept;
  std::optional<Observation> own_room;
  Observation* const presorted = !is_lone                  ? nullptr
                                 : n <= rows_worth_keeping ? &kept
                                                           : &own_room.emplace();
  std::optional<Measurements> thorough, glanced;
  const auto in_full = [&]() -> const Measurements& {
    if (thorough) return *thorough;
    return thorough.emplace(
        sample, options,
        presorted ? room_for_sorted(*presorted, sample.rows()) : std::span<double>());
  };
  const auto at_a_glance = [&]() -> const Measurements& {
    if (!glanced) glanced = Measurements::at_a_glance(sample, options);
    return glanced ? *glanced : in_full();
  };
  // Before an estimator objects that they are too few, since the table may be the wrong way round.
  if (n > 1 && n < 5 && sample.rows() < d) in_full().require_density();
  std::map<double, EntropyLimits> limits;  // by order
  std::vector<DataEstimate> found;
  for (const Requested& asked : estimators) {
    const EstimatorPtr estimator = asked.for_size(n);
    const std::optional<double> order = estimator->estimand()->renyi_order();
    const bool may_glance = ignores_rare_ties(*estimator);
    const Measurements& data = may_glance ? at_a_glance() : in_full();
    if (assumes_density(*estimator)) data.require_density();
    if (options.with_error && order && !limits.contains(*order))
      limits.emplace(*order, limits_from_points(in_full(), *order, options));

    options.announce(asked.name());
    DataEstimate& own = found.emplace_back(prepared(data, *estimator));
    add_cautions_on(options.with_error ? in_full() : data, own, *estimator, options);
    const double bound =
        order >= 1 && !uses_covariance(*estimator) ? gaussian_bound(data) : missing;
    const bool counts_in_place = estimator->binning() && d == 1 && !options.with_error &&
                                 !is_bayesian(*estimator) && !data.is_rounded(step_for(*estimator));
    const bool is_loaded = presorted && !may_glance && !data.is_rounded(step_for(*estimator));
    std::optional<Observation> fresh;
    Observation& observation = is_loaded ? *presorted : fresh.emplace();
    if (!counts_in_place && !is_loaded) load(data, *estimator, observation, options);
    if (order && !estimator->binning() && &asked == &estimators.back() && n > rows_worth_freeing) {
      sample = {};
      thorough.reset();
      glanced.reset();
      if (!is_loaded) own_room.reset();
      release_freed_memory();
    }
    try {
      if (counts_in_place) {
        own.value = from_bins(*estimator, data);
      } else if (is_bayesian(*estimator) || (estimator->needs().alphabet && options.with_error)) {
        own.take(*estimator->of_counts(), observation.counts(estimator->binning()));
      } else {
        const double log_volume = rescale_for(*estimator, observation.sample(), own);
        own.value = bare(estimator)->apply(observation) + log_volume;
        own.details = bare(estimator)->details(observation.sample());
      }
    } catch (const ValueError& error) {
      throw located(error, asked.where(), options.names);
    }
    if (own.value > bound) {
      own.add_caution(
          "The estimate is certainly too high: it is above the entropy of the normal law with the "
          "data's covariance, which no law exceeds.");
    }
    if (!options.with_error) continue;
    options.announce("the standard error of " + asked.name());
    own.se = standard_error(
        *estimator, [&](std::int64_t size) { return bare(asked.for_size(size)); }, observation,
        options.stream("splits"));
    own.take(order ? limits.at(*order) : limits_without_bias(in_full(), *estimator, own, options));
  }
  return found;
}

}  // namespace entrosim
