#include "api/run.hpp"

#include <fmt/format.h>

#include "api/checkpointer.hpp"
#include "core/machine.hpp"
#include "core/timing.hpp"
#include "distributions/outside.hpp"
#include "engine/continuation.hpp"
#include "engine/probes.hpp"
#include "engine/scheduler.hpp"

namespace entrosim {
namespace {

using namespace std::chrono_literals;

/// What each rank reports at every tick; summed, it is what the leader tells them all.
struct Status {
  Effort done;
  Effort total;
  std::int64_t busy = 0;
  std::int64_t failed = 0;
  std::int64_t signal = 0;
  std::int64_t checkpoint_due = 0;

  std::string pack() const { return {reinterpret_cast<const char*>(this), sizeof(Status)}; }
  static Status unpack(const std::string& bytes) {
    std::array<char, sizeof(Status)> raw{};
    bytes.copy(raw.data(), raw.size());
    return std::bit_cast<Status>(raw);
  }

  Status of_all(Communicator& ranks) const {
    if (ranks.size() == 1) return *this;
    Status all;
    for (const std::string& packed : ranks.gather(pack())) {
      const Status one = unpack(packed);
      all = {all.done + one.done,
             all.total + one.total,
             all.busy + one.busy,
             all.failed + one.failed,
             std::max(all.signal, one.signal),
             all.checkpoint_due + one.checkpoint_due};
    }
    std::string packed = all.pack();
    ranks.broadcast(packed);
    return unpack(packed);
  }
};

/// The leader validates first, so that a bad config is reported once.
Study shared_study(const Config& config, const RunOptions& options, Communicator& ranks,
                   const Threads& threads) {
  std::string text;
  if (!ranks.leads()) {
    ranks.broadcast(text);
    return {parse_yaml_value(text, "the leader's config"), threads};
  }
  Node settings = config.load(options.output);
  for (const SuppliedFunction& function : options.estimators) function.add_to(settings);
  for (const SuppliedDistribution& own : options.distributions)
    Outside::of(settings)->own_laws.supply(own);
  Study study(std::move(settings), threads);
  if (ranks.size() > 1) ranks.broadcast(text = yaml_text(study.config()));
  return study;
}

/// Reports progress and saves checkpoints until the work ends, fails or is told to stop.
Status supervise(Scheduler& scheduler, const Effort& total, int round, Checkpointer& checkpointer,
                 Communicator& ranks, double checkpoint_every, const RunHooks& hooks) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  auto saved = start;
  double interval = std::min(checkpoint_every, 1.0);  // an early one, so that `show` has a file
  while (true) {
    const bool ended = scheduler.wait(50ms);
    const bool due = ranks.leads() && seconds_since(saved) >= interval;
    const Status all =
        Status{scheduler.progress(), total,      ended ? 0 : 1, scheduler.failure() ? 1 : 0,
               hooks.stop_signal(),  due ? 1 : 0}
            .of_all(ranks);
    if (ranks.leads()) hooks.progress({all.done, all.total, seconds_since(start), round});
    if (all.busy == 0 || all.failed > 0 || all.signal != 0) {
      scheduler.stop();
      scheduler.wait(200ms);  // a slower block is abandoned
      return all;
    }
    if (all.checkpoint_due == 0) continue;
    checkpointer.collect(scheduler.take_finished());
    try {
      if (!checkpointer.up_to_date) checkpointer.save();
    } catch (const PassingWriteError& error) {
      hooks.warn(without_remedy(error) + "; going on, to save at the next checkpoint");
    }
    saved = Clock::now();
    interval = checkpoint_every;
  }
}

}  // namespace

// Nothing measures a computation while it runs, so they count only once the simulations are done.
double Progress::share() const {
  const double computed = total.computations > 0 ? done.computations / total.computations : 1;
  if (total.values == 0) return computed;
  return std::min(done.values / total.values, computed < 1 ? 0.99 : 1);
}

std::string Progress::text() const {
  std::string line = fmt::format("{}{:3.0f}%", round > 0 ? fmt::format("round {}: ", round) : "",
                                 std::floor(100 * share()));
  if (done.realizations > 0)
    line += fmt::format("  {:.3g} realizations/s", done.realizations / seconds);
  if (done.realizations == total.realizations && done.computations < total.computations)
    return line + fmt::format("  {} left",
                              counted(total.computations - done.computations, "exact computation"));
  return share() > 0
             ? line + fmt::format("  {} left", duration_text(seconds * (1 - share()) / share()))
             : line;
}

