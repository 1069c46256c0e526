#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "api/loading.hpp"
#include "app/commands.hpp"
#include "app/shard_folder.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "engine/agenda.hpp"
#include "engine/derive.hpp"
#include "engine/probes.hpp"
#include "estimators/external.hpp"

namespace entrosim {
namespace {

/// The union of shards, read one at a time.
class Union {
 public:
  void add(const std::string& path) {
    StudyFile shard;
    try {
      shard = read_study_file(path, Reading::work);
    } catch (const InputError& error) {
      const std::string_view message = error.what();
      problems_.emplace_back(message.substr(0, message.rfind(';')));
      return;
    }
    if (first_.empty()) {
      first_ = path;
      file.experiment = shard.experiment;
      file.config = shard.config;
      file.fingerprint = shard.fingerprint;
      file.shard_count = shard.shard_count;
      file.program_version = shard.program_version;
    }
    const Location where = Location::in(path);
    if (shard.fingerprint != file.fingerprint) {
      throw InputError(
          where,
          fmt::format("it is not of the same study as {}; compare the two with 'entrosim show "
                      "FILE --config', and run every shard with one config",
                      first_));
    }
    if (shard.shard_count != file.shard_count) {
      throw InputError(
          where, fmt::format("its study was cut into {}, and that of {} into {}, so they overlap; "
                             "merge the shards of one cut",
                             counted(shard.shard_count, "shard"), first_, file.shard_count));
    }
    for (const std::int64_t index : shard.shards) {
      if (file.shards.insert(index).second) continue;
      throw InputError(where, fmt::format("shard {}/{} is given twice; leave one copy out", index,
                                          file.shard_count));
    }
    require_same_truths(shard, path);
    if (caution.empty()) caution = doubt_on_truths(shard);
    if (const auto part = changed_probe(shard.probes, file.probes)) {
      throw InputError(where, fmt::format("{} behaved differently here than in {}; run every shard "
                                          "with one function, and give a changed one a new version",
                                          supplied_estimator_in(*part), first_));
    }
    file.probes.merge(std::move(shard.probes));
    try {
      file.work.merge(std::move(shard.work));
    } catch (const InputError& error) {
      throw InputError(where,
                       fmt::format("it overlaps the other files ({}); leave it out", error.what()));
    }
    file.config =
        std::min(file.config, shard.config);  // they may differ in units, say; order has no say
    file.builds.merge(shard.builds);
    if (!shard.complete && shard.shards.size() <= 1)
      problems_.push_back(path + ": its run has not finished");
  }

  /// What is damaged, unfinished or missing, a line each.
  std::string problems() const {
    std::vector<std::string> lines = problems_;
    if (lines.size() > 20) {
      lines.resize(20);
      lines.push_back(fmt::format("and {} more files", problems_.size() - 20));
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

  /// Empty if no file could be read.
  const std::string& first() const { return first_; }

  StudyFile file;
  std::string caution;

 private:
  std::string first_;
  std::vector<std::string> problems_;
};

}  // namespace

void MergeCommand::execute() const {
  OutputFile target(output);
  require_writable(output);
  // Neighbouring shards in turn keep the ranges of realizations few.
  std::vector<std::string> ordered;
  for (const std::string& path : files) {
    if (!std::filesystem::is_directory(path)) ordered.push_back(path);
    for (const std::filesystem::path& shard : shard_files_in(path))
      ordered.push_back(shard.string());
  }
  std::ranges::sort(ordered, {}, [](const std::string& path) {
    return std::pair(path.size(), std::string_view(path));
  });
  Union all;
  for (const std::string& path : ordered) all.add(path);
  if (all.first().empty())
    throw InputError(all.problems() + "there is nothing to merge; give the files of the shards");

  const Threads threads;
  const Study study = study_of(all.file, all.first(), threads);
  StudyFile& merged = all.file;
  if (const auto risk = work_at_risk(study, merged.work); risk && merged.shards.empty())
    throw InputError(Location::in(all.first()), *risk + "; run the study afresh");
  merged.complete = Agenda(study, merged.work).effort.none();
  if (!merged.complete && !partial) {
    throw InputError(fmt::format(
        "{}only {} are done; run those shards again, or merge what there is with --partial",
        all.problems(), share_done(study, merged.work)));
  }
  if (target.exists() && !overwrite) {
    const StudyFile present = read_for_continuing(output, study);
    if (!merged.work.covers(present.work) || changed_probe(present.probes, merged.probes)) {
      throw InputError(Location::in(output),
                       "it holds work that these shards lack; choose another file with -o, or "
                       "replace it with --overwrite");
    }
    require_replaceable(output);
  }
  std::cerr << all.problems() << all.caution << (all.caution.empty() ? "" : "\n");
  if (merged.complete) {
    merged.shards.clear();
    merged.shard_count = 1;
  }
  merged.results = derive_results(study, merged.work, threads);
  target.replace(encode_study_file(merged));
  if (!quiet) print_summary(std::cout, std::move(*merged.results), output);
  if (!merged.complete) {
    std::cerr << fmt::format("Wrote {}, with {}; 'entrosim run CONFIG -o FILE' can finish it.\n",
                             output, share_done(study, merged.work));
  } else if (!quiet) {
    std::cerr << fmt::format("Wrote {} from {}.\n", output, counted(std::ssize(ordered), "file"));
  }
}

}  // namespace entrosim
