#include "report/selection.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "core/error.hpp"
#include "core/interruption.hpp"
#include "core/text.hpp"
#include "report/axis_names.hpp"
#include "report/condition.hpp"

namespace entrosim {
namespace {

/// For each axis of a case, ascending indices of its labels.
using KeptLabels = std::vector<std::vector<std::size_t>>;

std::vector<std::size_t> first_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  return indices;
}

KeptLabels all_labels(const CaseResults& results) {
  return mapped(results.axes, [](const Axis& axis) { return first_indices(axis.labels.size()); });
}

/// The offsets that stay of a row-major array on the axes `over`, in ascending order.
std::vector<std::size_t> kept_offsets(const CaseResults& results,
                                      const std::vector<std::size_t>& over,
                                      const KeptLabels& kept) {
  std::vector<std::size_t> offsets{0};
  for (const std::size_t a : over) {
    std::vector<std::size_t> finer;
    finer.reserve(offsets.size() * kept[a].size());
    for (const std::size_t offset : offsets) {
      for (const std::size_t i : kept[a])
        finer.push_back(offset * results.axes[a].labels.size() + i);
    }
    offsets = std::move(finer);
  }
  return offsets;
}

/// Lists that are empty stay so.
void keep_entries(const std::vector<std::size_t>& indices, auto&... lists) {
  const auto keep = [&](auto& list) {
    if (list.size() <= indices.size()) return;
    list = mapped(indices, [&](std::size_t i) { return list[i]; });
  };
  (keep(lists), ...);
}

/// A figure's data are named NAME_P after their point P of the sweep, which gets a new number.
void keep_figure_data(CaseResults& results, const KeptLabels& kept) {
  const std::vector<std::size_t> points = kept_offsets(results, first_indices(results.swept), kept);
  std::vector<FigureData> remaining;
  for (FigureData& drawn : results.figure_data) {
    const std::size_t digits = drawn.name.rfind('_') + 1;
    const std::size_t point =
        index_in(points, plain_number<std::size_t>(drawn.name.substr(digits)));
    if (point < points.size())
      remaining.push_back(
          {fmt::format("{}{}", drawn.name.substr(0, digits), point), std::move(drawn.columns)});
  }
  results.figure_data = std::move(remaining);
}

/// The case with only those labels, of which every axis has at least one. Its notes all stay.
CaseResults subset(CaseResults results, const KeptLabels& kept) {
  for (QuantityArray& own : results.quantities) {
    check_interruption();
    keep_entries(kept_offsets(results, own.axes, kept), own.value, own.se, own.low, own.high);
  }
  for (Claim& own : results.claims)
    keep_entries(kept_offsets(results, own.axes, kept), own.verdict, own.margin);
  keep_figure_data(results, kept);
  for (auto indices = kept.begin(); Axis & axis : results.axes)
    keep_entries(*indices++, axis.labels, axis.latex, axis.parameters);
  return results;
}

/// The labels that a condition chooses among in one case: those of an axis, or the values of a
/// parameter for the estimators that have it.
struct Candidates {
  Candidates(const CaseResults& results, std::size_t of_axis) : axis(of_axis), results_(&results) {}
  Candidates(const CaseResults& results, std::size_t estimators, const std::string& parameter)
      : Candidates(results, estimators) {
    for (std::size_t i = 0; i < size(); ++i)
      parameters_.push_back(parameter_of(results.axes[axis], i, parameter));
  }

  /// Null for an estimator that lacks the parameter.
  const Label* operator[](std::size_t i) const {
    if (parameters_.empty()) return &results_->axes[axis].labels[i];
    return parameters_[i] ? &*parameters_[i] : nullptr;
  }
  std::size_t size() const { return results_->axes[axis].labels.size(); }

  std::size_t axis;

 private:
  const CaseResults* results_;
  std::vector<std::optional<Label>> parameters_;
};

/// A parameter that is swept for one estimator may be fixed for another.
std::vector<Candidates> candidates_in(const CaseResults& results, const std::string& name) {
  std::vector<Candidates> found;
  const auto axis = find_axis(results, name);
  if (axis) found.emplace_back(results, *axis);
  if (axis && !results.axes[*axis].name.starts_with("estimators.")) return found;
  if (const auto estimators = axis_with_parameter(results, name))
    found.emplace_back(results, *estimators, name);
  return found;
}

/// Strikes out, in each case, the labels that fail the condition.
void strike_out(const Condition& condition, const Results& results, std::vector<KeptLabels>& kept) {
  require_axis(results, condition.axis);
  const auto by_case = mapped(
      results.cases, [&](const CaseResults& one) { return candidates_in(one, condition.axis); });
  std::vector<const Label*> all;
  for (const std::vector<Candidates>& of_case : by_case) {
    for (const Candidates& own : of_case) {
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (own[i]) all.push_back(own[i]);
      }
    }
  }
  const std::set<Label> chosen = condition.choose_among(all);
  for (std::size_t c = 0; c < kept.size(); ++c) {
    for (const Candidates& own : by_case[c])
      std::erase_if(kept[c][own.axis],
                    [&](std::size_t i) { return own[i] && !chosen.contains(*own[i]); });
  }
}

