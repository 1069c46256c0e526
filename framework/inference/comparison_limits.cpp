#include <fmt/format.h>

#include "inference/comparison_errors.hpp"
#include "inference/neighbour_bias.hpp"
#include "statistics/estimates.hpp"

// The limits rest on one estimator, the least biased for such data, here called the yardstick.
// Its drift from quarters of the data to the whole shows its bias. The constants were set on
// tools/bench/information_panel.py.
namespace entrosim {
namespace {

using Step = Measurements::Step;

/// The range of the evidence.
constexpr std::size_t fewest_compared = 100;
constexpr std::size_t fewest_for_information_of_numbers = 200;
constexpr std::size_t most_compared_columns = 6;

bool is_kullback_leibler(const Estimand& estimand) {
  return estimand.divergence() && estimand.divergence()->kind == Divergence::Kind::renyi;
}

/// Throws ValueError, as all of these do where there are no limits.
std::string yardstick_for(const Estimand& estimand, const ComparedData& data) {
  const std::optional<Divergence> divergence = estimand.divergence();
  if (!divergence) return default_estimator(data);
  if (divergence->kind == Divergence::Kind::henze_penrose) return "henze_penrose";
  if (divergence->kind == Divergence::Kind::jensen_shannon) {
    if (data.numbers())
      throw ValueError("bins hide an unknown part of this divergence; use henze_penrose");
    return "jensen_shannon";
  }
  if (divergence->order != 1)
    throw ValueError("they are not known to hold at this order; use order 1, or henze_penrose");
  return data.numbers() ? "knn" : "dirichlet";
}

void require_plain_numbers(const Measurements& numbers, const EstimateOptions& options) {
  if (numbers.cause() == Measurements::Cause::atoms || numbers.has_large_atom()) {
    throw ValueError(fmt::format(
        "atoms amid a density leave a bias that the data do not show; {} still gives a test",
        options.names.option("permutations")));
  }
  if (!numbers.fault().empty())
    throw ValueError("they are for numbers that have a density; mend the data first");
  if (numbers.dimension() > most_compared_columns) {
    throw ValueError(
        fmt::format("the bias cannot be bounded for more than {} columns of numbers; use fewer",
                    most_compared_columns));
  }
}

void require_full_cells(const Estimand& estimand, const ComparedData& data) {
  constexpr double most_alone = 0.1;  // as a share of the rows
  // A quarter of a smaller class has no k = 4 neighbours.
  constexpr double least_class = 20, most_in_small_classes = 0.25;
  // A smaller count of Q's tells its logarithm to no better than a half.
  constexpr double least_of_q = 5;
  double alone = 0, in_small_classes = 0;
  for (const auto [p, q] : data.cells_of(data.label_axes())) {
    alone += p + q == 1 ? 1 : 0;
    in_small_classes += p < least_class ? p : 0;
    if (p > 0 && q < least_of_q && is_kullback_leibler(estimand)) {
      throw ValueError(
          "some of the first sample's symbols are so rare in the second that they could add any "
          "amount; merge rare symbols, or use jensen_shannon");
    }
  }
  const double rows = as_real(data.sample.rows());
  if (data.numbers() ? in_small_classes > most_in_small_classes * rows : alone > most_alone * rows)
    throw ValueError(
        "too many rows have labels that few others share; merge labels, or collect more");
}

/// Neighbours cannot tell how small q is beyond Q's sample. If it falls there as a normal density
/// does, a point z deviations from Q's mean hides (z² − z₀²)/2 of ln(p/q), where z₀ is the furthest
/// of Q's own. Returns twice the mean of that over P's sample.
double hidden_beyond_q(const PointSet& p, const PointSet& q) {
  constexpr double most_beyond = 0.1;  // as a share of P's points
  std::vector<double> of_p(p.size()), of_q(q.size());
  for (std::size_t axis = 0; axis < q.dimension; ++axis) {
    double mean = 0, variance = 0;
    for (std::size_t j = 0; j < q.size(); ++j) mean += q[j][axis] / as_real(q.size());
    for (std::size_t j = 0; j < q.size(); ++j)
      variance += square(q[j][axis] - mean) / as_real(q.size());
    for (std::size_t i = 0; i < p.size(); ++i) of_p[i] += square(p[i][axis] - mean) / variance;
    for (std::size_t j = 0; j < q.size(); ++j) of_q[j] += square(q[j][axis] - mean) / variance;
  }
  const double furthest = std::ranges::max(of_q);
  std::erase_if(of_p, [&](double z_squared) { return z_squared <= furthest; });
  const double beyond = as_real(of_p.size()) / as_real(p.size());
  const double hidden = sum_of(of_p) / as_real(p.size()) - beyond * furthest;
  if (beyond > most_beyond || !std::isfinite(hidden)) {
    throw ValueError(
        "much of the first sample lies beyond the second, so the divergence may be far larger, or "
        "infinite; swap the samples, or use henze_penrose");
  }
  return hidden;
}

/// Spreading flattens the density within each step, where a known q is not flat. That raises the
/// divergence by at most what it adds to the mean of −ln q: h²/12 times that function's curvature,
/// for a step h. Nine more spreadings add 9h²/24 times it.
double added_against_known(const ComparedData& data, const Estimator& estimator) {
  const Density* const q = data.question.reference->as_distribution()->as_density();
  if (!q || !data.numbers()->is_rounded(Step::coarser)) return 0;
  ComparedData::Treatment treatment = data.treatment_for(estimator);
  treatment.step = Step::coarser;
  Observation spread;
  const auto mean_after = [&](int spreadings) {
    data.load(spread, treatment, spreadings);
    const PointSet points = spread.sample().points();
    double sum = 0;
    for (std::size_t i = 0; i < points.size(); ++i) sum += q->log_density(points[i]);
    return sum / as_real(points.size());
  };
  return 2 * std::abs(mean_after(10) - mean_after(1)) / 9;
}

/// Among many columns, neighbours miss strong dependence that correlations still show. This is
/// their estimate, with three times the greatest standard error that a normal law gives it.
double shown_by_correlations(const ComparedData& data, Observation& normal,
                             const EstimateOptions& options) {
  const EstimatorList linear(Node::scalar("estimators", "gaussian", {}), options.names);
  const double value = linear.for_comparison(data)[0].for_sizes(data.n(), 0)->apply(normal);
  const AxisBlocks& blocks = data.question.blocks;
  // Its variance is Σρ²/n over the canonical correlations ρ, and Σρ² is at most 2I.
  const double squares =
      std::clamp(2 * value, 0.0, as_real(std::min(blocks.x.size(), blocks.y.size())));
  return value + 3 * std::sqrt(squares / as_real(data.n()));
}

/// What the yardstick shows.
struct Readings {
  double value;
  double se;
  double drift;  // the value, less the mean of those on quarters
  double blur;   // how far it moves when the spreading of rounded values has ten times the variance
};

/// Leaves the points that the value is from in `whole`.
Readings readings_of(const Requested& yardstick, const ComparedData& data, Observation& whole,
                     const EstimateOptions& options) {
  constexpr std::size_t degrees_of_freedom = 49;
  // The mean over p passes adds a share 1/p to the drift's variance. Large samples can afford that.
  const std::size_t passes = data.sample.rows() > 100'000 ? 3 : 12;
  const EstimatorPtr estimator = yardstick.for_sizes(data.n(), data.m());
  ComparedData::Treatment treatment = data.treatment_for(*estimator);
  treatment.step = Step::coarser;
  treatment.normal_margins = data.question.subject == Subject::mutual_information;
  const auto reading = [&](int spreadings) {
    data.load(whole, treatment, spreadings);
    return estimator->apply(whole);
  };
  const bool is_rounded = data.numbers() && data.numbers()->is_rounded(treatment.step);
  const double blurred = is_rounded ? reading(10) : missing;
  const double value = reading(1);
  const std::vector<double> of_quarters =
      estimates_on_groups(yardstick, Splits{data.n(), data.m(), /*groups=*/4, passes}, whole,
                          options.stream("quarters"));
  return {value,
          error_from_groups(data, yardstick, whole, degrees_of_freedom, options.stream("limits")),
          value - sum_of(of_quarters) / as_real(of_quarters.size()),
          is_rounded ? std::abs(value - blurred) : 0};
}

Interval range_from(const Readings& own, const Estimand& estimand, const ComparedData& data) {
  const double n = as_real(data.has_two_samples() ? std::min(data.n(), data.m()) : data.n());
  const double d = as_real(std::max<std::size_t>(data.numeric_axes().size(), 2));
  // If one of d columns is a function of the others, the drift tends to ln(4)/(d − 1).
  if (std::abs(own.drift) > std::min(0.4, 0.8 / (d - 1))) {
    throw ValueError(
        "the estimate still changes fast with the number of rows, so the truth may be far from it, "
        "or infinite; collect more");
  }
  // An edge of the support biases like n^(−1/d). Rare labels and Q's tails may do worse.
  const double least_factor = !data.numbers() || is_kullback_leibler(estimand) ? 3 : 2;
  const double extrapolated =
      own.value + std::max(least_factor, extrapolation_factor(1 / d)) * own.drift;
  // Groups show too little spread in a small sample, and biases of both signs hide in the drift.
  double margin = 2.6 * (1 + 2 / std::sqrt(n)) * own.se + unseen_events / n;
  if (data.numbers() && !estimand.divergence())
    margin += std::clamp(own.value, 0.0, 1.0) / std::sqrt(n);
  Interval range{std::min(own.value, extrapolated) - margin,
                 std::max(own.value, extrapolated) + margin};
  if (!data.label_axes().empty()) range.low -= unseen_events / n * std::log(n / unseen_events);
  if (d > 2) range.high += 0.5 * own.se * std::sqrt(n) * std::pow(4 / n, 1 / d);
  // A share s of a variance is an information of about s/2, and of the samples' sides a divergence
  // of about 2s.
  if (data.numbers()) range.high += (estimand.divergence() ? 2 : 0.5) * data.share_in_codes();
  // Rounding and spreading lose 2/9 of the blur while that is small. In Z they may add as much.
  const double of_rounding = own.blur * (1 + own.blur) / 3;
  range.high += of_rounding;
  if (!data.question.blocks.given.empty()) range.low -= of_rounding;
  return range;
}

}  // namespace

EntropyLimits limits_for(const Estimand& estimand, const ComparedData& data,
                         const EstimateOptions& options) try {
  const std::string name = yardstick_for(estimand, data);
  const std::size_t fewest = data.numbers() && !estimand.divergence()
                                 ? fewest_for_information_of_numbers
                                 : fewest_compared;
  if (data.n() < fewest || (data.has_two_samples() && data.m() < fewest)) {
    throw ValueError(fmt::format("they need {} rows{}; collect more", fewest,
                                 data.has_two_samples() ? " in each sample" : ""));
  }
  if (!data.given_codes().empty()) {
    throw ValueError(fmt::format(
        "spreading what is given mixes its strata; make it labels, or give {} if it is rounded",
        options.names.with("resolution", "R")));
  }
  if (data.numbers()) require_plain_numbers(*data.numbers(), options);
  if (!data.label_axes().empty()) require_full_cells(estimand, data);

  const EstimatorList yardstick(Node::scalar("estimators", name, {}), options.names);
  Observation whole;
  const Requested measure = yardstick.for_comparison(data)[0];
  const Readings readings = readings_of(measure, data, whole, options);
  const double hidden = name == "knn" && data.has_two_samples()
                            ? hidden_beyond_q(whole.sample().points(), whole.second().points())
                            : 0;
  Interval range = range_from(readings, estimand, data);
  range.high += hidden;
  if (data.question.knows_reference())
    range.low -= added_against_known(data, *measure.for_sizes(data.n(), 0));
  if (name == "ksg" && data.label_axes().empty() && data.dimension() > 2)
    range.high = std::max(range.high, shown_by_correlations(data, whole, options));
  return {range, name, ""};
} catch (const InputError& error) {
  return EntropyLimits::none(error.what());
}

}  // namespace entrosim