RunOutcome run_study(const Config& config, const RunOptions& options, const RunHooks& hooks) {
  Shard::parse(fmt::format("{}/{}", options.shard.index, options.shard.count));  // or refuse it
  if (options.output.empty() && options.shard.count > 1)
    throw InputError("a shard is merged from its file; give " + options.names.output);
  Communicator alone;
  Communicator& ranks = options.ranks ? *options.ranks : alone;
  const Interruption interruption;
  const Threads threads(options.threads > 0 ? options.threads : ranks.fair_threads());
  hooks.stage(planning_stage);
  Study study = shared_study(config, options, ranks, threads);
  if (ranks.leads() && (options.overwrite || !std::filesystem::exists(options.output)))
    study.require_runnable({});  // before any folder is made
  study.require_room(threads.count());
  WorkStore probes = take_probes(study, threads);
  if (ranks.size() == 1 && hooks.stop_signal() != 0) {
    hooks.released(hooks.stop_signal());
    return {};
  }

  hooks.stage("reading the stored work");
  Checkpointer checkpointer(study, std::move(probes), options, ranks, interruption);
  for (const std::string& caution : checkpointer.cautions) {
    if (!caution.empty()) hooks.warn(caution);
  }
  const bool resumed = !checkpointer.file.work.entries.empty();
  const Shard share = ranks.size() > 1 ? Shard{ranks.rank(), ranks.size()} : options.shard;
  Agenda agenda;
  std::optional<Scheduler> scheduler;
  Status status;
  Effort done;
  std::exception_ptr refusal;  // of a later round; the work so far is saved first
  for (int round = 1;; ++round) {
    scheduler.reset();
    if (!checkpointer.up_to_date) agenda = Agenda(study, checkpointer.file.work, share);
    scheduler.emplace(study, agenda, threads);
    status = supervise(*scheduler, agenda.effort, study.has_rounds() ? round : 0, checkpointer,
                       ranks, options.checkpoint_every, hooks);
    checkpointer.collect(scheduler->take_finished());
    done = done + status.done;
    if (status.busy > 0 || status.failed > 0 || options.shard.count > 1 || checkpointer.up_to_date)
      break;
    try {
      if (!checkpointer.start_next_round(threads)) break;
    } catch (const std::exception&) {
      refusal = std::current_exception();
    }
    status.busy = 1;
    if (status.signal != 0 || refusal) break;
  }
  const std::exception_ptr failure = refusal ? refusal : scheduler->failure();

  // A run that did nothing before it stopped leaves the file as it was.
  const bool has_new_work = !done.none() || !scheduler->progress().none();
  const bool finished = ranks.leads() && status.busy == 0 && status.failed == 0;
  auto signal = static_cast<int>(finished ? 0 : status.signal);
  hooks.stage(checkpointer.up_to_date                ? "reading the results"
              : finished && options.shard.count == 1 ? "deriving and writing the results"
                                                     : "saving");
  if (scheduler->wait(0ms)) agenda = {};
  release_freed_memory();  // before the results take theirs
  if (checkpointer.up_to_date) {
    if (ranks.leads()) checkpointer.file = read_study_file(options.output, Reading::results);
  } else if (finished && options.shard.count == 1) {
    signal = checkpointer.finish(threads, hooks.stop_signal, has_new_work);
  } else if (finished || has_new_work) {
    checkpointer.file.complete = finished;
    if (finished) mark_reported(study, checkpointer.file.work);
    checkpointer.save();
  }
  checkpointer.close();
  interruption.request();
  hooks.released(failure ? 0 : signal);
  if (failure) std::rethrow_exception(failure);
  checkpointer.join();
  StudyFile& file = checkpointer.file;
  RunOutcome outcome{{}, file.complete, done, resumed, threads.count(), checkpointer.up_to_date};
  if (file.results)
    outcome.results = {std::move(*file.results), file.config, "", options.output.string()};
  return outcome;
}

}  // namespace entrosim
