#include "engine/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "statistics/estimates.hpp"

namespace entrosim {
namespace {

constexpr std::size_t drawn_points = 12;
constexpr std::size_t unplaced = SIZE_MAX;

std::string reason_text(Withheld reason, const std::set<std::string>& names) {
  const std::map<Withheld, std::string> reasons{
      {Withheld::few_realizations,
       fmt::format("too few realizations count; a mean needs {} and a variance {}",
                   fewest_for_limits, fewest_for_second_moments)},
      {Withheld::heavy_tails,
       "a few realizations carry much of the spread; more realizations help unless the tails are "
       "very heavy"},
      {Withheld::no_spread,
       "every realization gave the same value, and a rarer one may be far from it"},
      {Withheld::rare_component,
       "a component of the mixture was hardly ever drawn; run more realizations"}};
  return fmt::format("no 95% limits (marked ?) for {}, as {}",
                     join_some(std::vector(names.begin(), names.end()), 6), reasons.at(reason));
}

}  // namespace

CaseBuilder::CaseBuilder(std::string name, std::vector<Axis> axes, std::size_t swept,
                         std::string units)
    : results_{std::move(name), std::move(axes), swept, {}, {}, {}, {}}, units_(std::move(units)) {
  for (const Axis& axis : results_.axes) {
    std::map<Label, std::size_t>& indices = indices_.emplace_back();
    for (const Label& label : axis.labels) indices.emplace(label, indices.size());
  }
}

std::string CaseBuilder::place_text(const Position& at) const {
  std::vector<std::string> words;
  for (std::size_t a = 0; a < at.size(); ++a) {
    if (at[a] != unplaced)
      words.push_back(results_.axes[a].name + "=" + label_text(results_.axes[a].labels[at[a]]));
  }
  return join(words, " ");
}

std::size_t CaseBuilder::false_alarm_risks() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      pending_, [](const Pending& one) { return one.comparison.risks_false_alarm(); }));
}

CaseResults CaseBuilder::take(std::size_t risks_in_study) {
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto& [comparison, claim, offset] = pending_.front();
    const auto [verdict, margin] = comparison.decide(claim->verdict.size(), risks_in_study);
    claim->verdict[offset] = verdict;
    claim->margin[offset] = std::isnan(margin) ? missing : margin;
  }
  for (auto& entry : quantities_) results_.quantities.push_back(std::move(entry.second));
  for (auto& entry : claims_) results_.claims.push_back(std::move(entry.second));
  for (auto& entry : figure_data_) results_.figure_data.push_back(std::move(entry.second));
  const auto add_note = [&](const std::string& text, const std::set<Position>& positions) {
    std::vector<std::string> places;
    for (const Position& at : positions) places.push_back(place_text(at));
    std::erase(places, "");
    results_.notes.push_back(places.empty() ? text
                                            : fmt::format("{}: {}", join_some(places, 4), text));
  };
  for (const auto& [reason, where] : withheld_)
    add_note(reason_text(reason, where.first), where.second);
  for (const auto& [text, positions] : notes_) add_note(text, positions);
  return std::move(results_);
}

Recorder::Recorder(CaseBuilder& builder, const Position& swept, std::size_t point)
    : builder_(&builder), position_(swept), axes_(swept.size()), point_(point) {
  position_.resize(builder.results_.axes.size(), unplaced);
  std::iota(axes_.begin(), axes_.end(), 0);
}

Recorder Recorder::at(std::string_view axis, const Label& label) const {
  const auto index = builder_->results_.axis(axis);
  if (!index) throw std::logic_error(fmt::format("the axis '{}' was not declared", axis));
  Recorder narrower = *this;
  narrower.position_[*index] = builder_->indices_[*index].at(label);
  narrower.axes_.insert(std::ranges::upper_bound(narrower.axes_, *index), *index);
  return narrower;
}

Recorder Recorder::without_units() const {
  Recorder plain = *this;
  plain.has_units_ = false;
  return plain;
}

double Recorder::unit_factor(const Quantity& quantity) const {
  return has_units_ && builder_->units_ == "bits" ? std::pow(std::numbers::log2e, quantity.nats)
                                                  : 1;
}

