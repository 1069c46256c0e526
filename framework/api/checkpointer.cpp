#include "api/checkpointer.hpp"

#include <fmt/format.h>

#include <future>

#include "core/build.hpp"
#include "engine/continuation.hpp"
#include "engine/derive.hpp"
#include "engine/probes.hpp"
#include "engine/rounds.hpp"
#include "storage/continuing.hpp"

namespace entrosim {

Checkpointer::Checkpointer(Study& study, WorkStore probes, const RunOptions& options,
                           Communicator& ranks, const Interruption& interruption)
    : study_(study), options_(options), ranks_(ranks), interruption_(interruption) {
  const auto superseded = [&](const Slot& slot) {
    return std::ranges::any_of(options.estimators, [&](const SuppliedFunction& own) {
      return own.supersedes(std::string(slot.part));
    });
  };
  if (!options.after.empty() && options.shard.count == 1)
    throw InputError(
        fmt::format("{} is for a shard; to go on with the merged file here, give it as {}",
                    options.names.option("after"), options.names.output));
  if (!options.after.empty())
    plan_rounds(study, read_study_file(options.after, Reading::work, &study).work, Threads());
  if (ranks.leads() && !options.output.empty()) {
    output_.emplace(options.output);
    if (output_->exists() && !options.overwrite)
      file = read_for_continuing(options.output, study, options.names, superseded);
  }
  const Shard shard = options.shard;
  const std::set<std::int64_t> own =
      shard.count > 1 ? std::set{shard.index} : std::set<std::int64_t>{};
  if (!own.empty() && !file.config.empty() &&
      (file.shards != own || file.shard_count != shard.count)) {
    throw InputError(Location::in(options.output.string()),
                     fmt::format("it holds other work than shard {}/{}; give each shard its "
                                 "own file, or replace this one with {}",
                                 shard.index, shard.count, options.names.overwrite));
  }
  up_to_date = file.shards == own && holds_finished(file, study);
  if (!up_to_date && file.work.has_other_draws() &&
      Agenda(study, file.work, shard).effort.realizations > 0)
    require_todays_draws(file, options.output, options.names.elsewhere_or_afresh());
  if (study.is_past_first_round()) probes = take_probes(study, Threads());
  add_probes(std::move(probes));
  cautions = {up_to_date && own.empty()
                  ? caution_on_finished(file, study, options.output, options.names)
                  : doubt_on_truths(file)};
  if (ranks.leads() && !up_to_date) prepare_to_add();
  file.shard_count = shard.count;
  file.shards = own;
  up_to_date = !share_work(!up_to_date);
}

bool Checkpointer::share_work(bool any) {
  if (ranks_.size() == 1) return any;
  std::string packed = any ? file.work.pack() : "";
  ranks_.broadcast(packed);
  if (ranks_.leads() || packed.empty()) return !packed.empty();
  file.work = WorkStore::unpack(packed);
  plan_rounds(study_, file.work, Threads());
  return true;
}

bool Checkpointer::start_next_round(const Threads& threads) {
  if (!study_.has_rounds()) return false;
  if (ranks_.leads()) require_precision_quantity(study_, file.work);
  const bool goes_on = ranks_.leads() && plan_rounds(study_, file.work, threads);
  if (goes_on) {
    start_slots(study_, file.work);
    file.fingerprint = study_.fingerprint();
    study_.require_room(threads.count());
    add_probes(take_probes(study_, threads));
  }
  return share_work(goes_on);
}

void Checkpointer::add_probes(WorkStore probes) {
  const bool other_samples = file.work.has_other_draws();  // on which a function returns otherwise
  if (other_samples && up_to_date) return;
  if (other_samples) forget_function_probes(probes);
  if (const auto change = find_change(study_, file.probes, probes)) {
    if (change->of == Change::Of::function) fail_changed_function(change->name);
    if (change->of == Change::Of::law) {
      throw InputError(Location::in(options_.output.string()),
                       fmt::format("the law '{}' has changed since its stored work was done; undo "
                                   "the change, give a Law a new version to redo that work, {}",
                                   change->name, options_.names.elsewhere_or_afresh()));
    }
    throw InputError(Location::in(options_.output.string()),
                     fmt::format("its errors of '{}' were measured from another truth than "
                                 "today's; raise that estimator's revision, {}",
                                 change->name, options_.names.elsewhere_or_afresh()));
  }
  file.probes.merge(std::move(probes));
}

void Checkpointer::prepare_to_add() {
  study_.require_runnable(file.work);
  if (compare_work(study_, file.work).has_surplus)
    cautions.push_back(
        fmt::format("{} also keeps work that this config does not ask for; the config that does "
                    "can go on from it.",
                    options_.output.string()));
  if (output_ && file.config.empty()) require_writable(options_.output);
  if (output_ && !file.config.empty()) require_replaceable(options_.output, options_.names);
  start_slots(study_, file.work);
  file.experiment = study_.experiment().about.name;
  file.config = yaml_text(study_.config());
  file.fingerprint = study_.fingerprint();
  file.complete = false;
}

void Checkpointer::collect(WorkStore fresh) {
  for (std::string& build : ranks_.gather(fresh.entries.empty() ? "" : build::description())) {
    if (!build.empty()) file.builds.insert(std::move(build));
  }
  if (ranks_.size() == 1) return file.work.merge(std::move(fresh));
  for (const std::string& packed : ranks_.gather(fresh.pack()))
    file.work.merge(WorkStore::unpack(packed));
}

void Checkpointer::save() {
  if (output_) output_->replace(encode_study_file(file));
}

int Checkpointer::finish(const Threads& threads, const std::function<int()>& stop_signal,
                         bool has_new_work) {
  std::packaged_task<ByteSource()> encode([&] {
    Results results = derive_results(study_, file.work, threads);
    const std::scoped_lock lock(finishing_);
    check_interruption();
    file.results = std::move(results);
    file.complete = true;
    mark_reported(study_, file.work);
    return output_ ? encode_study_file(file) : ByteSource();
  });
  std::future<ByteSource> bytes = encode.get_future();
  finisher_ =
      start_thread([task = std::make_shared<decltype(encode)>(std::move(encode))] { (*task)(); });
  const auto save_work_alone = [&] {
    interruption_.request();
    const std::scoped_lock lock(finishing_);
    file.results.reset();
    file.complete = false;
    if (has_new_work) save();
  };
  while (bytes.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    const int signal = stop_signal();
    if (signal == 0) continue;
    save_work_alone();
    return signal;
  }
  ByteSource finished;
  try {
    finished = bytes.get();
  } catch (...) {
    save_work_alone();
    throw;
  }
  if (output_) output_->replace(finished);
  return 0;
}

void Checkpointer::close() {
  output_.reset();
  std::string nothing;
  ranks_.broadcast(nothing);
}

}  // namespace entrosim
