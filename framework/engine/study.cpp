#include "engine/study.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "config/yaml.hpp"
#include "core/limits.hpp"
#include "core/machine.hpp"
#include "core/phrase.hpp"
#include "core/text.hpp"
#include "core/timing.hpp"
#include "distributions/outside.hpp"
#include "engine/agenda.hpp"

namespace entrosim {
namespace {

/// The memory of a cell and of a part: in the plan, the stored work and the result arrays.
constexpr double bytes_a_cell = 1100, bytes_a_part = 300;
constexpr double program_bytes = 15e6;
/// A study of up to so many series makes each only once.
constexpr std::size_t recent_series = 512;
/// Making a series again twice must cost little beside the work on it. Timing changes no result.
constexpr double slow_series_seconds = 1e-3;
/// Consecutive series that one thread plans, and which share what is equal among them.
constexpr std::size_t most_in_a_run = 256;

const Experiment& experiment_of(const Node& config) {
  if (!config.is_map())
    config.fail("a config is a map of settings; write one 'key: value' to a line");
  const Node* name = config.find("experiment");
  return Registry<Experiment>::find(
      Node::scalar("experiment", name ? name->word() : "histogram", (name ? *name : config).where));
}

/// "a.b: [1, 2]" for the list that was given for a single value; empty if it is not below `node`.
std::string path_to(const ListForValue& error, const Node& node) {
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const Node& child = node.children[i];
    const std::string step = node.is_map() ? child.key : std::to_string(i);
    if (node.is_map() && error.is_about(child))
      return fmt::format("{}: {}", step, yaml_line(child));
    if (const std::string rest = path_to(error, child); !rest.empty()) return step + "." + rest;
  }
  return "";
}

/// Adds `context` to any complaint of `action`, since a shared setting may fail in one cell only.
auto in_context(const auto& context, const auto& settings, const auto& action) {
  const auto suffix = [&] { return context().empty() ? "" : " (" + context() + ")"; };
  try {
    return action();
  } catch (const ValueError& error) {
    throw InputError(settings().where, error.what() + suffix());
  } catch (const ListForValue& error) {
    const std::string swept = path_to(error, settings());
    throw InputError(error.what() +
                     (swept.empty() ? "" : ", or try each by adding sweep: {" + swept + "}") +
                     suffix());
  } catch (const InputError& error) {
    throw InputError(error.what() + suffix());
  }
}

/// A config that names no experiment is a histogram study, which its author may not know.
void require_named_experiment(const Node& config, const Experiment& assumed) {
  if (config.find("experiment")) return;
  const auto takes = [](const Experiment& experiment, const Node& entry) {
    return find_by(experiment.about.parameters, &Parameter::name, entry.key) != nullptr;
  };
  for (const Node& entry : config.children) {
    std::vector<std::string> owners;
    for (const auto& [name, experiment] : Registry<Experiment>::all()) {
      if (takes(experiment, entry)) owners.push_back(fmt::format("'experiment: {}'", name));
    }
    if (takes(assumed, entry) || owners.empty()) continue;
    throw InputError(entry.key_where,
                     fmt::format("'{}' is not a key of the default experiment, {}; add {}",
                                 entry.key, assumed.about.name, join(owners, " or ")));
  }
}

void require_few_cells(std::size_t cells, const Node& config) {
  if (cells <= limit::cells) return;
  config.fail(fmt::format("the study has more than {}; split it into several",
                          counted(limit::cells, "cell")));
}

}  // namespace

struct Study::ByThread : tbb::enumerable_thread_specific<RecentComponents> {};

Study::Study(Node config, const Threads& threads)
    : config_(std::move(config)),
      experiment_(&experiment_of(config_)),
      outside_(Outside::of(config_)) {
  const Node settings = outside_->settings(config_);
  cases_ = read_cases(settings, experiment_->grids);
  require_named_experiment(settings, *experiment_);
  units_ = Arguments(settings, experiment_->about.name, experiment_->about.parameters)
               .choice("units", {"nats", "bits"});
  for (std::size_t c = 0; c < cases_.size(); ++c) {
    require_few_cells(series_.size() + cases_[c].points(), config_);
    for (std::size_t point = 0; point < cases_[c].points(); ++point) series_.push_back({c, point});
  }
  recent_ = std::vector<Recent>(std::min(recent_series, series_.size()));
  if (series_.size() > recent_series) components_ = std::make_shared<ByThread>();
  require_plan_fits(threads);
  plan_cells(threads);
  outside_->record_in(config_);
  share_work();
  if (std::ranges::any_of(series_,
                          [](const PlannedSeries& own) { return own.cap > 0 || own.searches; }))
    first_round_ = fingerprint();
}

