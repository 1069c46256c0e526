#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "engine/agenda.hpp"
#include "engine/communicator.hpp"
#include "storage/study_file.hpp"

namespace entrosim {

struct RunOptions {
  std::filesystem::path output;  // if empty, nothing is read or written
  Shard shard;
  int threads = 0;  // 0 for as many as the machine allows
  bool overwrite = false;
  double checkpoint_every = 30;  // seconds
  /// Parts of the stored work, by name, that the caller has replaced and wants redone.
  std::function<bool(const std::string& part)> superseded{};
};

/// How a run keeps in touch with its caller. All are called on the thread that runs it.
struct RunHooks {
  /// Some twenty times a second, with the work of this run.
  std::function<void(const Effort& done, const Effort& total)> progress = [](const Effort&,
                                                                             const Effort&) {};
  /// Something is amiss, and the run goes on.
  std::function<void(const std::string& message)> warn = [](const std::string& /*message*/) {};
  /// The signal that asks the run to stop, or 0. Until the first call the run has touched no file,
  /// so it may just be dropped.
  std::function<int()> stop_signal = [] { return 0; };
  /// The run's work is saved and its file released; `signal` is 0 unless it was stopped. Threads
  /// may still be busy with a slow realization, so a program may exit here rather than wait for
  /// them.
  std::function<void(int signal)> released = [](int /*signal*/) {};
};

struct RunOutcome {
  /// Without results if the run was stopped, was a shard, or was not the leading rank.
  StudyFile file;
  Effort done;           // by this run
  bool resumed = false;  // from stored work
  int threads = 0;
  bool left_alone = false;  // the file, as there was nothing to do
};

/// Runs, resumes or extends a study. `config` is called by the leader only.
RunOutcome run_study(const std::function<Node()>& config, const RunOptions& options,
                     Communicator& ranks, const RunHooks& hooks);

}  // namespace entrosim
