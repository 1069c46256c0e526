#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "app/commands.hpp"
#include "app/loading.hpp"
#include "app/process.hpp"
#include "config/yaml.hpp"
#include "core/input.hpp"
#include "core/text.hpp"
#include "storage/files.hpp"

namespace entrosim {
namespace fs = std::filesystem;
namespace {

/// Slurm's default MaxArraySize allows indices up to 1000.
constexpr std::int64_t array_size = 1000;

/// The folder beside the result that holds the frozen config, the scripts, the shards and the logs.
class ShardFolder {
 public:
  ShardFolder(const fs::path& output, std::int64_t count)
      : output_(fs::absolute(output)), path_(output_.string() + ".shards"), count_(count) {}

  [[nodiscard]] const fs::path& path() const { return path_; }
  [[nodiscard]] fs::path shard(std::int64_t index) const {
    return path_ / fmt::format("shard-{}-of-{}.h5", index, count_);
  }

  [[nodiscard]] std::vector<fs::path> shard_files() const {
    std::vector<fs::path> found;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_, absent)) {
      if (entry.path().filename().string().starts_with("shard-") &&
          entry.path().extension() == ".h5")
        found.push_back(entry.path());
    }
    return found;
  }

  /// The program replaces the shell, so that Slurm's SIGTERM reaches it and it can save its work.
  [[nodiscard]] std::string shard_script() const {
    return fmt::format(
        "#!/bin/sh\nshard=$(($1 + SLURM_ARRAY_TASK_ID))\n"
        "exec {} run config.yaml --shard \"$shard/{}\" -o \"shard-$shard-of-{}.h5\"\n",
        program(), count_, count_);
  }

  [[nodiscard]] std::string merge_script(bool overwrite) const {
    return fmt::format(
        "#!/bin/sh\n{} merge shard-*-of-{}.h5 -o {}{} && exit\n"
        "echo \"The study is not merged. The shards' logs are in $PWD. The same 'entrosim "
        "submit'\" \\\n"
        "  \"command, without --overwrite, goes on with the unfinished ones.\" >&2\nexit 1\n",
        program(), count_, shell_word(output_.string()), overwrite ? " --overwrite" : "");
  }

 private:
  static std::string program() {
    const char* command = std::getenv("ENTROSIM_COMMAND");  // the Python package sets it
    return command ? command : shell_word(fs::read_symlink("/proc/self/exe").string());
  }

  fs::path output_;
  fs::path path_;
  std::int64_t count_;
};

void refuse_if_queued(const ShardFolder& folder) {
  if (!fs::exists(folder.path() / "jobs")) return;
  const std::vector<std::string> ours = split(read_bytes(folder.path() / "jobs"), "\n");
  const Finished queue = run_program({"squeue", "--noheader", "--all", "--format=%F"});
  if (queue.status != 0)
    throw RunError(
        "squeue failed, so earlier jobs may still be running; try again when Slurm answers");
  for (const std::string& job : split(queue.output, "\n")) {
    if (job.empty() || std::ranges::find(ours, job) == ours.end()) continue;
    throw InputError(fmt::format(
        "job {} of this study is still in the queue; wait for it, or end it with 'scancel {}'", job,
        join(std::span(ours).first(ours.size() - 1), " ")));
  }
}

std::vector<std::int64_t> unfinished_shards(const ShardFolder& folder, const Study& study,
                                            std::int64_t count, bool afresh) {
  for (const fs::path& file : folder.shard_files()) {
    if (afresh || file.string().ends_with(fmt::format("-of-{}.h5", count))) continue;
    throw InputError(Location::in(file.string()),
                     "the study was submitted with another --shards; keep that number, or start "
                     "afresh with --overwrite");
  }
  const std::string fingerprint = study.fingerprint();
  std::vector<std::int64_t> unfinished;
  for (std::int64_t index = 0; index < count; ++index) {
    if (!afresh && fs::exists(folder.shard(index))) {
      const StudyFile shard = read_for_continuing(folder.shard(index), study);
      if (shard.complete && shard.fingerprint == fingerprint) continue;
    }
    unfinished.push_back(index);
  }
  return unfinished;
}

