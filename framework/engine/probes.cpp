#include "engine/probes.hpp"

#include <mutex>

namespace entrosim {
namespace {

bool has_function(const PlannedTask& task) {
  return std::ranges::any_of(task.estimators,
                             [](const EstimatorPart& own) { return !own.function.empty(); });
}

}  // namespace

WorkStore take_probes(const Study& study, const Threads& threads) {
  std::vector<const PlannedCell*> cells;
  for (const PlannedCell& cell : study.cells()) {
    if (std::ranges::any_of(cell.tasks, has_function)) cells.push_back(&cell);
  }
  WorkStore probes;
  std::mutex adding;
  threads.for_each(cells.size(), [&](std::size_t index) {
    const OpenCell opened = study.open(cells[index]->series, cells[index]->n);
    for (auto planned = cells[index]->tasks.begin(); const Task& task : opened.plan.tasks) {
      for (const EstimatorPart& estimator : task.estimators) {
        if (!estimator.probe) continue;
        Record record;
        record.values = estimator.probe().pack();
        const std::scoped_lock lock(adding);
        probes.add(planned->key, 0, planned->slot({estimator.part, 0}), record);
      }
      ++planned;
    }
  });
  return probes;
}

std::optional<std::string> changed_function(const Study& study, const WorkStore& first,
                                            const WorkStore& second) {
  if (first.entries.empty()) return std::nullopt;
  for (const PlannedCell& cell : study.cells()) {
    for (const PlannedTask& task : cell.tasks) {
      for (const EstimatorPart& estimator : task.estimators) {
        const auto one = first.find(task.key, task.slot({estimator.part, 0})).values;
        const auto other = second.find(task.key, task.slot({estimator.part, 0})).values;
        if (one && other && Probe::unpack(*one).differs_from(Probe::unpack(*other)))
          return estimator.function;
      }
    }
  }
  return std::nullopt;
}

}  // namespace entrosim
