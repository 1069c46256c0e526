#include "engine/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/limits.hpp"
#include "core/machine.hpp"
#include "core/text.hpp"

namespace entrosim {
namespace {

/// What a part costs in the plan, the stored work, the result arrays and the file's image.
constexpr double bytes_a_part = 900;

const Experiment& experiment_of(const Node& config) {
  if (!config.is_map())
    config.fail("a config is a map of settings; write one 'key: value' to a line");
  const Node* name = config.find("experiment");
  return Registry<Experiment>::find(
      Node::scalar("experiment", name ? name->word() : "histogram", (name ? *name : config).where));
}

/// Adds `context` to any complaint of `action`, since a shared setting may fail in one cell only.
template <class Action>
void in_context(const std::function<std::string()>& context, const Location& fallback,
                const Action& action) {
  const auto suffix = [&] { return context().empty() ? "" : " (" + context() + ")"; };
  try {
    action();
  } catch (const ValueError& error) {
    throw InputError(fallback, error.what() + suffix());
  } catch (const InputError& error) {
    throw InputError(error.what() + suffix());
  }
}

}  // namespace

Study::Study(Node config, const Threads& threads)
    : config_(std::move(config)),
      experiment_(&experiment_of(config_)),
      cases_(read_cases(config_, experiment_->grids)) {
  units_ = Arguments(config_, experiment_->about.name, experiment_->about.parameters)
               .choice("units", {"nats", "bits"});
  make_series(threads);
  plan_cells(threads);
  assign_keys();
  require_memory(memory(threads.count()), config_.where,
                 "use fewer threads, a smaller n or a smaller sweep");
}

void Study::make_series(const Threads& threads) {
  const auto refuse_beyond = [&](std::size_t cells) {
    if (cells <= limit::cells) return;
    config_.fail(fmt::format("the study has more than {}; split it into several",
                             counted(limit::cells, "cell")));
  };
  for (std::size_t c = 0; c < cases_.size(); ++c) {
    refuse_beyond(series_.size() + cases_[c].points());
    for (std::size_t point = 0; point < cases_[c].points(); ++point)
      series_.push_back({c, point, nullptr});
  }
  require_memory(static_cast<double>(series_.size()) * 4 * bytes_a_part, config_.where,
                 "use a smaller sweep");
  threads.for_each(series_.size(), [&](std::size_t index) {
    PlannedSeries& planned = series_[index];
    const Node settings = cases_[planned.in_case].settings(planned.point);
    in_context([&] { return describe(planned); }, settings.where,
               [&] {
                 Arguments arguments(settings, experiment_->about.name,
                                     experiment_->about.parameters);
                 planned.series = experiment_->make(arguments);
               });
  });
  for (std::size_t index = 0; index < series_.size(); ++index) {
    const std::vector<Axis> axes = series_[index].series->axes();
    const std::vector<Label>& sizes = std::ranges::find(axes, "n", &Axis::name)->labels;
    refuse_beyond(cells_.size() + sizes.size());
    series_[index].first_cell = cells_.size();
    series_[index].cells = sizes.size();
    for (const Label& n : sizes) cells_.push_back({index, std::get<std::int64_t>(n), {}});
  }
}

void Study::plan_cells(const Threads& threads) {
  const auto plan = [&](std::size_t index) {
    PlannedCell& cell = cells_[index];
    in_context([&] { return describe(series_[cell.series], cell.n); }, config_.where,
               [&] {
                 for (Task& task : open(cell)->tasks()) {
                   task.make_simulator = nullptr;
                   task.compute = nullptr;
                   cell.tasks.push_back({std::move(task), "", {}});
                 }
               });
  };
  // The first cell tells whether the plan itself would fit.
  plan(0);
  double parts = 0;
  for (const Task& task : cells_[0].tasks) parts += static_cast<double>(task.parts.size());
  require_memory(parts * bytes_a_part * static_cast<double>(cells_.size()), config_.where,
                 "use a smaller sweep, or coarser grids");
  threads.for_each(cells_.size() - 1, [&](std::size_t index) { plan(index + 1); });
}

void Study::assign_keys() {
  // One key holds one tally, so cells that want different numbers of realizations get copies.
  std::unordered_map<std::string, std::vector<std::int64_t>> targets;
  std::unordered_map<std::string, std::vector<const PlannedTask*>> users;
  for (PlannedCell& cell : cells_) {
    for (PlannedTask& task : cell.tasks) {
      task.stored_key = fmt::format("task={} {}; {}", experiment_->about.name, task.name, task.key);
      std::vector<std::int64_t>& known = targets[task.stored_key];
      const auto copy = std::ranges::find(known, task.realizations) - known.begin();
      if (copy == std::ssize(known)) known.push_back(task.realizations);
      if (copy > 0) task.stored_key += fmt::format("; copy={}", copy);

      std::vector<const PlannedTask*>& earlier = users[task.stored_key];
      std::set<std::string_view> taken;
      for (const PlannedTask* other : earlier)
        taken.insert(other->parts.begin(), other->parts.end());
      for (const std::string& part : task.parts) task.owned.push_back(taken.insert(part).second);
      if (std::ranges::count(task.owned, true) > 0) earlier.push_back(&task);
    }
  }
}

std::string Study::describe(const PlannedSeries& series, std::int64_t n) const {
  const Case& own = cases_[series.in_case];
  std::vector<std::string> words;
  if (config_.find("cases")) words.push_back("case " + own.name());
  if (!own.swept().empty()) words.push_back(own.describe(series.point));
  if (n > 0 && series.cells > 1) words.push_back(fmt::format("n={}", n));
  return join(words, ", ");
}

std::string Study::fingerprint() const {
  std::uint64_t sum = 0;  // a sum, so that the order of cases has no say
  for (const PlannedCell& cell : cells_) {
    for (const PlannedTask& task : cell.tasks) {
      const std::uint64_t key =
          digest(fmt::format("{}; {}; {}", task.stored_key, task.version, task.realizations));
      for (std::size_t i = 0; i < task.parts.size(); ++i) {
        if (task.owned[i]) sum += digest(std::to_string(key) + task.parts[i]);
      }
    }
  }
  return fmt::format("{:016x}", sum);
}

double Study::memory(int threads) const {
  double parts = 0;
  double largest = 0;
  for (const PlannedCell& cell : cells_) {
    for (const PlannedTask& task : cell.tasks) {
      parts += static_cast<double>(task.parts.size());
      const std::int64_t pieces =
          task.simulated() ? (task.realizations - 1) / task.block_size + 1 : std::ssize(task.parts);
      largest = std::max(largest, task.memory * static_cast<double>(std::min<std::int64_t>(
                                                    threads, pieces * std::ssize(cells_))));
    }
  }
  return 30e6 + parts * bytes_a_part + largest;
}

}  // namespace entrosim
