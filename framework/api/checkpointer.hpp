#pragma once

#include "api/run.hpp"
#include "core/interruption.hpp"
#include "core/output_file.hpp"
#include "storage/study_file.hpp"

namespace entrosim {

/// The result file of a run: the work so far, and the right to replace it on disk.
class Checkpointer {
 public:
  /// It refers to all but the probes.
  Checkpointer(Study& study, WorkStore probes, const RunOptions& options, Communicator& ranks,
               const Interruption& interruption);

  /// Ranks are shards, and this is their merge.
  void collect(WorkStore fresh);
  void save();

  /// Once a round's work is collected: plans the next on every rank, and returns whether there is
  /// one.
  bool start_next_round(const Threads& threads);
  /// Derives the results and saves the finished file, in the background so that a signal need not
  /// wait for that. Returns the signal if one came first; the file then holds the work alone.
  int finish(const Threads& threads, const std::function<int()>& stop_signal, bool has_new_work);
  /// Nobody leaves before the leader has saved, since a launcher then kills the rest.
  void close();
  /// Waits for a `finish` that a signal cut short.
  void join() { finisher_ = {}; }

  StudyFile file;
  /// The file on disk is this very study, finished; it is then left alone.
  bool up_to_date = false;
  std::vector<std::string> cautions;  // on the stored work; some may be empty

 private:
  /// Throws InputError if they differ from the file's.
  void add_probes(WorkStore probes);
  /// Throws InputError if the study must not be run, or the file not be replaced.
  void prepare_to_add();
  /// Gives the other ranks the leader's work, and returns whether there is any to share.
  bool share_work(bool any);

  Study& study_;
  const RunOptions& options_;
  Communicator& ranks_;
  const Interruption& interruption_;
  std::optional<OutputFile> output_;
  std::mutex finishing_;  // guards what `finish` changes in `file`
  std::jthread finisher_;
};

}  // namespace entrosim
