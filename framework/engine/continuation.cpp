#include "engine/continuation.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <unordered_map>

#include "core/lists.hpp"

namespace entrosim {
namespace {

using Planned = std::unordered_map<std::string, std::vector<const PlannedTask*>>;

/// Names the fields in which a stored key differs from the most similar planned one.
std::string key_difference(const std::string& stored, const Planned& planned) {
  const std::vector<std::string> fields = split(stored, "; ");
  const auto absent_from = [](const std::vector<std::string>& all, std::vector<std::string> some) {
    std::erase_if(some, [&](const std::string& field) { return contains(all, field); });
    return some;
  };
  std::optional<std::pair<std::size_t, std::string_view>> nearest;
  for (const auto& entry : planned) {
    if (!entry.first.starts_with(fields[0] + ";")) continue;
    const std::pair candidate{absent_from(split(entry.first, "; "), fields).size(),
                              std::string_view(entry.first)};
    if (!nearest || candidate < *nearest) nearest = candidate;
  }
  if (!nearest) {
    return fmt::format("it holds '{}' work, which the config does not ask for",
                       fields[0].substr(fields[0].find('=') + 1));
  }
  const std::vector<std::string> other = split(nearest->second, "; ");
  const std::vector<std::string> gone = absent_from(other, fields);
  const std::vector<std::string> instead = absent_from(fields, other);
  if (instead.empty() || (gone.size() == 1 && gone[0].starts_with("n="))) {
    return fmt::format("it holds work for {}, which the config no longer has", join(gone, ", "));
  }
  return fmt::format("it holds work for {}, where the config has {}", join(gone, ", "),
                     join(instead, ", "));
}

/// What the rounds of a study may still come to ask for.
class LaterRounds {
 public:
  explicit LaterRounds(const Study& study) {
    if (!study.has_rounds()) return;
    for (const PlannedCell& cell : study.grid_cells()) {
      for (const PlannedTask& task : cell.tasks) {
        families_.insert(without_n(task.key()));
        std::int64_t& cap = caps_[task.key()];
        cap = std::max(cap, study.series()[cell.series].cap);
      }
    }
  }

  std::int64_t cap(const std::string& key) const { return caps_.contains(key) ? caps_.at(key) : 0; }
  bool may_visit(const std::string& key) const {
    return !families_.empty() && families_.contains(without_n(key));
  }

 private:
  static std::string without_n(const std::string& key) {
    std::vector<std::string> fields = split(key, "; ");
    std::erase_if(fields, [](const std::string& field) { return field.starts_with("n="); });
    return join(fields, "; ");
  }

  std::set<std::string> families_;
  std::map<std::string, std::int64_t> caps_;
};

/// The largest target of each part.
std::map<std::string_view, Slot> largest_slots(std::span<const PlannedTask* const> tasks) {
  std::map<std::string_view, Slot> largest;
  for (const PlannedTask* task : tasks) {
    for (const Demand demand : task->demands) largest[task->slot(demand).part] = task->slot(demand);
  }
  return largest;
}

}  // namespace

WorkComparison compare_work(const Study& study, const WorkStore& stored) {
  if (stored.entries.empty()) return {};
  Planned planned;
  for (const PlannedTask& task : study.tasks()) planned[task.key()].push_back(&task);
  const bool was_finished = std::ranges::any_of(stored.entries, [](const auto& entry) {
    return std::ranges::any_of(entry.second.records.all(), &Stored::reported);
  });
  const LaterRounds later(study);
  WorkComparison found;
  for (const auto& [key, entry] : stored.entries) {
    const auto tasks = planned.find(key);
    std::map<std::string_view, Slot> wanted;
    if (tasks != planned.end()) {
      if (tasks->second[0]->version().revision != entry.version.revision)
        return {other_method_text, true};
      wanted = largest_slots(tasks->second);
    }
    for (const Stored record : entry.records.all()) {
      const Slot& slot = record.slot;
      const auto own = wanted.find(slot.part);
      if (own != wanted.end() && std::max(own->second.target, later.cap(key)) >= slot.target)
        continue;
      if (!record.reported && later.may_visit(key)) continue;
      found.has_surplus = true;
      if (!found.conflict.empty() || (was_finished && !record.reported)) continue;
      if (tasks == planned.end()) {
        found.conflict = key_difference(key, planned);
      } else if (own == wanted.end()) {
        found.conflict = fmt::format(
            "it holds work for {}, which the config no longer has (list it beside any new ones)",
            slot.part);
      } else if (record.reported && !entry.records.find(own->second)) {
        found.conflict = fmt::format("it holds realizations up to {}, and the config asks for {}",
                                     grouped_text(slot.target), grouped_text(own->second.target));
      }
    }
  }
  return found;
}

bool is_part_of(const Study& study, const Study& whole) {
  std::set<std::pair<std::string, std::string_view>> beyond;
  for (const PlannedTask& task : study.tasks()) {
    for (const Demand demand : task.demands) beyond.emplace(task.key(), task.slot(demand).part);
  }
  for (const PlannedTask& task : whole.tasks()) {
    for (const Demand demand : task.demands) beyond.erase({task.key(), task.slot(demand).part});
  }
  return beyond.empty();
}

void start_slots(const Study& study, WorkStore& work) {
  if (work.entries.empty()) return;
  for (const PlannedTask& task : study.tasks()) {
    const WorkStore::Entry& entry = work.at(task.key());
    for (const Demand demand : task.demands) {
      const Slot slot = task.slot(demand);
      if (entry.records.find(slot)) continue;
      if (const Record start = entry.find(slot); !start.blocks.empty())
        work.add(task.key(), entry.version, slot, start);
    }
  }
}

void mark_reported(const Study& study, WorkStore& work) {
  for (auto& [key, entry] : work.entries) {
    for (const Stored own : entry.records.all()) {
      if (own.reported) entry.records.set_reported(own.slot, false);
    }
  }
  for (const PlannedCell& cell : study.grid_cells()) {
    for (const PlannedTask& task : cell.tasks) {
      if (!task.simulated() && task.demands.empty()) continue;
      const auto entry = work.entries.find(task.key());
      for (std::size_t part = 0; entry != work.entries.end() && part < task.parts().size(); ++part)
        entry->second.records.set_reported(task.slot_of(part), true);
    }
  }
}

}  // namespace entrosim
