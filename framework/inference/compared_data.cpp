#include "inference/compared_data.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/machine.hpp"
#include "distributions/normal.hpp"
#include "estimators/from_cells.hpp"
#include "estimators/points/gaussian.hpp"
#include "inference/cautions.hpp"
#include "inference/preparation.hpp"

namespace entrosim {
namespace {

/// Whether over √n values repeat an earlier one and are no atoms, which biases neighbours' counts.
bool is_rounded_beside_atoms(const ColumnRounding& rounding, std::size_t rows) {
  double ties = 0;
  for (const ColumnRounding::Repeat& own : rounding.repeats())
    ties += own.is_atom ? 0 : own.count - 1;
  return square(ties) > as_real(rows);
}

/// Gives each of those axes the values of a normal sample, in the order of its own.
void give_normal_margins(std::span<double> points, std::size_t d, const AxisBlocks::Axes& axes,
                         Stream stream) {
  std::vector<double> values(points.size() / d);
  RandomEngine engine(stream, 0);
  for (const std::size_t axis : axes) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = points[i * d + axis];
    const std::vector<std::uint32_t> order = ascending_order(values);
    Normal(0, 1).sample(engine, values);
    sort_ascending(values);
    for (std::size_t rank = 0; rank < values.size(); ++rank)
      points[order[rank] * d + axis] = values[rank];
  }
}

}  // namespace

std::string in_quotes(const std::vector<std::string>& names) {
  return join_some(mapped(names, [](const std::string& name) { return "'" + name + "'"; }), 8);
}

// The command's flags take theirs after an equals sign.
std::string naming(const OptionNames& names, const std::string& option,
                   const std::vector<std::string>& columns) {
  if (names.switched_on.empty())
    return fmt::format("{}={}", names.option(option), fmt::join(columns, ","));
  const std::string listed = in_quotes(columns);
  return names.with(option, columns.size() > 1 ? "[" + listed + "]" : listed);
}

ComparedData::ComparedData(ComparedSample comparison, const EstimateOptions& options,
                           bool by_default, bool may_glance)
    : ComparedSample(std::move(comparison)), options_(&options), by_default_(by_default) {
  sample.require_no_fault();
  if (n() == 0 || (m() == 0 && has_two_samples())) {
    const char* const whose = n() == 0 ? " of the first sample" : " of the second sample";
    throw InputError(fmt::format("no row{} has a value in every chosen column; choose others",
                                 has_two_samples() ? whose : ""));
  }
  require_memory(as_real(sample.rows()) * (48 * as_real(dimension()) + 40), {}, "use fewer rows");
  if (options.resolution.empty() && !question.knows_reference()) {
    if (by_default) find_labels();
    find_codes();
  }
  DataSample measured{DataSample::Kind::measurements, "", {}, {}};
  for (std::size_t c = 0; c < dimension(); ++c) {
    (question.is_label(c) ? label_axes_ : numeric_axes_).push_back(c);
    if (question.is_label(c)) continue;
    measured.names.push_back(sample.names[c]);
    measured.columns.push_back(sample.columns[c]);
  }
  if (question.subject == Subject::divergence && !label_axes_.empty() &&
      (!numeric_axes_.empty() || !has_two_samples())) {
    throw InputError(fmt::format(
        "the column '{}' is labels, and {}; choose columns of {} with {}",
        sample.names[label_axes_[0]],
        has_two_samples() ? "others are numbers" : "a reference law is for measurements",
        has_two_samples() ? "one kind" : "numbers", options.names.option("columns")));
  }
  if (numeric_axes_.empty()) {
    sample.kind = DataSample::Kind::labels;
    distinct_ = DistinctRows::of(sample.columns, n());
    return;
  }
  if (options.resolution.size() == dimension() && numeric_axes_.size() < dimension()) {
    for_numbers_.emplace(options).resolution =
        mapped(numeric_axes_, [&](std::size_t c) { return options.resolution[c]; });
  }
  const EstimateOptions& own = for_numbers_ ? *for_numbers_ : options;
  if (may_glance) numbers_ = Measurements::at_a_glance(measured, own);
  is_glanced_ = numbers_.has_value();
  if (is_glanced_) return;
  numbers_.emplace(std::move(measured), own, std::span<double>(), Measurements::Rows::as_given);
  if (!has_two_samples()) return;
  numbers_->look_at_part(0, n(), "first");
  numbers_->look_at_part(n(), m(), "second");
}

const ComparedData& ComparedData::in_full() const {
  if (!is_glanced_) return *this;
  if (!in_full_) in_full_.reset(new ComparedData(*this, *options_, by_default_, false));
  return *in_full_;
}

// A divergence takes columns of one kind, so there all are labels or none.
void ComparedData::find_labels() {
  std::vector<bool> labels = question.labels;
  labels.resize(dimension());
  for (std::size_t c = 0; c < dimension(); ++c) {
    if (labels[c] || !has_few_values(sample.columns[c])) continue;
    labels[c] = true;
    found_labels_.push_back(sample.names[c]);
  }
  if (has_two_samples() && contains(labels, false)) return found_labels_.clear();
  question.labels = std::move(labels);
  if (has_two_samples()) return;
  find_scores_and_strata(question.blocks.x, false);
  find_scores_and_strata(question.blocks.y, false);
  find_scores_and_strata(question.blocks.given, true);
}