/// The job's number.
std::string submit_job(const std::vector<std::string>& command) {
  const Finished sent = run_program(command);
  if (sent.status == 127)
    throw RunError(
        "sbatch was not found; run this where Slurm is installed, or see the jobs with --dry-run");
  if (sent.status != 0)
    throw RunError("sbatch refused the job; mend the options after '--', and submit again");
  return sent.output.substr(0, sent.output.find_first_of(";\n"));
}

}  // namespace

void SubmitCommand::execute() const {
  for (const std::string& option : sbatch_options) {
    if (option.starts_with("--array") || option == "-a")
      throw InputError("submit makes the array itself; use --shards in place of " + option);
  }
  const Threads threads(default_threads());
  const Study study(load_config(config.path, config.overrides), threads);
  const fs::path result = output.empty() ? default_output(config.path, {}) : fs::path(output);
  const ShardFolder folder(result, shards);
  std::optional<OutputFile> jobs_file;  // its lock keeps two submissions apart
  if (!dry_run) {
    jobs_file.emplace(folder.path() / "jobs");
    refuse_if_queued(folder);
  }
  if (fs::exists(result) && !overwrite) read_for_continuing(result, study);
  const std::vector<std::int64_t> unfinished = unfinished_shards(folder, study, shards, overwrite);

  const std::map<std::string, std::string> files{{"config.yaml", yaml_text(study.config())},
                                                 {"shard.sh", folder.shard_script()},
                                                 {"merge.sh", folder.merge_script(overwrite)}};
  for (const auto& [name, text] : files) {
    if (!dry_run) {
      OutputFile(folder.path() / name).replace(text);
    } else if (name.ends_with(".sh")) {
      std::cout << fmt::format("# {}\n{}\n", (folder.path() / name).string(), text);
    }
  }
  for (const fs::path& file : folder.shard_files()) {
    if (overwrite && !dry_run) fs::remove(file);
  }

  // The user's options come after the defaults, and before those that the jobs rely on.
  std::vector<std::string> jobs;
  const auto send = [&](const std::string& name, const std::string& log,
                        std::vector<std::string> rest) {
    std::vector<std::string> command{
        "sbatch",
        "--parsable",
        "--requeue",
        "--open-mode=append",
        "--job-name=" + result.stem().string() + name,
        "--output=" + join(split(folder.path().string(), "%"), "%%") + "/" + log};
    command.insert(command.end(), sbatch_options.begin(), sbatch_options.end());
    command.push_back("--chdir=" + folder.path().string());
    command.insert(command.end(), rest.begin(), rest.end());
    if (dry_run) std::cout << shell_line(command) << "\n";
    jobs.push_back(dry_run ? "ARRAY_JOB" : submit_job(command));
    if (jobs_file) jobs_file->replace(join(jobs, "\n") + "\n");
  };
  std::map<std::int64_t, std::vector<std::int64_t>> arrays;
  for (const std::int64_t index : unfinished)
    arrays[index / array_size].push_back(index % array_size);
  for (const auto& [thousand, indices] : arrays) {
    send("", thousand == 0 ? "shard-%a.log" : fmt::format("shard-{}%3a.log", thousand),
         {"--array=" + index_ranges(indices), (folder.path() / "shard.sh").string(),
          std::to_string(thousand * array_size)});
  }
  // afterany, since after a failed task an afterok job would stay pending for ever.
  std::vector<std::string> merge{(folder.path() / "merge.sh").string()};
  if (!jobs.empty()) merge.insert(merge.begin(), "--dependency=afterany:" + join(jobs, ":"));
  send("-merge", "merge.log", merge);
  if (dry_run) return;
  std::cout << (unfinished.empty()
                    ? "All shards are finished.\n"
                    : fmt::format("Submitted shards {} of {} as job {}.\n",
                                  index_ranges(unfinished), shards,
                                  join(std::span(jobs).first(jobs.size() - 1), ", ")))
            << fmt::format("Job {} will merge them into {}, and report in {}.\n", jobs.back(),
                           result.string(), (folder.path() / "merge.log").string());
}

}  // namespace entrosim
