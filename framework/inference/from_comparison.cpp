#include <fmt/format.h>

#include "estimators/divergences/from_points.hpp"
#include "estimators/from_cells.hpp"
#include "estimators/permutation_test.hpp"
#include "inference/comparison_errors.hpp"
#include "inference/preparation.hpp"

namespace entrosim {
namespace {

/// What is known before the points are put to the estimator.
DataEstimate introduced(const ComparedData& data, const Estimator& estimator,
                        const ComparedData::Treatment& treatment) {
  DataEstimate own;
  own.describe(*estimator.estimand());
  own.compared = data.title;
  own.n = as_real(data.n());
  own.discrete = !data.numbers();
  const std::vector<std::string> labels =
      mapped(data.label_axes(), [&](std::size_t c) { return data.sample.names[c]; });
  own.columns_are = own.discrete                          ? "discrete"
                    : labels.empty() && !data.has_atoms() ? "continuous"
                                                          : "mixed";
  if (data.has_two_samples())
    own.reading.push_back(fmt::format("{} in the first sample and {} in the second",
                                      counted(data.n(), "row"), grouped_text(data.question.m)));
  own.reading.push_back(own.discrete ? "taken as labels"
                        : labels.empty()
                            ? "taken as measurements"
                            : in_quotes(labels) + " taken as labels, and the rest as measurements");
  if (!data.found_labels().empty())
    own.reading.push_back("values that act as labels in " + in_quotes(data.found_labels()));
  if (data.has_atoms()) own.reading.emplace_back("some values are atoms");
  if (data.numbers()) tell_of_spreading(own, *data.numbers(), treatment.step, treatment.room);
  if (treatment.normal_margins)
    own.reading.emplace_back("heavy tails mapped to normal ones, which keeps the information");
  return own;
}

/// A divergence of frequencies may be infinite, which `apply` would refuse.
double value_of(const Estimator& estimator, Observation& observation) {
  if (const auto* const of_cells = dynamic_cast<const CountDivergence*>(&estimator))
    return of_cells->estimate(observation.sample(), observation.second());
  return estimator.apply(observation);
}

/// NaN unless the distinct rows are known, and are all that the estimator needs.
double value_from_counts(const Estimator& estimator, const ComparedData& data) {
  const auto* const cells = dynamic_cast<const FromCells*>(&estimator);
  if (!cells || !data.distinct_rows() || !std::ranges::all_of(cells->bins(), std::logical_not()))
    return missing;
  const auto& [d, points, times] = *data.distinct_rows();
  return cells->of_atoms({points[0], d}, {points[1], d})(times[0], times[1]);
}

void add_details(DataEstimate& own, const ComparedData& data, const Estimator& estimator,
                 Observation& observation, const EstimateOptions& options) {
  own.details = estimator.details(observation.sample());
  const std::optional<Divergence> divergence = estimator.estimand()->divergence();
  if (divergence && divergence->kind == Divergence::Kind::henze_penrose) {
    const Interval bayes = bayes_error_bounds(own.value, own.n / as_real(data.sample.rows()));
    own.details.insert(own.details.end(),
                       {{"bayes_error_low", bayes.low}, {"bayes_error_high", bayes.high}});
  }
  if (options.permutations == 0) return;
  options.announce("permutations");
  RandomEngine engine(options.stream("permutations"), 0);
  own.details.emplace_back("p_value", permutation_p_value(estimator, observation, data.question,
                                                          options.permutations, engine));
  own.details.emplace_back("permutations", as_real(options.permutations));
}

/// The estimate is not clipped, so the limits reach past the estimand's range only to hold it.
void take_limits(DataEstimate& own, EntropyLimits limits, const Estimand& estimand,
                 const Requested& asked) {
  if (asked.name() == limits.estimator) limits.estimator.clear();
  own.take(limits);
  if (std::isnan(own.low)) return;
  const Divergence::Kind kind = estimand.divergence().value_or(Divergence{}).kind;
  const double most = kind == Divergence::Kind::henze_penrose    ? 1
                      : kind == Divergence::Kind::jensen_shannon ? std::numbers::ln2
                                                                 : infinity;
  own.low = std::max(own.low, std::min(own.value, 0.0));
  own.high = std::clamp(own.high, 0.0, std::max(own.value, most));
}

}  // namespace

std::vector<DataEstimate> from_comparison(const ComparedData& data,
                                          std::span<const Requested> estimators,
                                          const EstimateOptions& options) {
  if (options.permutations > 0 && !data.given_codes().empty()) {
    throw InputError(fmt::format(
        "permutations can condition only on labels; give {} to make each whole number a stratum, "
        "or leave out the test",
        naming(options.names, "discrete", data.given_codes())));
  }
  if (options.permutations > 0) PermutationTest::require_testable(data.question);
  std::map<std::string, EntropyLimits> limits;  // by estimand
  std::vector<DataEstimate> found;
  for (const Requested& asked : estimators) {
    const EstimatorPtr estimator = asked.for_sizes(data.n(), data.m());
    const ComparedData& examined = ignores_rare_ties(*estimator) ? data : data.in_full();
    const ComparedData::Treatment treatment = examined.treatment_for(*estimator);
    examined.require_fit(treatment);
    options.announce(asked.label);
    DataEstimate& own = found.emplace_back(introduced(examined, *estimator, treatment));
    Observation observation;
    try {
      own.value = value_from_counts(*estimator, examined);
      if (!own.known() || options.with_error || options.permutations > 0)
        examined.load(observation, treatment);
      if (!own.known()) own.value = value_of(*estimator, observation);
      add_details(own, examined, *estimator, observation, options);
    } catch (const ValueError& error) {
      throw located(error, asked.where(), options.names);
    }
    add_cautions(own, options.with_error ? data.in_full() : examined, asked, *estimator,
                 observation.sample(), options);
    if (!options.with_error || std::isinf(own.value)) continue;
    options.announce("the errors of " + asked.label);
    own.se = standard_error(examined, asked, observation, options);
    const EstimandPtr estimand = estimator->estimand();
    if (!limits.contains(own.target))
      limits.emplace(own.target, limits_for(*estimand, data.in_full(), options));
    take_limits(own, limits.at(own.target), *estimand, asked);
  }
  return found;
}

}  // namespace entrosim
