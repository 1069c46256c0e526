#include "api/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <mutex>

#include "api/loading.hpp"
#include "config/yaml.hpp"
#include "core/build.hpp"
#include "core/interruption.hpp"
#include "core/output_file.hpp"
#include "engine/derive.hpp"
#include "engine/probes.hpp"
#include "engine/scheduler.hpp"
#include "estimators/external.hpp"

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
Study shared_study(const std::function<Node()>& config, Communicator& ranks,
                   const Threads& threads) {
  std::string text;
  if (!ranks.leads()) {
    ranks.broadcast(text);
    return {parse_yaml_value(text, "the leader's config"), threads};
  }
  Study study(config(), threads);
  if (ranks.size() > 1) ranks.broadcast(text = yaml_text(study.config()));
  return study;
}

/// The result file of a run: the work so far, and the right to replace it on disk.
class Checkpointer {
 public:
  Checkpointer(const Study& study, WorkStore probes, const RunOptions& options, Communicator& ranks,
               const Interruption& interruption)
      : ranks_(&ranks), interruption_(&interruption) {
    if (ranks.leads() && !options.output.empty()) {
      output_.emplace(options.output);
      if (output_->exists() && !options.overwrite)
        file = read_for_continuing(options.output, study, options.superseded);
    }
    if (const auto part = changed_probe(file.probes, probes)) fail_changed_estimator(*part);
    file.probes.merge(std::move(probes));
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
    if (ranks.leads()) study.require_runnable(file.work);
    const std::string config = yaml_text(study.config());
    up_to_date = file.complete && file.config == config && file.shards == own;
    caution =
        up_to_date && own.empty() ? note_on_version(file, options.output) : doubt_on_truths(file);
    if (output_ && !up_to_date)
      (file.config.empty() ? require_writable : require_replaceable)(options.output);
    file.experiment = study.experiment().about.name;
    file.config = config;
    file.fingerprint = study.fingerprint();
    file.shard_count = options.shard.count;
    file.shards = own;
    file.complete = false;
    if (ranks.size() == 1) return;
    std::string packed = file.work.pack();
    ranks.broadcast(packed);
    if (!ranks.leads()) file.work = WorkStore::unpack(packed);
  }

  /// Ranks are shards, and this is their merge.
  void collect(WorkStore fresh) {
    for (std::string& build : ranks_->gather(fresh.empty() ? "" : build::description())) {
      if (!build.empty()) file.builds.insert(std::move(build));
    }
    if (ranks_->size() == 1) return file.work.merge(std::move(fresh));
    for (const std::string& packed : ranks_->gather(fresh.pack()))
      file.work.merge(WorkStore::unpack(packed));
  }

  void save() {
    if (output_) output_->replace(encode_study_file(file));
  }

  /// Derives the results and saves the finished file, in the background so that a signal need not
  /// wait for that. Returns the signal if one came first; the file then holds the work alone.
  int finish(const Study& study, const Threads& threads, const RunHooks& hooks, bool has_new_work) {
    std::packaged_task<std::string()> encode([&] {
      Results results = derive_results(study, file.work, threads);
      const std::scoped_lock lock(finishing_);
      check_interruption();
      file.results = std::move(results);
      file.complete = true;
      return output_ ? encode_study_file(file) : "";
    });
    std::future<std::string> bytes = encode.get_future();
    finisher_ =
        start_thread([task = std::make_shared<decltype(encode)>(std::move(encode))] { (*task)(); });
    const auto save_work_alone = [&] {
      interruption_->request();
      const std::scoped_lock lock(finishing_);
      file.results.reset();
      file.complete = false;
      if (has_new_work) save();
    };
    while (bytes.wait_for(50ms) != std::future_status::ready) {
      const int signal = hooks.stop_signal();
      if (signal == 0) continue;
      save_work_alone();
      return signal;
    }
    std::string finished;
    try {
      finished = bytes.get();
    } catch (...) {
      save_work_alone();
      throw;
    }
    if (output_) output_->replace(finished);
    return 0;
  }

  /// Nobody leaves before the leader has saved, since a launcher then kills the rest.
  void close() {
    output_.reset();
    std::string nothing;
    ranks_->broadcast(nothing);
  }

  /// Waits for a `finish` that a signal cut short.
  StudyFile take_file() {
    finisher_ = {};
    return std::move(file);
  }