bool Study::add_cells(std::vector<PlannedCell> cells) {
  std::set<std::pair<std::size_t, CellRequest>> known;
  for (const PlannedCell& cell : cells_) known.emplace(cell.series, cell);
  const std::size_t before = cells_.size();
  for (PlannedCell& cell : cells) {
    if (!known.emplace(cell.series, cell).second) continue;
    const PlannedSeries& planned = series_[cell.series];
    const auto grid = std::span(cells_).subspan(planned.first_cell, planned.cells);
    if (cell.focus.empty()) std::swap(cell, *std::ranges::find(grid, cell.n, &PlannedCell::n));
    cells_.push_back(std::move(cell));
  }
  if (cells_.size() > before) share_work();
  return cells_.size() > before;
}

void Study::share_work() {
  std::vector<PlannedTask*> tasks;
  for (PlannedCell& cell : cells_) {
    for (PlannedTask& task : cell.tasks) tasks.push_back(&task);
  }
  demands_ = share_tasks(tasks);
}

RecentComponents* Study::recent_components() const {
  return components_ ? &components_->local() : nullptr;
}

OpenSeries Study::make_series(const PlannedSeries& planned) const {
  const RecentComponents::Use use(recent_components());
  const Node settings = cases_[planned.in_case].settings(planned.point);
  return in_context([&] { return describe(planned); }, [&] { return Node(settings); },
                    [&] {
                      Arguments arguments(settings, experiment_->about.name,
                                          experiment_->about.parameters);
                      return OpenSeries{experiment_->make(arguments), arguments.key()};
                    });
}

std::shared_ptr<const OpenSeries> Study::open(std::size_t series) const {
  if (series_[series].kept) return series_[series].kept;
  const bool needed_once = components_ && series_[series].cells <= 1;
  if (needed_once) return std::make_shared<const OpenSeries>(make_series(series_[series]));
  Recent& recent = recent_[series % recent_.size()];
  const std::scoped_lock lock(recent.making);
  if (recent.index != series) {
    recent.series = std::make_shared<const OpenSeries>(make_series(series_[series]));
    recent.index = series;
  }
  return recent.series;
}

OpenCell Study::open(const std::shared_ptr<const OpenSeries>& series,
                     const CellRequest& request) const {
  const RecentComponents::Use use(recent_components());
  OpenCell opened{series, Plan(series->series->settings(), series->key, request)};
  opened.cell = series->series->cell(opened.plan);
  return opened;
}

// The first series of each case tells how many cells it has, and the first cell how large they are.
void Study::require_plan_fits(const Threads& threads) {
  std::atomic<std::size_t> cells = 0;
  threads.for_each(cases_.size(), [&](std::size_t c) {
    const auto first = std::ranges::lower_bound(series_, c, {}, &PlannedSeries::in_case);
    first->kept = std::make_shared<const OpenSeries>(make_series(*first));
    first->cells = first->kept->series->settings().sizes.size();
    cells += first->cells * cases_[c].points();
  });
  require_few_cells(cells, config_);
  double parts = 0;
  const PlannedCell first = plan_cell(0, {open(0)->series->settings().sizes[0]});
  for (const PlannedTask& task : first.tasks) parts += as_real(task.parts().size());
  require_memory((bytes_a_cell + parts * bytes_a_part) * as_real(cells.load()), config_.where,
                 "use a smaller sweep, or coarser grids");
}

PlannedCell Study::plan_cell(std::size_t series, const CellRequest& request,
                             const PlannedCell* neighbour) const {
  const PlannedSeries& own = series_[series];
  Plan plan = in_context([&] { return describe(own, request.n); },
                         [&] { return cases_[own.in_case].settings(own.point); },
                         [&] { return open(open(series), request).plan; });
  PlannedCell cell{
      {plan.n, plan.realizations, std::move(plan.focus)}, series, {}, std::move(plan.refusal)};
  cell.tasks.reserve(plan.tasks.size());
  for (Task& task : plan.tasks) {
    const std::size_t t = cell.tasks.size();
    task.key =
        std::string(Phrase{"task=", experiment_->about.name, " ", task.name, "; ", task.key});
    const bool beside = neighbour && t < neighbour->tasks.size();
    cell.tasks.push_back(planned_task(std::move(task), beside ? &neighbour->tasks[t] : nullptr));
  }
  return cell;
}

