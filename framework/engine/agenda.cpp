#include "engine/agenda.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/text.hpp"

namespace entrosim {
namespace {

std::vector<MissingRange> missing_ranges_of(const PlannedTask& task, const WorkStore& done,
                                            Shard shard) {
  const RangeSet share = shard.share(task.realizations, task.block_size, digest(task.stored_key));
  if (share.empty()) return {};
  std::vector<RangeSet> lacking(task.parts.size());
  std::set<std::int64_t> cuts;
  for (std::size_t part = 0; part < lacking.size(); ++part) {
    if (!task.owned[part]) continue;
    const Record record = done.find(task.stored_key, task.parts[part]);
    lacking[part] = share.without(
        record.short_block.end == task.realizations ? record.realizations() : record.blocks);
    for (const Range range : lacking[part].ranges()) cuts.insert({range.begin, range.end});
  }
  std::vector<MissingRange> missing_ranges;
  std::int64_t begin = 0;
  for (const std::int64_t end : cuts) {
    MissingRange stretch{{begin, end}, {}};
    for (const RangeSet& set : lacking) stretch.wanted.push_back(set.holds(begin));
    if (end > begin && std::ranges::count(stretch.wanted, true) > 0)
      missing_ranges.push_back(std::move(stretch));
    begin = end;
  }
  return missing_ranges;
}

using Planned = std::unordered_map<std::string_view, std::vector<const PlannedTask*>>;

/// Names the fields in which a stored key differs from the most similar planned one.
std::string key_difference(const std::string& stored, const Planned& planned) {
  const std::vector<std::string> fields = split(stored, "; ");
  const auto absent_from = [](const std::vector<std::string>& all, std::vector<std::string> some) {
    std::erase_if(
        some, [&](const std::string& field) { return std::ranges::find(all, field) != all.end(); });
    return some;
  };
  std::optional<std::pair<std::size_t, std::string_view>> nearest;
  for (const auto& entry : planned) {
    if (!entry.first.starts_with(fields[0] + ";")) continue;
    const std::pair candidate{absent_from(split(entry.first, "; "), fields).size(), entry.first};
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

}  // namespace

Agenda::Agenda(const Study& study, const WorkStore& done, Shard shard) {
  std::int64_t computations = 0;  // dealt out to the shards in turn
  for (std::size_t index = 0; index < study.cells().size(); ++index) {
    const std::vector<PlannedTask>& tasks = study.cells()[index].tasks;
    std::vector<Job> jobs;
    for (std::size_t t = 0; t < tasks.size(); ++t) {
      const PlannedTask& task = tasks[t];
      Job job{t, {}, {}};
      if (task.simulated()) job.missing_ranges = missing_ranges_of(task, done, shard);
      for (std::size_t part = 0; !task.simulated() && part < task.parts.size(); ++part) {
        if (!task.owned[part] || computations++ % shard.count != shard.index) continue;
        if (!done.find(task.stored_key, task.parts[part]).values) job.computed.push_back(part);
      }
      double realizations = 0;
      for (const MissingRange& stretch : job.missing_ranges)
        realizations += static_cast<double>(stretch.range.size());
      const auto computed = static_cast<double>(job.computed.size());
      effort = effort + Effort{realizations, computed, (realizations + computed) * task.cost};
      if (realizations + computed > 0) jobs.push_back(std::move(job));
    }
    if (!jobs.empty()) cells.emplace_back(index, std::move(jobs));
  }
}

std::optional<std::string> work_at_risk(const Study& study, const WorkStore& stored) {
  if (stored.empty()) return std::nullopt;
  Planned planned;
  for (const PlannedCell& cell : study.cells()) {
    for (const PlannedTask& task : cell.tasks) planned[task.stored_key].push_back(&task);
  }
  for (const auto& [key, entry] : stored.entries()) {
    const auto found = planned.find(key);
    if (found == planned.end()) return key_difference(key, planned);
    const PlannedTask& task = *found->second.front();
    if (task.version != entry.version) {
      return "it was made by a version of entrosim whose draws differ, so it can be read but not "
             "continued";
    }
    std::set<std::string_view> parts;
    for (const PlannedTask* user : found->second)
      parts.insert(user->parts.begin(), user->parts.end());
    for (const auto& [part, packed] : entry.parts) {
      if (!parts.contains(part))
        return fmt::format(
            "it holds work for {}, which the config no longer has (list it beside any new ones)",
            part);
      const RangeSet done = Record::unpack(packed).realizations();
      if (!done.empty() && done.ranges().back().end > task.realizations) {
        return fmt::format("it holds realizations up to {}, and the config asks for {}",
                           grouped_text(done.ranges().back().end), grouped_text(task.realizations));
      }
    }
  }
  return std::nullopt;
}

}  // namespace entrosim
