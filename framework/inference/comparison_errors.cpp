#include "inference/comparison_errors.hpp"

#include "estimators/from_cells.hpp"

namespace entrosim {
namespace {

// Where the truth is 0, an estimate from labels is a multiple of χ² with ν degrees of freedom,
// whose variance is 2ν. Halves miss that spread if the table happens to be balanced.
double least_error_of_labels(const ComparedData& data, const Estimand& estimand) {
  const auto seen = [&](const AxisBlocks::Axes& axes) {
    return as_real(data.cells_of(axes).size());
  };
  const double n = as_real(data.n());
  if (const std::optional<Divergence> divergence = estimand.divergence()) {
    const double curvature =
        divergence->kind == Divergence::Kind::jensen_shannon ? 0.25 : divergence->order;
    return curvature * std::sqrt((seen(data.label_axes()) - 1) / 2) *
           (1 / n + 1 / as_real(data.m()));
  }
  const AxisBlocks& blocks = data.question.blocks;
  const double freedom =
      seen(blocks.all()) - seen(blocks.x_given()) - seen(blocks.y_given()) + seen(blocks.given);
  return std::sqrt(std::max(freedom, 0.0) / 2) / n;
}

/// Counts are split in halves only, since smaller groups would be sparser than the whole. Beside
/// numbers, so are labels, unless each class would still have many rows in a group.
std::size_t most_groups(const ComparedData& data, const Estimator& estimator) {
  constexpr std::size_t many = 5000;
  if (!data.numbers() || dynamic_cast<const FromCells*>(&estimator)) return 2;
  if (data.label_axes().empty()) return SIZE_MAX;
  return std::max<std::size_t>(data.n() / (many * data.cells_of(data.label_axes()).size()), 2);
}

}  // namespace

std::vector<double> estimates_on_groups(const Requested& asked, const Splits& splits,
                                        Observation& whole, Stream stream) {
  return splits.estimates(*asked.for_sizes(splits.group_size(), splits.second_group_size()),
                          whole.sample().points(), stream, whole.second().points());
}

double error_from_groups(const ComparedData& data, const Requested& asked, Observation& whole,
                         std::size_t degrees_of_freedom, Stream stream) {
  const EstimatorPtr estimator = asked.for_sizes(data.n(), data.m());
  const Splits splits =
      Splits::of(data.n(), degrees_of_freedom, most_groups(data, *estimator), data.m());
  const double error = std::hypot(splits.error(estimates_on_groups(asked, splits, whole, stream)),
                                  estimator->constant_error());
  return data.numbers() ? error
                        : std::max(error, least_error_of_labels(data, *estimator->estimand()));
}

double standard_error(const ComparedData& data, const Requested& asked, Observation& whole,
                      const EstimateOptions& options) {
  if (data.n() < fewest_points || (data.has_two_samples() && data.m() < fewest_points))
    return missing;
  try {
    const double error =
        error_from_groups(data, asked, whole, degrees_sought, options.stream("splits"));
    return error > 0 ? error : missing;  // equal estimates on all groups show nothing
  } catch (const InputError&) {
    return missing;  // the estimator is undefined on a part
  }
}

}  // namespace entrosim