// Spreading would put unrelated codes side by side, and in Z mix strata that must stay apart. They
// become labels only if most rows then have the default k = 4 neighbours in their class.
void ComparedData::find_scores_and_strata(const AxisBlocks::Axes& block, bool is_given) {
  constexpr double least_class = 5, most_in_small_classes = 0.1;
  AxisBlocks::Axes found, all_labels;
  for (const std::size_t c : block) {
    if (!question.is_label(c)) {
      const bool few = has_few_values(sample.columns[c], most_scores);
      const bool whole = are_whole(sample.columns[c]);
      if (!(is_given ? few || whole : few && whole)) continue;
      found.push_back(c);
    }
    all_labels.push_back(c);
  }
  if (found.empty()) return;
  const std::vector<Cell> classes = cells_of(all_labels);
  double in_small_classes = 0;
  for (const Cell& own : classes) in_small_classes += own.p < least_class ? own.p : 0;
  if (classes.size() == 1 || in_small_classes > most_in_small_classes * as_real(n())) return;
  for (const std::size_t c : found) {
    question.labels[c] = true;
    found_labels_.push_back(sample.names[c]);
  }
}

Jumps ComparedData::jumps_along(std::size_t column, const Levels& levels) const {
  Jumps jumps;
  if (has_two_samples()) {
    std::vector<double> sides(sample.rows(), 1);
    std::fill_n(sides.begin(), n(), 0);
    jumps.add(levels, std::move(sides));
  }
  for (const auto* block : {&question.blocks.x, &question.blocks.y}) {
    if (contains(*block, column)) continue;
    for (const std::size_t c : *block) jumps.add(levels, sample.columns[c]);
  }
  return jumps;
}

// Spreading is harmless unless it puts unrelated classes side by side.
void ComparedData::find_codes() {
  constexpr std::size_t least_rows_a_value = 2;
  AxisBlocks::Axes possible, shown;
  for (std::size_t c = 0; c < dimension(); ++c) {
    if (question.is_label(c) || !are_whole(sample.columns[c])) continue;
    const Levels levels(sample.columns[c]);
    if (levels.size() * least_rows_a_value > sample.rows()) continue;
    const Jumps jumps = jumps_along(c, levels);
    (jumps.are_shown ? shown : possible).push_back(c);
    if (!jumps.are_shown) share_in_codes_ += jumps.most_share;
  }
  if (has_two_samples() && possible.size() + shown.size() < dimension()) return;
  if (has_two_samples() && !shown.empty())
    std::ranges::copy(std::exchange(possible, {}), std::back_inserter(shown));
  for (const std::size_t c : shown) {
    if (by_default_) question.labels[c] = true;
    (by_default_ ? found_labels_ : shown_codes_).push_back(sample.names[c]);
  }
  if (!by_default_) possible.insert(possible.begin(), shown.begin(), shown.end());
  for (const std::size_t c : possible) {
    possible_codes_.push_back(sample.names[c]);
    if (contains(question.blocks.given, c)) given_codes_.push_back(sample.names[c]);
  }
}

std::string ComparedData::advice_on_codes() const {
  if (possible_codes_.empty()) return "";
  return fmt::format("if the whole numbers in {} are codes, scores or counts, give {}",
                     in_quotes(possible_codes_),
                     naming(options_->names, "discrete", possible_codes_));
}

std::vector<ComparedData::Cell> ComparedData::cells_of(const AxisBlocks::Axes& axes) const {
  if (axes.empty()) return {{as_real(n()), as_real(m())}};
  std::vector<double> points(sample.rows() * dimension());
  interleave(sample.columns, points);
  CellTable table;
  table.assign({points, dimension()}, axes, {});
  const std::span<const std::uint64_t> cell_of = table.number(axes, table.all_rows());
  std::vector<Cell> cells(table.seen());
  for (std::size_t row = 0; row < cell_of.size(); ++row)
    ++(row < n() ? cells[cell_of[row]].p : cells[cell_of[row]].q);
  return cells;
}

