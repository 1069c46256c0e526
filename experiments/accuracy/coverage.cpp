#include "accuracy/coverage.hpp"

#include <fmt/format.h>

#include <deque>
#include <numeric>

#include "estimators/divergences/against_known.hpp"
#include "inference/estimator_list.hpp"
#include "random/shuffle.hpp"

namespace entrosim::accuracy {

namespace {

/// Limits from points take hundreds of estimates, so their blocks are short.
constexpr int longest_block_of_points = 16, longest_block_of_counts = 256;

bool has_limits(const DataEstimate& own) { return std::isfinite(own.high - own.low); }

/// A mutual information or a divergence of labels is taken without bins.
bool takes_partition(const Estimator& estimator, bool discrete) {
  if (const auto* const known = dynamic_cast<const AgainstKnown*>(&estimator))
    return known->of_entropy->of_counts() != nullptr;
  return estimator.of_counts() || (!discrete && dynamic_cast<const FromCells*>(&estimator));
}

DataTable table_of(const PointSet& points, const Question& question) {
  DataTable table;
  for (auto& [name, column] : replay_points(points).sample)
    table.columns.push_back({.name = name,
                             .values = std::move(column),
                             .discrete = question.is_label(table.columns.size())});
  return table;
}

/// What `estimate` would make of files that hold these samples.
ComparedSample comparison_of(Observation& drawn, const Question& question,
                             const EstimateOptions& options) {
  DataTable table = table_of(drawn.sample().points(), question);
  if (question.subject == Subject::mutual_information)
    return comparisons_of(table, question.blocks, options)[0];
  if (question.knows_reference()) return comparisons_of(table, question.reference, options)[0];
  return comparisons_of(
      TwoSamples::of(std::move(table), table_of(drawn.second().points(), question), {"P", "Q"},
                     options),
      options)[0];
}

}  // namespace

/// One thread's calls of `estimate`.
class Coverage::Inference {
 public:
  explicit Inference(const Coverage& coverage)
      : coverage_(coverage), reader_(coverage.samples_.reader()) {
    for (const Scored& own : coverage.intervals_) lists_.emplace_back(own.as_typed, options_.names);
  }

  void operator()(ScoreSheet& sheet) {
    std::vector<std::size_t> wanted;
    for (std::size_t e = 0; e < lists_.size(); ++e) {
      if (sheet.wants(coverage_.intervals_[e].stored)) wanted.push_back(e);
    }
    for (auto e = wanted.begin(); const DataEstimate& own : answers(sheet.realization(), wanted)) {
      const Scored& interval = coverage_.intervals_[*e++];
      const auto holds = [&](double value) { return own.low <= value && value <= own.high; };
      const double truth = interval.truth.value;
      const double error = std::fmax(interval.truth.se, 0);
      sheet.put(interval.stored, own.high - own.low);
      sheet.put(interval.holds, holds(truth));
      sheet.put(interval.holds_lower, holds(truth - error));
      sheet.put(interval.holds_higher, holds(truth + error));
    }
  }

  /// What `estimate` gives for the `wanted` estimators, in one call. If it refuses that, each is
  /// asked alone, so that one's refusal costs no other its result.
  std::vector<DataEstimate> answers(std::int64_t realization, std::span<const std::size_t> wanted) {
    if (wanted.empty()) return {};
    std::vector<DataEstimate> found(wanted.size());
    try {
      return question().subject == Subject::entropy ? entropies(realization, wanted)
                                                    : comparisons(realization, wanted);
    } catch (const InputError& error) {
      found[0].refuse(error.what());
    }
    for (std::size_t e = 0; wanted.size() > 1 && e < wanted.size(); ++e)
      found[e] = answers(realization, wanted.subspan(e, 1))[0];
    return found;
  }

 private:
  const Question& question() const { return coverage_.samples_.question(); }
  bool is_discrete() const { return coverage_.accuracy_.law.discrete; }

  DataSample draw(std::int64_t realization) {
    if (reader_.has_counts()) {
      std::vector<double> counts = mapped(reader_.counts(realization).first,
                                          [](const Occupied& own) { return as_real(own.count); });
      std::ranges::sort(counts);  // as labels are, once they are counted
      return {DataSample::Kind::counts, "", {"count"}, {std::move(counts)}};
    }
    reader_.draw(realization, observation_);
    const std::vector<Column> columns = table_of(observation_.sample().points(), {}).columns;
    return {is_discrete() ? DataSample::Kind::labels : DataSample::Kind::measurements, "",
            mapped(columns, &Column::name), mapped(columns, &Column::values)};
  }

  std::vector<DataEstimate> entropies(std::int64_t realization,
                                      std::span<const std::size_t> wanted) {
    const std::size_t d = coverage_.samples_.shape().dimension;
    const std::vector<Requested> asked =
        mapped(wanted, [&](std::size_t e) { return lists_[e].for_entropy(is_discrete(), d)[0]; });
    return is_discrete() ? from_symbols(draw(realization), asked, options_)
                         : from_measurements(draw(realization), asked, options_);
  }

