#include "app/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "app/process.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace entrosim::slurm {
namespace {

/// A submission from inside another job must not take that job's number of CPUs.
Finished run(std::vector<std::string> command, const std::string& cluster = "",
             bool quiet = false) {
  if (!cluster.empty()) command.insert(command.begin() + 1, "--clusters=" + cluster);
  return run_program(std::move(command), quiet,
                     {"SQUEUE_", "SCANCEL_", "SBATCH_ARRAY_INX=", "SLURM_CPUS_PER_TASK=",
                      "SRUN_CPUS_PER_TASK=", "SLURM_TRES_PER_TASK="});
}

std::optional<std::int64_t> setting_in(const std::string& config, const std::string& name) {
  const std::size_t start =
      config.find_first_not_of(" =", std::min(config.find(name), config.size()) + name.size());
  std::int64_t value = 0;
  if (start == std::string::npos ||
      std::from_chars(&config[start], config.data() + config.size(), value).ec != std::errc{})
    return std::nullopt;
  return value;
}

/// sbatch takes any unambiguous start of a long option, and runs of short ones such as -HQ.
bool is_option(const std::string& word, std::string_view name, std::size_t shortest, char letter) {
  const std::string start = word.substr(0, word.find('='));
  if (start.starts_with("--")) return start.size() >= shortest && name.starts_with(start);
  const std::size_t after_flags = word.find_first_not_of("HOsvWQ", 1);
  return word.starts_with('-') && after_flags < word.size() && word[after_flags] == letter;
}

}  // namespace

Job Job::parse(const std::string& line) {
  const std::vector<std::string> fields = split(line, ";");
  return {fields[0], fields.size() > 1 ? fields[1] : ""};
}

std::string Job::text() const { return cluster.empty() ? id : id + ";" + cluster; }

// Each task of an array counts as a job, and so does a job that has ended but is still remembered.
Limits Limits::read(const std::string& cluster) {
  const std::string config = run({"scontrol", "show", "config"}, cluster, true).output;
  Limits limits;
  limits.array_size = std::min(setting_in(config, "MaxArraySize").value_or(limits.array_size),
                               setting_in(config, "max_array_tasks").value_or(INT64_MAX));
  limits.job_count = setting_in(config, "MaxJobCount");
  if (!limits.job_count) return limits;
  limits.jobs_present = std::ranges::count(
      run({"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%i"}, cluster,
          true)
          .output,
      '\n');
  return limits;
}

std::vector<std::string> usable_options(const std::vector<std::string>& given) {
  std::vector<std::string> options;
  for (std::string word : given) {
    if (is_option(word, "--array", 4, 'a')) {
      throw InputError(
          fmt::format("submit makes the array itself; in place of {}, give --shards N before '--', "
                      "and --max-running N to throttle it",
                      word));
    }
    if (is_option(word, "--test-only", 4, '\0'))
      throw InputError("with --test-only no job would be sent; give --dry-run before '--' instead");
    if (is_option(word, "--quiet", 4, '\0')) continue;
    if (word.starts_with('-') && word.find_first_not_of("HOsvWQ", 1) == std::string::npos)
      std::erase(word, 'Q');
    if (word != "-") options.push_back(std::move(word));
  }
  return options;
}

std::string cluster_in(const std::vector<std::string>& options) {
  std::string names;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string& word = options[i];
    if (word != "--clusters" && !word.starts_with("--clusters=") && !word.starts_with("-M"))
      continue;
    const std::size_t value = word.starts_with("-M") ? 2 : std::string_view("--clusters=").size();
    names = word.size() > value ? word.substr(value) : options[std::min(i + 1, options.size() - 1)];
  }
  return names.find(',') == std::string::npos ? names : "";
}

Job submit(const std::vector<std::string>& command) {
  const Finished sent = run(command);
  if (sent.status == 127)
    throw RunError(
        "sbatch was not found; run this where Slurm is installed, or see the jobs with --dry-run");
  if (sent.status != 0)
    throw RunError(
        "sbatch refused a job, for the reason above; mend the options after '--', or use fewer "
        "--shards if the site limits your jobs, and submit again");
  for (const std::string& line : split(sent.output, "\n")) {  // a site may print more
    Job job = Job::parse(line);
    if (!job.id.empty() && job.id.find_first_not_of("0123456789") == std::string::npos) return job;
  }
  throw RunError(
      "sbatch printed no job number; look for a stray job with squeue, remove any option after "
      "'--' that silences sbatch, and submit again");
}

std::vector<Job> queued(const std::vector<Job>& known, const std::vector<std::string>& scripts) {
  const std::string cluster = known.empty() ? "" : known[0].cluster;
  const Finished queue = run({"squeue", "--noheader", "--all", "--format=%F %o"}, cluster);
  if (queue.status != 0)
    throw RunError(
        "squeue failed, so earlier jobs may still be running; try again when Slurm answers");
  std::set<std::string> found;
  for (const std::string& line : split(queue.output, "\n")) {
    const std::string id = line.substr(0, line.find(' '));
    const auto runs = [&](const std::string& script) {
      return line.starts_with(id + " " + script);
    };
    if (find_by(known, &Job::id, id) || std::ranges::any_of(scripts, runs)) found.insert(id);
  }
  return mapped(found, [&](const std::string& id) { return Job{id, cluster}; });
}

std::vector<std::string> cancel_command(const std::vector<Job>& jobs) {
  std::vector<std::string> command{"scancel"};
  if (!jobs[0].cluster.empty()) command.push_back("--clusters=" + jobs[0].cluster);
  for (const Job& job : jobs) command.push_back(job.id);
  return command;
}

bool cancel(const std::vector<Job>& jobs) { return run(cancel_command(jobs)).status == 0; }

}  // namespace entrosim::slurm
