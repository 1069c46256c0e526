#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/shard.hpp"
#include "engine/study.hpp"
#include "storage/study_file.hpp"

/// From files to configs, studies and results.
namespace entrosim {

/// results/STEM.h5, or results/STEM.shard-I-of-N.h5.
std::filesystem::path default_output(const std::filesystem::path& config, Shard shard);

/// A path under configs/ or examples/ that is not there stands for the installed file of that name.
std::string or_shipped(const std::string& path);

/// A config file with each `--set KEY=VALUE` applied.
Node load_config(const std::string& path, const std::vector<std::string>& overrides);

/// The file's work, if the study can go on from it. Otherwise throws InputError, naming the
/// difference. Parts that are `superseded` are left out.
StudyFile read_for_continuing(const std::filesystem::path& path, const Study& study,
                              const std::function<bool(const std::string&)>& superseded = {});

/// Throws InputError if replacing the result file would override its user: it is read-only, or
/// holds what other programs added.
void require_replaceable(const std::filesystem::path& path);

/// Throws InputError if the file's errors were measured from a truth that this version finds wrong.
void require_same_truths(const StudyFile& file, const std::filesystem::path& path);

/// Unfinished work does not record its truths. Empty unless an earlier version may have had one
/// wrong.
std::string doubt_on_truths(const StudyFile& file);

/// For a finished file of another version: whose its limits are, and how to get today's.
std::string note_on_version(const StudyFile& file, const std::filesystem::path& path);

/// The study that a file was made by.
Study study_of(const StudyFile& file, const std::filesystem::path& path, const Threads& threads);

/// "37% of the realizations (3,700 of 10,000) and 2 of 5 exact values".
std::string share_done(const Study& study, const WorkStore& work);

/// A file's results. Those of a checkpoint or shard are derived from its work so far.
struct Loaded {
  std::string config;
  Results results;
  std::string unfinished;  // how much is done, in words; empty for a finished study
  std::string file;
  std::string caution{};  // on the work of an earlier version
};

Loaded load_results(const std::filesystem::path& path);

}  // namespace entrosim
