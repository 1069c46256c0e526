#include "engine/probes.hpp"

#include <algorithm>
#include <mutex>

namespace entrosim {

WorkStore take_probes(const Study& study, const Threads& threads) {
  std::vector<const PlannedCell*> cells;
  for (const PlannedCell& cell : study.cells()) {
    const auto probed = [](const PlannedTask& task) {
      return !task.supplied_parts.empty() && !task.lacks_function;
    };
    if (std::ranges::any_of(cell.tasks, probed)) cells.push_back(&cell);
  }
  WorkStore probes;
  std::mutex adding;
  threads.for_each(cells.size(), [&](std::size_t index) {
    const std::unique_ptr<Cell> cell = study.open(*cells[index]);
    for (auto planned = cells[index]->tasks.begin(); const Task& task : cell->tasks()) {
      for (const std::size_t part : task.supplied_parts) {
        Record record;
        record.values = task.probe(part).pack();
        const std::scoped_lock lock(adding);
        probes.add(planned->stored_key, 0, task.parts[part], record);
      }
      ++planned;
    }
  });
  return probes;
}

std::optional<std::string> changed_probe(const WorkStore& first, const WorkStore& second) {
  for (const auto& [key, entry] : first.entries()) {
    for (const auto& [part, packed] : entry.parts) {
      const std::optional<std::vector<double>> other = second.find(key, part).values;
      if (other &&
          Probe::unpack(*Record::unpack(packed).values).differs_from(Probe::unpack(*other)))
        return part;
    }
  }
  return std::nullopt;
}

}  // namespace entrosim
