#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Slurm's commands, safe from the variables that would make them filter or add things.
namespace entrosim::slurm {

struct Job {
  std::string id;
  std::string cluster;  // empty for the local one

  /// "ID" or "ID;CLUSTER", as sbatch --parsable prints it.
  static Job parse(const std::string& line);
  std::string text() const;
};

/// What the site allows. Where Slurm does not say, these are its defaults.
struct Limits {
  std::int64_t array_size = 1001;
  std::optional<std::int64_t> job_count;  // of all users together
  std::int64_t jobs_present = 0;

  static Limits read(const std::string& cluster);
};

/// The options for sbatch that a user gave, less those that would hide the job's number. Throws
/// InputError for one that would spoil the jobs.
std::vector<std::string> usable_options(const std::vector<std::string>& given);

/// The one cluster that the options name, if they do.
std::string cluster_in(const std::vector<std::string>& options);

/// Runs an sbatch command. Throws RunError.
Job submit(const std::vector<std::string>& command);

/// The jobs in the queue that are among `known`, or run one of `scripts`. Throws
/// RunError if Slurm does not answer.
std::vector<Job> queued(const std::vector<Job>& known, const std::vector<std::string>& scripts);

/// The command that ends these jobs, which are on one cluster.
std::vector<std::string> cancel_command(const std::vector<Job>& jobs);
/// Whether that worked.
bool cancel(const std::vector<Job>& jobs);

}  // namespace entrosim::slurm