  StudyFile file;
  /// The file on disk is this very study, finished; it is then left alone.
  bool up_to_date = false;
  std::string caution;  // on the stored work

 private:
  Communicator* ranks_;
  const Interruption* interruption_;
  std::optional<OutputFile> output_;
  std::mutex finishing_;  // guards what `finish` changes in `file`
  std::jthread finisher_;
};

/// Reports progress and saves checkpoints until the work ends, fails or is told to stop.
Status supervise(Scheduler& scheduler, const Effort& total, Checkpointer& checkpointer,
                 Communicator& ranks, double checkpoint_every, const RunHooks& hooks) {
  using Clock = std::chrono::steady_clock;
  auto saved = Clock::now();
  double interval = std::min(checkpoint_every, 1.0);  // an early one, so that `show` has a file
  while (true) {
    const bool ended = scheduler.wait(50ms);
    const bool due =
        ranks.leads() && std::chrono::duration<double>(Clock::now() - saved).count() >= interval;
    const Status all =
        Status{scheduler.progress(), total,      ended ? 0 : 1, scheduler.failure() ? 1 : 0,
               hooks.stop_signal(),  due ? 1 : 0}
            .of_all(ranks);
    if (ranks.leads()) hooks.progress(all.done, all.total);
    if (all.busy == 0 || all.failed > 0 || all.signal != 0) {
      scheduler.stop();
      static_cast<void>(scheduler.wait(200ms));  // a slower block is abandoned
      return all;
    }
    if (all.checkpoint_due == 0) continue;
    checkpointer.collect(scheduler.take_finished());
    try {
      if (!checkpointer.up_to_date) checkpointer.save();
    } catch (const PassingWriteError& error) {
      const std::string_view message = error.what();
      hooks.warn(fmt::format("{}; going on, to save at the next checkpoint",
                             message.substr(0, message.rfind(';'))));
    }
    saved = Clock::now();
    interval = checkpoint_every;
  }
}

}  // namespace

RunOutcome run_study(const std::function<Node()>& config, const RunOptions& options,
                     Communicator& ranks, const RunHooks& hooks) {
  const Interruption interruption;
  const Threads threads(options.threads > 0 ? options.threads : ranks.fair_threads());
  const Study study = shared_study(config, ranks, threads);
  if (ranks.leads() && (options.overwrite || !std::filesystem::exists(options.output)))
    study.require_runnable({});  // before any folder is made
  study.require_room(threads.count());
  WorkStore probes = take_probes(study, threads);
  if (ranks.size() == 1 && hooks.stop_signal() != 0) {
    hooks.released(hooks.stop_signal());
    return {};
  }

  Checkpointer checkpointer(study, std::move(probes), options, ranks, interruption);
  if (!checkpointer.caution.empty()) hooks.warn(checkpointer.caution);
  const bool resumed = !checkpointer.file.work.empty();
  const Agenda agenda(study, checkpointer.file.work,
                      ranks.size() > 1 ? Shard{ranks.rank(), ranks.size()} : options.shard);
  Scheduler scheduler(study, agenda, threads);
  const Status status =
      supervise(scheduler, agenda.effort, checkpointer, ranks, options.checkpoint_every, hooks);
  checkpointer.collect(scheduler.take_finished());
  const std::exception_ptr failure = scheduler.failure();

  // A run that did nothing before it stopped leaves the file as it was.
  const bool has_new_work = !status.done.none() || !scheduler.progress().none();
  const bool finished = ranks.leads() && status.busy == 0 && status.failed == 0;
  auto signal = static_cast<int>(finished ? 0 : status.signal);
  if (checkpointer.up_to_date) {
    checkpointer.file = read_study_file(options.output, Reading::results);
  } else if (finished && options.shard.count == 1) {
    signal = checkpointer.finish(study, threads, hooks, has_new_work);
  } else if (finished || has_new_work) {
    checkpointer.file.complete = finished;
    checkpointer.save();
  }
  checkpointer.close();
  interruption.request();
  hooks.released(failure ? 0 : signal);
  if (failure) std::rethrow_exception(failure);
  return {checkpointer.take_file(), status.done, resumed, threads.count(), checkpointer.up_to_date};
}

}  // namespace entrosim
