#include "api/merge.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "core/output_file.hpp"
#include "engine/agenda.hpp"
#include "engine/continuation.hpp"
#include "engine/derive.hpp"
#include "engine/probes.hpp"
#include "engine/rounds.hpp"
#include "storage/continuing.hpp"

namespace entrosim {
namespace {

bool draws_differ(const WorkStore& one, const WorkStore& other) {
  const std::optional<int> first = one.draws();
  const std::optional<int> second = other.draws();
  return first && second && first != second;
}

/// The union of shards, read one at a time.
class Union {
 public:
  void add(const std::string& path, const OptionNames& names) {
    StudyFile shard;
    try {
      shard = read_study_file(path, Reading::work, study ? &*study : nullptr);
    } catch (const InputError& error) {
      problems_.push_back(without_remedy(error));
      return;
    }
    if (first.empty()) {
      first = path;
      file.experiment = shard.experiment;
      file.config = shard.config;
      file.fingerprint = shard.fingerprint;
      file.shard_count = shard.shard_count;
      study.emplace(study_of(shard, path, threads));
    }
    const Location where = Location::in(path);
    if (first_round_of(shard.fingerprint) != first_round_of(file.fingerprint)) {
      throw InputError(
          where, fmt::format("it is not of the same study as {}; compare the two with 'entrosim "
                             "show FILE --config', and run every shard with one config and program",
                             first));
    }
    if (shard.shard_count != file.shard_count) {
      throw InputError(where,
                       fmt::format("its study was cut into {}, and that of {} into {}, so they "
                                   "overlap; merge the shards of one cut",
                                   counted(shard.shard_count, "shard"), first, file.shard_count));
    }
    if (draws_differ(shard.work, file.work)) {
      throw InputError(where,
                       fmt::format("it and {} are by versions of entrosim whose draws differ; run "
                                   "every shard with one version",
                                   first));
    }
    for (const std::int64_t index : shard.shards) {
      if (file.shards.insert(index).second) continue;
      throw InputError(where, fmt::format("shard {}/{} is given twice; leave one copy out", index,
                                          file.shard_count));
    }
    require_same_truths(shard, path, names);
    if (caution.empty()) caution = doubt_on_truths(shard);
    if (const auto change = find_change(*study, shard.probes, file.probes)) {
      const bool of_truth = change->of == Change::Of::truth;
      throw InputError(
          where, fmt::format("the {} '{}' {} here than in {}; run every shard with {}",
                             change->of == Change::Of::law ? "law" : "estimator", change->name,
                             of_truth ? "had another truth" : "behaved differently", first,
                             of_truth ? "one program"
                                      : "one function, and give a changed one a new version"));
    }
    finished_by_other_plan_ &= shard.has_other_plan && shard.complete;
    file.probes.merge(std::move(shard.probes));
    try {
      file.work.merge(std::move(shard.work));
    } catch (const InputError& error) {
      throw InputError(where,
                       fmt::format("it overlaps the other files ({}); leave it out", error.what()));
    }
    if (shard.config < file.config) {  // they may differ in units, say; order has no say
      file.config = shard.config;
      study.emplace(study_of(shard, path, threads));
    }
    file.builds.merge(shard.builds);
    if (!shard.complete && shard.shards.size() <= 1)
      problems_.push_back(path + ": its run has not finished");
  }

  /// What is damaged, unfinished or missing, a line each.
  std::string problems() const {
    std::vector<std::string> lines = problems_;
    constexpr std::size_t most = 20;
    if (lines.size() > most) {
      lines.resize(most);
      lines.push_back(fmt::format("and {} more files", problems_.size() - most));
    }
    std::vector<std::int64_t> absent;
    for (std::int64_t index = 0; !file.shards.empty() && index < file.shard_count; ++index) {
      if (!file.shards.contains(index)) absent.push_back(index);
    }
    if (!absent.empty()) {
      lines.push_back(fmt::format("missing: shard{} {} of {}", absent.size() > 1 ? "s" : "",
                                  index_ranges(absent), file.shard_count));
    }
    return lines.empty() ? "" : join(lines, "\n") + "\n";
  }

  bool is_complete() const {
    const bool has_all = file.shards.empty() || std::ssize(file.shards) == file.shard_count;
    return (finished_by_other_plan_ && has_all) || Agenda(*study, file.work).effort.none();
  }