ComparedData::Treatment ComparedData::treatment_for(const Estimator& estimator) const {
  if (question.knows_reference()) return {.room = question.reference->as_distribution()->support()};
  // Whoever names mixed_ksg says that ties are atoms. As the default, it gets the others spread.
  if (by_default_ && has_atoms() && question.subject == Subject::mutual_information) {
    Treatment treatment{.assumes_density = false, .keeps_atoms = options_->resolution.empty()};
    for (std::size_t c = 0; treatment.keeps_atoms && c < numbers_->dimension(); ++c) {
      treatment.room.push_back(
          is_rounded_beside_atoms(numbers_->rounding(c), sample.rows()) ? everywhere : nowhere);
    }
    return treatment;
  }
  const auto* const cells = dynamic_cast<const FromCells*>(&estimator);
  // Neither cells nor correlations are upset by atoms.
  if (has_atoms() && (cells || dynamic_cast<const GaussianInformation*>(&estimator))) {
    return {.assumes_density = false,
            .step = Measurements::Step::stated,
            .room = Box(numeric_axes_.size(), nowhere)};
  }
  Treatment treatment{!cells && (estimator.needs().density || by_default_)};
  treatment.normal_margins = by_default_ && numbers_ && options_->resolution.empty() &&
                             question.subject == Subject::mutual_information &&
                             !on_far_values(*numbers_, options_->names).empty();
  for (std::size_t i = 0; cells && i < numeric_axes_.size(); ++i) {
    const Binning* const bins =
        numeric_axes_[i] < cells->bins().size() ? cells->bins()[numeric_axes_[i]].get() : nullptr;
    treatment.assumes_density = treatment.assumes_density || (bins && bins->depends_on_sample());
    treatment.room.push_back(room_to_spread(bins ? bins->axis(0) : AxisBins{}));
  }
  if (!treatment.assumes_density || uses_covariance(estimator))
    treatment.step = Measurements::Step::stated;
  return treatment;
}

bool ComparedData::has_equal_samples() const {
  return n() == m() && std::ranges::all_of(sample.columns, [&](const Values& column) {
           return std::equal(column.begin(), column.begin() + n(), column.begin() + n());
         });
}

void ComparedData::require_fit(const Treatment& treatment) const {
  using enum Measurements::Cause;
  if (!numbers_) return;
  const OptionNames& names = options_->names;
  for (std::size_t c = 0; c < numbers_->dimension(); ++c) {
    if (numbers_->extent(c).range.width() > 0 || sample.rows() == 1) continue;
    throw InputError(
        fmt::format("the column '{}' is constant, so it carries no information; leave it out",
                    numbers_->sample().names[c]));
  }
  const bool is_information = question.subject == Subject::mutual_information;
  if (treatment.assumes_density && !shown_codes_.empty()) {
    throw InputError(fmt::format(
        "the whole numbers in {} act as codes, since neighbouring values are no more alike than "
        "distant ones; name no estimator, or give {} and one that takes labels, or {} if they are "
        "measurements",
        in_quotes(shown_codes_), naming(names, "discrete", shown_codes_),
        names.with("resolution", "R")));
  }
  if (!treatment.assumes_density || !numbers_->lacks_density()) return;
  if (is_information && numbers_->cause() == flat) return;
  if (has_equal_samples())
    throw InputError(
        "the two samples are the same rows, and must be independent; give two different ones");
  for (const std::size_t c : numeric_axes_) {
    if (!is_information || !has_few_values(sample.columns[c])) continue;
    throw InputError(
        fmt::format("the column '{}' has at most 3 distinct values, so it is labels and no "
                    "measurement; give {}",
                    sample.names[c], naming(names, "discrete", {sample.names[c]})));
  }
  std::string fault = numbers_->fault();
  if (has_atoms() && !question.knows_reference()) {
    fault = fmt::format("{}; {}, or give {} if that value stands for a missing one",
                        fault.substr(0, fault.find("; ")),
                        has_two_samples()
                            ? "use bins, as in '{type: jensen_shannon, partition: {bins: 8}}'"
                            : "name no estimator, since the default, mixed_ksg, allows for atoms",
                        names.option("missing"));
  }
  if (possible_codes_.empty()) throw InputError(fault);
  const std::size_t remedy = std::min(fault.find("; "), fault.size());
  throw InputError(
      fmt::format("{}; {}{}", fault.substr(0, remedy), advice_on_codes(),
                  remedy < fault.size() ? "; or else" + fault.substr(remedy + 1) : ""));
}

void ComparedData::load(Observation& observation, const Treatment& treatment,
                        int spreadings) const {
  const std::size_t d = dimension();
  std::vector<double> pooled(m() > 0 ? sample.rows() * d : 0);
  const std::span<double> points = m() > 0 ? pooled : observation.reset(n(), d);
  interleave(sample.columns, points);
  if (numbers_ && numbers_->is_rounded(treatment.step)) {
    std::vector<double> moved(sample.rows() * numbers_->dimension());
    interleave(numbers_->sample().columns, moved);
    RandomEngine engine(options_->stream("dither"), 0);
    for (int time = 0; time < spreadings; ++time)
      numbers_->spread(moved, {}, treatment.step, engine, treatment.room);
    for (std::size_t c = 0; c < numeric_axes_.size(); ++c) {
      const ColumnRounding& rounding = numbers_->rounding(c);
      const bool keeps_atoms = treatment.keeps_atoms && rounding.shown();
      for (std::size_t row = 0; row < sample.rows(); ++row) {
        if (keeps_atoms && rounding.is_atom_at(row)) continue;
        points[row * d + numeric_axes_[c]] = moved[row * numeric_axes_.size() + c];
      }
    }
  }
  if (treatment.normal_margins)
    give_normal_margins(points, d, numeric_axes_, options_->stream("margins"));
  if (m() == 0) return;
  observation.second().assign({points.last(m() * d), d});
  observation.assign({points.first(n() * d), d});
}

}  // namespace entrosim