  std::vector<DataEstimate> comparisons(std::int64_t realization,
                                        std::span<const std::size_t> wanted) {
    reader_.draw(realization, observation_);
    const ComparedData data(comparison_of(observation_, question(), options_), options_, false);
    return from_comparison(
        data, mapped(wanted, [&](std::size_t e) { return lists_[e].for_comparison(data)[0]; }),
        options_);
  }

  const Coverage& coverage_;
  EstimateOptions options_{.with_error = true};
  SampleReader reader_;
  Observation observation_;
  std::deque<EstimatorList> lists_;  // of one estimator each
};

Coverage::Coverage(const Accuracy& accuracy, const LawSamples& samples,
                   LawSamples::Members estimators, Plan& plan)
    : accuracy_(accuracy), samples_(samples) {
  for (const EstimatorPanel::Member& member : estimators) add(member);
  if (intervals_.empty()) return;
  const TaskBuilder simulation = plan.simulate("limits", workload(estimators));
  for (Scored& own : intervals_) {
    own.declare(simulation, &samples);
    own.holds = {own.stored, 0};
    own.holds_lower = {own.stored, 1};
    own.holds_higher = {own.stored, 2};
  }
  score_each(simulation, [this] { return Inference(*this); });
}

void Coverage::add(const EstimatorPanel::Member& member) {
  const bool discrete = accuracy_.law.discrete;
  Node node = *member.node;
  const Node* const partition = accuracy_.estimators.partition();
  if (takes_partition(*member.estimator, discrete) && partition && !node.find("partition")) {
    node = as_map(node);
    node.put(*partition);
  }
  const Question& question = samples_.question();
  const SampleShape shape = samples_.shape();
  const bool is_entropy = question.subject == Subject::entropy;
  const auto refuse = [&](const char* why) { refused_.emplace_back(member.label, why); };
  const char* const unfit = "'entrosim estimate' would not take this estimator for such data";
  if (is_entropy && discrete && !member.estimator->of_counts()) return refuse(unfit);
  if (member.estimator->supplied() && question.subject == Subject::mutual_information &&
      !std::ranges::equal(question.blocks.all(), indices_below(shape.dimension))) {
    return refuse(
        "this function would get only the axes of x, y and given, in that order, and not all of "
        "the law's as they are");
  }
  try {
    const Question& asked = is_entropy ? question_of_entropy(discrete) : question;
    const Named<Estimator> for_data =
        read_for_data(with_defaults_for(asked, node).children[0], asked, shape, {});
    const Estimate truth = accuracy_.question.truth(*for_data->estimand(), shape.n).value;
    intervals_.push_back({{for_data, member.label, truth}, std::move(node)});
  } catch (const InputError&) {
    refuse(unfit);
  }
}

Workload Coverage::workload(LawSamples::Members estimators) const {
  const Question& question = samples_.question();
  const bool as_counts = question.subject == Subject::entropy && accuracy_.law.has_atoms();
  Workload workload = samples_.workload(estimators);
  workload.block_size =
      std::min(workload.block_size, as_counts ? longest_block_of_counts : longest_block_of_points);
  // The copies of the data, and the search for neighbours that the limits rest on.
  constexpr double bytes_a_value = 64, bytes_a_point = 300;
  workload.bytes += bytes_a_value * workload.size +
                    (as_counts ? 0 : bytes_a_point * as_real(samples_.shape().n + question.m));
  return workload;
}

void Coverage::report(const Outcomes& found, const Recorder& cell) const {
  for (const auto& [label, why] : refused_)
    cell.at("estimator", label).note("coverage is left empty, as " + why);
  for (const Scored& own : intervals_) {
    const Recorder out = own.place(cell);
    const Share withheld = found.failures(own.stored);
    const auto share = [&](Indicator event) { return found[event].estimate(); };
    const double from_truth =
        std::abs(share(own.holds_lower).value - share(own.holds_higher).value) / 2;
    out.put({"coverage", "the share of the 95% limits of 'estimate' that hold the truth"},
            with_error(share(own.holds), from_truth).clamped(0, 1));
    out.put({"interval_width", "the mean distance between those limits", 1},
            found[own.stored].mean());
    out.put({"no_limits", "the share of the samples for which 'estimate' gives no limits"},
            withheld.estimate());
    if (withheld.hits == 0) continue;
    out.note(withheld.hits == withheld.trials
                 ? "'entrosim estimate' gives no limits for any of these samples"
                 : "'entrosim estimate' gives no limits for some samples (no_limits), and coverage "
                   "and interval_width are of the others");
  }
}

std::vector<std::string> Coverage::remarks(std::int64_t realization) const {
  std::vector<std::string> lines;
  std::vector<std::size_t> all(intervals_.size());
  std::iota(all.begin(), all.end(), 0);
  for (auto interval = intervals_.begin();
       const DataEstimate& own : Inference(*this).answers(realization, all)) {
    const double unit = interval->has_units() ? accuracy_.nats_per_unit : 1;
    lines.push_back(has_limits(own) ? fmt::format("{} has the limits {} and {}", interval->label,
                                                  own.low / unit, own.high / unit)
                                    : fmt::format("{}: {}", interval->label, own.cautions.back()));
    ++interval;
  }
  return lines;
}

}  // namespace entrosim::accuracy