  const Threads threads;
  std::optional<Study> study;
  StudyFile file;
  std::string first;  // the path of the first file that could be read
  std::string caution;

 private:
  std::vector<std::string> problems_;
  bool finished_by_other_plan_ = true;  // every file so far
};

std::string next_round_text(const Study& study, const StudyFile& merged,
                            const std::filesystem::path& output) {
  const Agenda agenda(study, merged.work);
  return fmt::format(
      "This round of the study is merged into {0}, and {1} in {2} are still to run.\n"
      "Run all {3} again, each into its own file as before, with --after {0} (in Python, after=); "
      "then merge again.\nOr finish the study on one machine: entrosim run CONFIG -o {0}",
      shell_word(output.string()), agenda.effort.text(), counted(agenda.cells.size(), "cell"),
      counted(merged.shard_count, "shard"));
}

}  // namespace

Merged merge_shards(const std::vector<std::string>& paths, const MergeOptions& options) {
  const std::filesystem::path& output = options.output;
  OutputFile target(output);
  require_writable(output);
  // Neighbouring shards in turn keep the ranges of realizations few.
  std::vector<std::string> ordered;
  for (const std::string& path : paths) {
    if (!std::filesystem::is_directory(path)) ordered.push_back(path);
    for (const std::filesystem::path& shard : shard_files_in(path))
      ordered.push_back(shard.string());
  }
  std::ranges::sort(ordered, {}, [](const std::string& path) {
    return std::pair(path.size(), std::string_view(path));
  });
  Union all;
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    options.on_stage(fmt::format("reading file {} of {}", i + 1, ordered.size()));
    all.add(ordered[i], options.names);
  }
  if (all.first.empty())
    throw InputError(all.problems() + "there is nothing to merge; give the files of the shards");

  Study& study = *all.study;
  StudyFile& merged = all.file;
  require_precision_quantity(study, merged.work);
  plan_rounds(study, merged.work, all.threads);
  if (study.has_rounds()) merged.fingerprint = study.fingerprint();
  if (const WorkComparison found = compare_work(study, merged.work);
      found.other_method && merged.shards.empty())
    throw InputError(Location::in(all.first), found.conflict + "; run the study afresh");
  merged.complete = all.is_complete();
  const bool other_draws = merged.work.has_other_draws();
  const std::string done = merged.complete ? "" : share_done(study, merged.work);
  const bool round_ends =
      !merged.complete && study.has_rounds() && all.problems().empty() && !merged.shards.empty();
  if (!merged.complete && !options.partial && !round_ends) {
    throw InputError(fmt::format(
        "{}only {} are done; run those shards again{}, or merge what there is with --partial",
        all.problems(), done, other_draws ? " with the version of entrosim that began them" : ""));
  }
  start_slots(study, merged.work);
  if (target.exists() && !options.overwrite) {
    StudyFile present = read_for_continuing(output, study, options.names);
    if (draws_differ(merged.work, present.work) || !merged.work.covers(present.work) ||
        find_change(study, present.probes, merged.probes))
      throw InputError(Location::in(output.string()), "it holds work that these shards lack; " +
                                                          options.names.elsewhere_or_afresh());
    require_replaceable(output, options.names);
    merged.work.fill_from(present.work);
    merged.probes.fill_from(present.probes);
  }
  if (merged.complete) {
    merged.shards.clear();
    merged.shard_count = 1;
    mark_reported(study, merged.work);
  }
  options.on_stage("deriving and writing the results");
  merged.results = derive_results(study, merged.work, all.threads);
  target.replace(encode_study_file(merged));
  if (round_ends && !options.partial) throw InputError(next_round_text(study, merged, output));
  return {{std::move(*merged.results), merged.config, done, output.string(),
           all.problems() + all.caution + (all.caution.empty() ? "" : "\n")},
          ordered.size(),
          other_draws};
}

std::vector<std::filesystem::path> shard_files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> found;
  std::error_code absent;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator(folder, absent)) {
    if (fnmatch("shard-+([0-9])-of-+([0-9]).h5", entry.path().filename().c_str(), FNM_EXTMATCH) ==
        0)
      found.push_back(entry.path().lexically_normal());
  }
  return found;
}

}  // namespace entrosim
