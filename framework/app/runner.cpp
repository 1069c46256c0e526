#include "app/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>

#include "app/loading.hpp"
#include "config/yaml.hpp"
#include "core/build.hpp"
#include "engine/derive.hpp"
#include "engine/scheduler.hpp"
#include "storage/files.hpp"

namespace entrosim {
namespace {

using namespace std::chrono_literals;

/// What each member reports at every tick; summed, it is what the leader tells them all.
struct Status {
  Effort done;
  Effort total;
  std::int64_t busy = 0;
  std::int64_t failed = 0;
  std::int64_t signal = 0;
  std::int64_t checkpoint_due = 0;

  [[nodiscard]] std::string pack() const {
    return {reinterpret_cast<const char*>(this), sizeof(Status)};
  }
  static Status unpack(const std::string& bytes) {
    std::array<char, sizeof(Status)> raw{};
    bytes.copy(raw.data(), raw.size());
    return std::bit_cast<Status>(raw);
  }

  [[nodiscard]] Status of_all(Team& team) const {
    if (team.size() == 1) return *this;
    Status all;
    for (const std::string& packed : team.gather(pack())) {
      const Status one = unpack(packed);
      all = {all.done + one.done,
             all.total + one.total,
             all.busy + one.busy,
             all.failed + one.failed,
             std::max(all.signal, one.signal),
             all.checkpoint_due + one.checkpoint_due};
    }
    std::string packed = all.pack();
    team.broadcast(packed);
    return unpack(packed);
  }
};

/// The leader validates first, so that a bad config is reported once.
Study shared_study(const std::function<Node()>& config, Team& team, const Threads& threads) {
  std::string text;
  if (!team.leads()) {
    team.broadcast(text);
    return {parse_yaml_value(text, "the leader's config"), threads};
  }
  Study study(config(), threads);
  if (team.size() > 1) team.broadcast(text = yaml_text(study.config()));
  return study;
}

/// The result file of a run: the work so far, and the right to replace it on disk.
class Keeper {
 public:
  Keeper(const Study& study, const RunOptions& options, Team& team) : team_(&team) {
    if (team.leads() && !options.output.empty()) {
      output_.emplace(options.output);
      if (output_->exists() && !options.overwrite)
        file = read_for_continuing(options.output, study, options.superseded);
    }
    const std::set<std::int64_t> own =
        options.shard.count > 1 ? std::set{options.shard.index} : std::set<std::int64_t>{};
    if (!own.empty() && !file.config.empty() &&
        (file.shards != own || file.shard_count != options.shard.count)) {
      throw InputError(
          Location::in(options.output.string()),
          fmt::format("it holds other work than shard {}/{}; give each shard its own file, or "
                      "replace this one with --overwrite",
                      options.shard.index, options.shard.count));
    }
    file.experiment = study.experiment().about.name;
    file.config = yaml_text(study.config());
    file.fingerprint = study.fingerprint();
    file.shard_count = options.shard.count;
    file.shards = own;
    file.complete = false;
    if (team.size() == 1) return;
    std::string packed = file.work.pack();
    team.broadcast(packed);
    if (!team.leads()) file.work = WorkStore::unpack(packed);
  }

  /// Ranks are shards, and this is their merge.
  void collect(WorkStore fresh) {
    for (std::string& build : team_->gather(fresh.empty() ? "" : build::description())) {
      if (!build.empty()) file.builds.insert(std::move(build));
    }
    if (team_->size() == 1) return file.work.merge(std::move(fresh));
    for (const std::string& packed : team_->gather(fresh.pack()))
      file.work.merge(WorkStore::unpack(packed));
  }

  void save() const {
    if (output_) output_->replace(encode_study_file(file));
  }

  /// Nobody leaves before the leader has saved, since a launcher then kills the rest.
  void close() {
    output_.reset();
    std::string nothing;
    team_->broadcast(nothing);
  }

  StudyFile file;

 private:
  Team* team_;
  std::optional<OutputFile> output_;
};

/// Reports progress and saves checkpoints until the work ends, fails or is told to stop.
Status supervise(Scheduler& scheduler, const Effort& total, Keeper& keeper, Team& team,
                 double checkpoint_every, const RunHooks& hooks) {
  using Clock = std::chrono::steady_clock;
  auto saved = Clock::now();
  double interval = std::min(checkpoint_every, 1.0);  // an early one, so that `show` has a file
  while (true) {
    const bool ended = scheduler.wait(50ms);
    const bool due =
        team.leads() && std::chrono::duration<double>(Clock::now() - saved).count() >= interval;
    const Status all =
        Status{scheduler.progress(), total,      ended ? 0 : 1, scheduler.failure() ? 1 : 0,
               hooks.stop_signal(),  due ? 1 : 0}
            .of_all(team);
    if (team.leads()) hooks.progress(all.done, all.total);
    if (all.busy == 0 || all.failed > 0 || all.signal != 0) {
      scheduler.stop();
      static_cast<void>(scheduler.wait(200ms));  // a slower block is abandoned
      return all;
    }
    if (all.checkpoint_due == 0) continue;
    keeper.collect(scheduler.take_finished());
    keeper.save();
    saved = Clock::now();
    interval = checkpoint_every;
  }
}

}  // namespace

RunOutcome run_study(const std::function<Node()>& config, const RunOptions& options, Team& team,
                     const RunHooks& hooks) {
  const Threads threads(options.threads > 0 ? options.threads : team.fair_threads());
  const Study study = shared_study(config, team, threads);
  Keeper keeper(study, options, team);
  const bool resumed = !keeper.file.work.empty();
  const Agenda agenda(study, keeper.file.work,
                      team.size() > 1 ? Shard{team.rank(), team.size()} : options.shard);

  Scheduler scheduler(study, agenda, threads);
  Status status =
      supervise(scheduler, agenda.effort, keeper, team, options.checkpoint_every, hooks);
  keeper.collect(scheduler.take_finished());
  std::future<std::optional<Results>> deriving;  // apart, so that a signal need not wait for it
  if (team.leads() && status.busy == 0 && status.failed == 0) {
    try {
      if (options.shard.count == 1) {
        deriving = std::async(std::launch::async, [&] {
          return derive_results(study, keeper.file.work, threads,
                                [&] { return hooks.stop_signal() != 0; });
        });
        bool ready = false;
        while (!ready && hooks.stop_signal() == 0)
          ready = deriving.wait_for(50ms) == std::future_status::ready;
        if (ready) keeper.file.results = deriving.get();
      }
    } catch (...) {
      keeper.save();
      throw;
    }
    keeper.file.complete = options.shard.count > 1 || keeper.file.results;
    status.signal = keeper.file.complete ? 0 : hooks.stop_signal();
  }
  // A run that did nothing before it stopped leaves a finished file as it was.
  if (keeper.file.complete || !status.done.none() || !scheduler.progress().none()) keeper.save();
  keeper.close();
  if (const std::exception_ptr failure = scheduler.failure()) std::rethrow_exception(failure);
  if (status.signal != 0) hooks.stopped(static_cast<int>(status.signal));
  if (deriving.valid()) deriving.wait();
  return {std::move(keeper.file), status.done, resumed, threads.count()};
}

}  // namespace entrosim