template <class Array>
Array& Recorder::array_in(std::map<std::string, Array, std::less<>>& arrays,
                          const Quantity& quantity) const {
  auto found = arrays.find(quantity.name);
  if (found == arrays.end()) {
    if (builder_->results_.axis(quantity.name)) {
      throw std::logic_error(fmt::format("'{}' names both an axis and a result", quantity.name));
    }
    found = arrays.emplace(quantity.name, Array{}).first;
    static_cast<Labelled&>(found->second) = {std::string(quantity.name),
                                             std::string(quantity.meaning), "", axes_};
  }
  Array& array = found->second;
  if (array.axes != axes_)
    throw std::logic_error(fmt::format("'{}' is put with varying axes", quantity.name));
  if (has_units_ && quantity.nats != 0 && array.unit.empty()) {
    array.unit = quantity.nats == 1 ? builder_->units_
                                    : fmt::format("{}^{}", builder_->units_, quantity.nats);
  }
  return array;
}

void Recorder::put(const Quantity& quantity, const Estimate& estimate) const {
  if (!estimate.known()) return;
  const Estimate shown = estimate.scaled(unit_factor(quantity));
  const std::size_t size = builder_->results_.size(axes_);
  const std::size_t offset = builder_->results_.offset(axes_, position_);
  const std::scoped_lock lock(builder_->writing_);
  QuantityArray& array = array_in(builder_->quantities_, quantity);
  if (estimate.lacks_limits() && !quantity.name.starts_with("log10_")) {
    builder_->withheld_[estimate.withheld].first.emplace(quantity.name);
    builder_->withheld_[estimate.withheld].second.insert(position_);
  }
  array.value.resize(size, missing);
  array.value[offset] = shown.value + 0.0;  // not −0
  if (std::isnan(shown.low)) return;
  for (std::vector<double>* errors : {&array.se, &array.low, &array.high})
    errors->resize(size, missing);
  array.se[offset] = std::isnan(shown.se) ? missing : shown.se;  // NaNs differ in their bits
  array.low[offset] = shown.low;
  array.high[offset] = shown.high;
}

void Recorder::put_probability(const Quantity& quantity, const Estimate& estimate,
                               double log_scale) const {
  Estimate plain = estimate.scaled(std::exp(log_scale));
  if (estimate.high > 0 && plain.high == 0)
    plain.high = std::numeric_limits<double>::denorm_min();  // it is not certain
  put(quantity, plain);
  const std::string name = fmt::format("log10_{}", quantity.name);
  const std::string meaning = fmt::format("log10 of {}", quantity.name);
  put({name, meaning}, log10_of(estimate, log_scale));
}

void Recorder::judge(const Quantity& claim, const Comparison& comparison) const {
  const std::size_t size = builder_->results_.size(axes_);
  const std::size_t offset = builder_->results_.offset(axes_, position_);
  const std::scoped_lock lock(builder_->writing_);
  Claim& array = array_in(builder_->claims_, claim);
  array.verdict.resize(size, Verdict::none);
  array.margin.resize(size, missing);
  builder_->pending_.push_back({comparison.scaled(unit_factor(claim)), &array, offset});
}

void Recorder::note(const std::string& text) const {
  const std::scoped_lock lock(builder_->writing_);
  builder_->notes_[text].insert(position_);
}

void Recorder::note_failures(std::int64_t failures, std::int64_t first) const {
  const CaseResults& results = builder_->results_;
  std::vector<std::string> command{"entrosim", "replay", "FILE"};
  if (results.name != "default") command.push_back("--case=" + results.name);
  for (const std::size_t a : axes_) {
    const std::string setting =
        results.axes[a].name + "=" + label_text(results.axes[a].labels[position_[a]]);
    if (a < results.swept || results.axes[a].name == "n")
      command.push_back((a < results.swept ? "--at=" : "--") + setting);
  }
  note(fmt::format(
      "{} failed, and the results leave them out; see the first with: {} --realization={}",
      counted(failures, "realization"), shell_line(command), first));
}

bool Recorder::keeps_figure_data() const { return point_ < drawn_points; }

void Recorder::put_figure_data(FigureData drawn) const {
  if (!keeps_figure_data() || drawn.columns.empty() || drawn.columns[0].second.empty()) return;
  drawn.name += fmt::format("_{}", point_);
  const std::scoped_lock lock(builder_->writing_);
  builder_->figure_data_.emplace(drawn.name, std::move(drawn));
}

}  // namespace entrosim