void keep_labels(Results& results, const std::vector<std::string>& where) {
  std::vector<Condition> conditions = conditions_in(where);
  std::erase_if(conditions, [](const Condition& own) { return own.axis == "case"; });
  if (conditions.empty()) return;
  std::vector<KeptLabels> kept = mapped(results.cases, all_labels);
  for (const Condition& condition : conditions) strike_out(condition, results, kept);
  std::vector<CaseResults> remaining;
  for (std::size_t c = 0; c < kept.size(); ++c) {
    if (std::ranges::none_of(kept[c], &std::vector<std::size_t>::empty))
      remaining.push_back(subset(std::move(results.cases[c]), kept[c]));
  }
  if (remaining.empty())
    throw InputError(fmt::format("no case has all of {}; ask for less", join(where, " and ")));
  results.cases = std::move(remaining);
}

template <class Array>
std::vector<std::string> names_in(const Results& results,
                                  std::vector<Array> CaseResults::* arrays) {
  std::set<std::string> names;
  for (const CaseResults& one : results.cases) {
    for (const Array& array : one.*arrays) names.insert(array.name);
  }
  return {names.begin(), names.end()};
}

/// What a table needs to show them stays too: a probability's logarithm, for where it has
/// underflowed, the goal of `n_for`, and which cells missed their `precision`.
template <class Array>
void keep_named(Results& results, std::vector<Array> CaseResults::* arrays,
                const std::vector<std::string>& names, std::string_view kind) {
  if (names.empty()) return;
  const std::vector<std::string> known = names_in(results, arrays);
  std::set<std::string> kept{"precision_missed"};
  for (const std::string& name : names) {
    if (!contains(known, name))
      throw InputError(
          fmt::format("the results have no {} '{}'; {}", kind, name, suggestion(name, known)));
    kept.insert({name, "log10_" + name});
  }
  for (CaseResults& one : results.cases)
    std::erase_if(one.*arrays, [&](const Array& array) {
      return !kept.contains(array.name) && !array.name.starts_with("goal_");
    });
}

/// The axis `realization` goes with them; it is the last, so the others keep their numbers.
void drop_estimates(CaseResults& results) {
  const auto axis = results.axis(realization_axis);
  if (!axis) return;
  std::erase_if(results.quantities,
                [&](const QuantityArray& own) { return contains(own.axes, *axis); });
  results.axes.pop_back();
}

}  // namespace

std::vector<std::string> quantity_names(const Results& results) {
  return names_in(results, &CaseResults::quantities);
}

std::vector<std::string> Selection::cases_among(const std::vector<std::string>& all) const {
  const std::vector<Condition> conditions = conditions_in(where);
  const Condition* on_cases = find_by(conditions, &Condition::axis, "case");
  if (!on_cases) return all;
  const std::vector<Label> labels(all.begin(), all.end());
  const std::set<Label> chosen =
      on_cases->choose_among(mapped(labels, [](const Label& own) { return &own; }));
  std::vector<std::string> names = all;
  std::erase_if(names, [&](const std::string& name) { return !chosen.contains(name); });
  return names;
}

bool Selection::needs_estimates() const {
  return names.empty() ? unnamed_estimates : contains(names, "estimates");
}

void Selection::narrow(Results& results) const {
  const auto chosen = cases_among(mapped(results.cases, &CaseResults::name));
  const std::set<std::string> cases(chosen.begin(), chosen.end());
  std::erase_if(results.cases, [&](const CaseResults& one) { return !cases.contains(one.name); });
  if (checks) {
    keep_named(results, &CaseResults::claims, names, "claim");
  } else {
    keep_named(results, &CaseResults::quantities, names, "quantity");
  }
  if (!needs_estimates()) std::ranges::for_each(results.cases, drop_estimates);
  keep_labels(results, where);
}

}  // namespace entrosim
