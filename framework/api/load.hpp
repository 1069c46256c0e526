#pragma once

#include <filesystem>

#include "report/report.hpp"

namespace entrosim {

/// The results of a study. Those of a checkpoint or shard are derived from its work so far.
struct StudyResults : Results {
  std::string config;      // as it ran
  std::string unfinished;  // how much is done, in words; empty for a finished study
  std::string file;        // empty if they are only in memory
  std::string caution{};   // on the work of an earlier version
};

StudyResults load_results(const std::filesystem::path& path);

/// The config that made a result file, with every override applied.
std::string load_stored_config(const std::filesystem::path& path);

/// The bytes of an HDF5 file with the arrays alone, as the drawing code reads them.
std::string encode_results(Results results);

}  // namespace entrosim