void Study::plan_cells(const Threads& threads) {
  const auto share = series_.size() / (16 * static_cast<std::size_t>(threads.count()));
  const std::size_t length = std::clamp<std::size_t>(share, 1, most_in_a_run);
  std::vector<std::vector<PlannedCell>> runs((series_.size() + length - 1) / length);
  std::atomic<std::size_t> count = 0;
  threads.for_each(runs.size(), [&](std::size_t r) {
    std::vector<PlannedCell>& cells = runs[r];
    for (std::size_t s = r * length; s < std::min(series_.size(), (r + 1) * length); ++s) {
      PlannedSeries& planned = series_[s];
      const bool was_kept = planned.kept != nullptr;
      const double seconds = seconds_of([&] {
        planned.kept = open(s);
        const CommonSettings& settings = planned.kept->series->settings();
        const std::vector<std::int64_t>& sizes = settings.sizes;
        planned.cap = settings.precision ? settings.realizations : 0;
        planned.searches = planned.kept->series->searches();
        planned.cells = sizes.size();
        require_few_cells(count += sizes.size(), config_);
        const std::size_t first = cells.size();
        cells.resize(first + sizes.size());
        const bool like_the_last = first > 0 && series_[s - 1].cells == sizes.size();
        threads.for_each(sizes.size(), [&](std::size_t i) {
          cells[first + i] = plan_cell(s, {sizes[i], std::min(planned.cap, Precision::first_round)},
                                       like_the_last ? &cells[first + i - sizes.size()] : nullptr);
        });
      });
      std::vector<Axis> axes = planned.kept->series->axes();
      planned.axes = s > r * length && axes == *series_[s - 1].axes
                         ? series_[s - 1].axes
                         : std::make_shared<const std::vector<Axis>>(std::move(axes));
      if (!was_kept && seconds < slow_series_seconds) planned.kept = nullptr;
    }
  });
  cells_.reserve(count);
  for (std::vector<PlannedCell>& run : runs)
    for (PlannedCell& cell : std::exchange(run, {})) cells_.push_back(std::move(cell));
  for (std::size_t first = 0; PlannedSeries & planned : series_)
    planned.first_cell = std::exchange(first, first + planned.cells);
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
  for (const PlannedTask& task : tasks()) {
    const std::uint64_t key = digest(task.key());
    for (const Demand demand : task.demands) {
      const Slot slot = task.slot(demand);
      const std::array<std::int64_t, 6> fields{static_cast<std::int64_t>(key),
                                               task.version().draws,
                                               task.version().revision,
                                               static_cast<std::int64_t>(digest(slot.part)),
                                               slot.revision,
                                               slot.target};
      sum += digest({reinterpret_cast<const char*>(fields.data()), sizeof fields});
    }
  }
  const std::string own = fmt::format("{:016x}", sum);
  return is_past_first_round() ? first_round_ + "+" + own : own;
}

void Study::require_runnable(const WorkStore& done) const {
  const auto laws = outside_->own_laws.used();
  const auto lacking = std::ranges::find(laws, false, &OwnLaw::can_draw);
  if (lacking != laws.end() && !Agenda(*this, done).effort.none())
    config_.fail(only_python_draws((*lacking)->label()));
  for (const PlannedCell& cell : cells_) {
    if (!cell.refusal.empty()) {
      in_context([&] { return describe(series_[cell.series], cell.n); }, [&] { return config_; },
                 [&] { throw InputError(cell.refusal); });
    }
    for (const PlannedTask& task : cell.tasks) {
      const auto unfinished = [&](const EstimatorPart& estimator) {
        return !estimator.function.empty() && !task.is_done(estimator.part, done.at(task.key()));
      };
      if (!task.outline->lacks_function || std::ranges::none_of(task.estimators(), unfinished))
        continue;
      config_.fail(
          "this study has an estimator written in Python, which only Python can run; call "
          "entrosim.run(CONFIG, estimators={...}) there. On a cluster, give each task shard=(I, N) "
          "and an output= of its own, then join the files with 'entrosim merge'");
    }
  }
}

void Study::require_room(int threads) const {
  require_memory(memory(threads), config_.where,
                 "use fewer threads, a smaller n or a smaller sweep, or keep fewer estimates");
}

// At worst the threads are busy with the largest blocks of the study.
double Study::memory(int threads) const {
  double bytes = program_bytes + bytes_a_cell * as_real(cells_.size());
  std::map<double, std::int64_t, std::greater<>> blocks_of_size;
  for (const PlannedTask& task : tasks()) {
    bytes += bytes_a_part * as_real(task.parts().size()) + task.workload().stored_bytes;
    std::int64_t& blocks = blocks_of_size[task.workload().bytes];
    blocks += task.simulated() ? (task.realizations() - 1) / task.workload().block_size + 1
                               : std::ssize(task.parts());
    blocks = std::min<std::int64_t>(blocks, threads);
  }
  for (std::int64_t idle = threads; const auto& [size, blocks] : blocks_of_size) {
    bytes += size * as_real(std::min(idle, blocks));
    idle -= std::min(idle, blocks);
  }
  return bytes;
}

}  // namespace entrosim
