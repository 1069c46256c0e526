#include "engine/derive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "core/text.hpp"
#include "distributions/outside.hpp"
#include "engine/case_builder.hpp"
#include "engine/continuation.hpp"
#include "engine/rounds.hpp"

namespace entrosim {
namespace {

/// A figure draws at most so many cases, and points of a sweep.
constexpr std::size_t drawn_views = 12;

/// Gives the label at `index` what one point of a sweep says of it. A parameter on which the points
/// disagree loses its value.
void describe_label(Axis& axis, std::size_t index, bool is_new, const Axis& own, std::size_t i) {
  if (!own.latex.empty() || !axis.latex.empty()) axis.latex.resize(axis.labels.size());
  if (!own.latex.empty() && is_new) axis.latex[index] = own.latex[i];
  if (own.parameters.empty() && axis.parameters.empty()) return;
  axis.parameters.resize(axis.labels.size());
  std::vector<std::string> agreed = split(own.parameters.empty() ? "" : own.parameters[i], "; ");
  const std::vector<std::string> earlier = split(axis.parameters[index], "; ");
  for (std::string& one : agreed) {
    if (!is_new && !contains(earlier, one)) one.resize(one.find('=') + 1);
  }
  axis.parameters[index] = join(agreed, "; ");
}

/// The given axes, then each own axis with the labels that any point of the case's sweep has:
/// numbers in ascending order, and text in the order given.
std::vector<Axis> case_axes(const Study& study, std::size_t index, std::vector<Axis> axes) {
  const std::size_t swept = axes.size();
  const std::vector<Axis>* last = nullptr;
  std::map<std::string, std::map<Label, std::size_t>> seen;
  for (const PlannedSeries& planned : study.series_of(index)) {
    if (std::exchange(last, planned.axes.get()) == planned.axes.get()) continue;
    for (const Axis& own : *planned.axes) {
      auto axis = std::ranges::find(axes, own.name, &Axis::name);
      if (axis == axes.end()) axis = axes.insert(axes.end(), {own.name, {}});
      std::map<Label, std::size_t>& indices = seen[own.name];
      for (std::size_t i = 0; i < own.labels.size(); ++i) {
        const auto [entry, is_new] = indices.try_emplace(own.labels[i], indices.size());
        if (is_new) axis->labels.push_back(own.labels[i]);
        describe_label(*axis, entry->second, is_new, own, i);
      }
    }
  }
  std::erase_if(axes, [](const Axis& axis) { return axis.labels.empty(); });
  for (Axis& axis : std::span(axes).subspan(swept)) {
    if (!std::holds_alternative<std::string>(axis.labels[0])) std::ranges::sort(axis.labels);
  }
  return axes;
}

}  // namespace

std::any report_cell(const Study& study, const PlannedCell& cell,
                     const std::shared_ptr<const OpenSeries>& series, const WorkStore& work,
                     const Recorder& out, Errors errors) {
  if (!cell.refusal.empty()) out.note(cell.refusal);
  std::vector<std::vector<Outcomes::Found>> found;
  found.reserve(cell.tasks.size());
  std::optional<std::int64_t> fewest;
  for (const PlannedTask& task : cell.tasks) {
    const WorkStore::Entry& stored = work.at(task.key());
    if (stored.records.size() > 0 && stored.version.revision != task.version().revision)
      out.note(fmt::format("{}; run it afresh", other_method_text));
    found.emplace_back().reserve(task.parts().size());
    for (std::size_t part = 0; part < task.parts().size(); ++part) {
      const Slot slot = task.slot_of(part);
      Record record = stored.find(slot);
      KeptValues kept =
          stored.kept.empty() ? KeptValues() : stored.kept_in(slot, record.realizations());
      std::optional<std::vector<double>> values = std::move(record.values);
      found.back().push_back({std::move(record).total(), std::move(values),
                              task.workload().rare_points, std::move(kept)});
      if (task.simulated())
        fewest = std::min(fewest.value_or(INT64_MAX), found.back().back().tally.realizations());
    }
  }
  if (fewest)
    out.put({"realizations_done", "the realizations behind the cell's simulated numbers"},
            as_real(*fewest));
  return study.open(series, cell).cell->report(Outcomes(std::move(found), errors), out);
}

Results derive_results(const Study& study, const WorkStore& work, const Threads& threads) {
  std::deque<CaseBuilder> builders;
  for (const Case& own : study.cases()) {
    builders.emplace_back(own.name(), case_axes(study, builders.size(), own.swept()),
                          own.swept().size(), study.units(),
                          builders.size() < drawn_views ? drawn_views : 0);
  }
  const bool python_draws = std::ranges::any_of(study.outside().own_laws.used(),
                                                [](const auto& law) { return !law->table(); });
  threads.for_each(study.series().size(), [&](std::size_t index) {
    const PlannedSeries& planned = study.series()[index];
    Recorder out(builders[planned.in_case], planned.point);
    if (python_draws) out = out.without_replay();
    const std::shared_ptr<const OpenSeries> opened = study.open(index);
    std::vector<std::any> summaries(planned.cells);
    threads.for_each(planned.cells, [&](std::size_t i) {
      const PlannedCell& cell = study.grid_of(planned)[i];
      summaries[i] = report_cell(study, cell, opened, work, out.at("n", cell.n));
      if (planned.cap > 0) report_stopping(study, cell, work, out.at("n", cell.n));
    });
    if (planned.searches) report_search(study, index, summaries, work, out);
    opened->series->conclude(std::move(summaries), out);
  });
  Results results{study.experiment().about.name, study.units(), {}, study.experiment().summary};
  std::size_t risks = 0;
  for (const CaseBuilder& builder : builders) risks += builder.false_alarm_risks();
  for (std::size_t c = 0; c < builders.size(); ++c)
    results.cases.emplace_back(builders[c].take(risks)).latex = study.cases()[c].latex();
  return results;
}

void rehearse_reports(const Study& study, std::span<const PlannedCell* const> cells,
                      const WorkStore& work) {
  std::map<std::size_t, CaseBuilder> builders;  // of one point each
  for (const PlannedCell* cell : cells) {
    const std::size_t in_case = study.series()[cell->series].in_case;
    if (!builders.contains(in_case))
      builders.try_emplace(in_case, "", case_axes(study, in_case, {}), 0, study.units(), 0);
    report_cell(study, *cell, study.open(cell->series), work,
                Recorder(builders.at(in_case), 0).at("n", cell->n));
  }
}

}  // namespace entrosim
