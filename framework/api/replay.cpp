#include "api/replay.hpp"

#include <fmt/format.h>

#include "core/allowed.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "engine/continuation.hpp"
#include "storage/study_file.hpp"

namespace entrosim {
namespace {

/// The index of the label that was typed; there need be none if there is only one.
std::size_t chosen_label(const std::vector<Label>& labels, const std::string& typed,
                         const std::string& option) {
  if (typed.empty() && labels.size() == 1) return 0;
  const std::vector<std::string> texts = mapped(labels, label_text);
  auto found = std::ranges::find(texts, typed);
  if (found == texts.end() && !typed.empty() && !std::holds_alternative<std::string>(labels[0])) {
    const double number = read_number(Node::scalar(option, typed, Location::in(option + typed)));
    found =
        std::ranges::find(texts, number, [](const std::string& text) { return evaluate(text); });
  }
  if (found == texts.end())
    throw InputError(fmt::format("the cell is not settled; give {} with one of {}", option,
                                 join_some(texts, 20)));
  return static_cast<std::size_t>(found - texts.begin());
}

}  // namespace

Replay replay(const std::string& file, const CellChoice& cell, std::int64_t realization) {
  checked("realization", as_real(realization), Allowed::from_to(0, as_real(limit::realizations)));
  const StudyFile stored = read_study_file(file, Reading::work);
  const Threads threads;
  const Study study = study_of(stored, file, threads);
  if (stored.has_other_plan || compare_work(study, stored.work).other_method)
    throw InputError(Location::in(file),
                     "it holds work by another version of entrosim, whose draws differ; replay it "
                     "with that version");

  const auto names = mapped(study.cases(), [](const Case& one) -> Label { return one.name(); });
  const std::size_t in_case = chosen_label(names, cell.case_name, "--case");
  std::map<std::string, std::string> at;
  for (const std::string& setting : cell.at)
    at[setting.substr(0, setting.find('='))] = setting.substr(setting.find('=') + 1);
  std::size_t point = 0;
  for (const Axis& axis : study.cases()[in_case].swept()) {
    point = point * axis.labels.size() +
            chosen_label(axis.labels, at[axis.name], "--at " + axis.name + "=");
    at.erase(axis.name);
  }
  if (!at.empty())
    throw InputError(fmt::format("'{}' is not swept; leave out its --at", at.begin()->first));
  const PlannedSeries& series = study.series_of(in_case)[point];
  const auto cells = study.grid_of(series);
  const auto sizes = mapped(cells, [](const PlannedCell& own) -> Label { return own.n; });
  const PlannedCell& chosen = cells[chosen_label(sizes, cell.n, "--n")];
  const std::optional<Replay> replayed = study.open(chosen).cell->replay(realization);
  if (!replayed)
    throw InputError(Location::in(file), fmt::format("the experiment '{}' has no samples to replay",
                                                     stored.experiment));
  return *replayed;
}

}  // namespace entrosim
