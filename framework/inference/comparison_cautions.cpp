#include <fmt/format.h>

#include <set>

#include "estimators/mutual/ksg.hpp"
#include "inference/cautions.hpp"
#include "inference/comparison_errors.hpp"

namespace entrosim {
namespace {

std::string on_serial_rows(const ComparedData& data) {
  for (const auto& [first, count] :
       {std::pair<std::size_t, std::size_t>(0, data.n()), {data.n(), data.m()}}) {
    if (count == 0) continue;
    const auto part = [first = first, count = count](const Values& column) {
      return Values::borrowed({column.begin() + first, count});
    };
    std::string caution =
        data.numbers()
            ? on_serial_correlation(*data.numbers(), first, count)
            : on_serial_correlation(DataSample{DataSample::Kind::labels, "", data.sample.names,
                                               mapped(data.sample.columns, part)});
    if (!caution.empty()) return caution;
  }
  return "";
}

std::string on_degenerate_labels(const ComparedData& data, const OptionNames& names) {
  const AxisBlocks& blocks = data.question.blocks;
  for (std::size_t c = 0; c < data.dimension(); ++c) {
    if (!data.question.is_label(c) || data.sample.rows() == 1) continue;
    const Values labels =
        data.distinct_rows() ? data.distinct_rows()->column(c) : data.sample.columns[c];
    const std::size_t seen = LabelTally::of<double>(labels).counts.size();
    const std::string& name = data.sample.names[c];
    if (seen == 1 && !contains(blocks.given, c))
      return fmt::format(
          "The column '{}' has one label in every row, so it carries no information.", name);
    if (seen == data.sample.rows()) {
      return fmt::format(
          "Every label in '{}' is distinct, so the estimate reflects only their number: if they "
          "are measurements, leave out {}.",
          name, names.flag("discrete"));
    }
  }
  return "";
}

std::string on_unequal_scales(const Measurements& data, const Node* estimator) {
  constexpr double harmful = 10;
  const Node* const rescale = estimator ? estimator->find("rescale") : nullptr;
  if (!rescale || rescale->text != "none") return "";
  Interval spreads{infinity, 0};
  for (std::size_t c = 0; c < data.dimension(); ++c)
    spreads.cover({data.extent(c).spread, data.extent(c).spread});
  if (spreads.high <= harmful * spreads.low) return "";
  return fmt::format(
      "The columns' scales differ by a factor of {:.2g}, so distances hardly see the narrow ones: "
      "leave out 'rescale: none'.",
      spreads.high / spreads.low);
}

std::string as_sentence(std::string phrase) {
  phrase[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(phrase[0])));
  std::erase(phrase, '`');
  return phrase + ".";
}

/// Names the labels that only the first sample has, in the first column with any.
std::string on_infinite_estimate(const ComparedData& data) {
  std::string cause = "points in cells where the second has none";
  for (const std::size_t c : data.label_axes()) {
    const Values& column = data.sample.columns[c];
    std::set<double> unmatched(column.begin(), column.begin() + data.n());
    for (std::size_t row = data.n(); row < column.size(); ++row) unmatched.erase(column[row]);
    if (unmatched.empty()) continue;
    const std::vector<std::string>& words = *data.spellings[c];
    const auto spelled = [&](double x) {
      return words.empty() ? number_text(x) : words[static_cast<std::size_t>(x)];
    };
    cause = fmt::format("labels in '{}' that the second lacks ({})", data.sample.names[c],
                        in_quotes(mapped(unmatched, spelled)));
    break;
  }
  return fmt::format(
      "The first sample has {}, which makes this estimate infinite: dirichlet and jensen_shannon "
      "stay finite.",
      cause);
}

std::string on_probabilities(const ComparedData& data, const OptionNames& names) {
  if (!data.has_two_samples() || data.dimension() > 1) return "";
  const std::span column(data.sample.columns[0].begin(), data.sample.rows());
  if (!are_shares(column.first(data.n())) || !are_shares(column.last(data.m()))) return "";
  return fmt::format(
      "Each sample adds up to 1, but was taken as measurements: if these are probabilities, this "
      "estimate is of something else, so give the whole counts behind them, with {}.",
      names.flag("counts"));
}

void add_cautions_on_numbers(DataEstimate& own, const ComparedData& data, const Requested& asked,
                             const Estimator& estimator, const EstimateOptions& options) {
  using Cause = Measurements::Cause;
  const Measurements& numbers = *data.numbers();
  const OptionNames& names = options.names;
  const ComparedData::Treatment treatment = data.treatment_for(estimator);
  const bool density = treatment.assumes_density;
  const bool is_information = data.question.subject == Subject::mutual_information;
  own.add_caution(on_probabilities(data, names));
  if (data.has_atoms() && !data.advice_on_codes().empty())
    own.add_caution(as_sentence(data.advice_on_codes() + "; here they are taken as measurements"));
  if (numbers.cause() == Cause::flat && is_information) {
    own.add_caution(fmt::format(
        "If these columns are in different blocks, the information may be infinite: {}.",
        numbers.fault().substr(0, numbers.fault().find(", so the data"))));
  } else if (density && numbers.cause() != Cause::none) {
    own.add_caution("These data have no density: " + numbers.fault() + ".");
  }
  if (density && numbers.cause() == Cause::none && options.resolution.empty()) {
    own.add_caution(on_heaps(numbers, names));
    if (data.has_two_samples()) own.add_caution(on_few_values(numbers, names));
  }
  const std::string far_values = on_far_values(numbers, names);
  own.add_caution(far_values);
  own.add_caution(on_unequal_scales(numbers, asked.node));
  if (far_values.empty() || !is_information || estimator.needs().neighbours == 0 ||
      treatment.normal_margins)
    return;
  own.add_caution(
      "Heavy tails make this estimate too low: a monotone map such as asinh tames them, and leaves "
      "the information as it is.");
}

}  // namespace

void add_cautions(DataEstimate& own, const ComparedData& data, const Requested& asked,
                  const Estimator& estimator, Sample& sample, const EstimateOptions& options) {
  if (own.value < 0) {
    own.remarks.push_back(
        fmt::format("The true value is never negative, but estimates scatter about it and are not "
                    "clipped: this one is no evidence of {}.",
                    data.question.subject == Subject::divergence ? "a difference" : "dependence"));
  }
  if (std::isinf(own.value)) own.add_caution(on_infinite_estimate(data));
  own.add_caution(on_degenerate_labels(data, options.names));
  if (data.numbers()) add_cautions_on_numbers(own, data, asked, estimator, options);
  if (const auto* const counting = dynamic_cast<const NeighbourInformation*>(&estimator)) {
    for (const std::string& phrase : counting->cautions(sample, own.value))
      own.add_caution(as_sentence(phrase));
  }
  if (!options.with_error && options.permutations == 0) return;
  const std::string serial = on_serial_rows(data);
  own.add_caution(serial);
  if (!serial.empty() && options.permutations > 0)
    own.add_caution("For a time series the p-value is too small as well.");
}

}  // namespace entrosim
