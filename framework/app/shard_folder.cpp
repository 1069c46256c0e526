#include "app/shard_folder.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <cstdlib>
#include <set>

#include "core/input.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "engine/agenda.hpp"
#include "storage/study_file.hpp"

namespace entrosim {
namespace fs = std::filesystem;
namespace {

/// It holds the digest of the result that may be replaced.
constexpr std::string_view consent_file = "replaces";

std::string program() {
  const char* command = std::getenv("ENTROSIM_COMMAND");  // the Python package sets it
  return command ? command : shell_word(fs::read_symlink("/proc/self/exe").string());
}

/// Throws InputError unless the study can go on from the shard.
StudyFile read_shard(const fs::path& path, const Study& study, std::int64_t count) {
  constexpr std::string_view afresh = "or delete the shards that differ by adding --overwrite";
  StudyFile shard = read_study_file(path, Reading::work);
  if (shard.shard_count != count || shard.shards.size() != 1) {
    throw InputError(
        Location::in(path.string()),
        fmt::format("the study was submitted with another --shards; give --shards {}, {}",
                    shard.shard_count, afresh));
  }
  if (const auto risk = work_at_risk(study, shard.work)) {
    throw InputError(
        Location::in(path.string()),
        fmt::format("{}; undo that change, choose another file with -o, {}", *risk, afresh));
  }
  return shard;
}

}  // namespace

std::vector<fs::path> shard_files_in(const fs::path& folder) {
  std::vector<fs::path> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    if (fnmatch("shard-+([0-9])-of-+([0-9]).h5", entry.path().filename().c_str(), FNM_EXTMATCH) ==
        0)
      found.push_back(entry.path().lexically_normal());
  }
  return found;
}

ShardFolder::ShardFolder(const fs::path& result, std::int64_t count)
    : result_(fs::absolute(result)), path_(result_.string() + ".shards"), count_(count) {}

// The program replaces the shell, so that Slurm's SIGTERM reaches it and it can save its work.
std::string ShardFolder::shard_script() const {
  return fmt::format(
      "#!/bin/sh\nshard=$(($1 + SLURM_ARRAY_TASK_ID))\n{}"
      "exec {} run config.yaml --shard \"$shard/{}\" -o \"shard-$shard-of-{}.h5\"\n",
      defeats_slurms_logs() ? "exec >>\"shard-$shard.log\" 2>&1\n" : "", program(), count_, count_);
}

std::string ShardFolder::merge_script(bool overwrite) const {
  return fmt::format(
      "#!/bin/sh\n{}{} merge . -o {}{} && exec rm -f {}\n"
      "printf '%s\\n' \"The study is not merged. The shards' logs are in $PWD.\" \\\n"
      "  \"The same 'entrosim submit' command goes on with the unfinished ones.\" >&2\nexit 1\n",
      defeats_slurms_logs() ? "exec >>merge.log 2>&1\n" : "", program(),
      shell_word(result_.string()), overwrite ? " --overwrite" : "", consent_file);
}

std::string ShardFolder::slurm_output(const std::string& log) const {
  return defeats_slurms_logs() ? "/dev/null" : join(split(path_.string(), "%"), "%%") + "/" + log;
}

std::string ShardFolder::result_digest() const {
  return fmt::format("{:016x}\n", digest(fs::exists(result_) ? read_bytes(result_) : ""));
}

bool ShardFolder::may_replace_result() const {
  return fs::exists(path_ / consent_file) && read_bytes(path_ / consent_file) == result_digest();
}

void ShardFolder::allow_replacing_result(bool allowed) const {
  if (allowed) return OutputFile(path_ / consent_file).replace(result_digest());
  fs::remove(path_ / consent_file);
}

ShardFolder::Survey ShardFolder::survey(const Study& study, Keep keep) const {
  const std::string fingerprint = study.fingerprint();
  Survey found;
  std::set<std::int64_t> finished;
  for (const fs::path& file : shard_files_in(path_)) {
    try {
      if (keep != Keep::none) {
        const StudyFile shard = read_shard(file, study, count_);
        if (shard.complete && shard.fingerprint == fingerprint)
          finished.insert(*shard.shards.begin());
        found.resumes = true;
        continue;
      }
    } catch (const InputError&) {
      if (keep == Keep::all_or_refuse) throw;
    }
    found.unwanted.push_back(file);
  }
  for (std::int64_t index = 0; index < count_; ++index) {
    if (!finished.contains(index)) found.unfinished.push_back(index);
  }
  return found;
}

}  // namespace entrosim
