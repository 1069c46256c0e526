#include "api/load.hpp"

#include <fmt/format.h>

#include "engine/derive.hpp"
#include "storage/continuing.hpp"

namespace entrosim {

std::string load_stored_config(const std::filesystem::path& path) {
  return read_study_file(path, Reading::header).config;
}

std::string encode_results(Results results) {
  StudyFile file;
  file.experiment = results.experiment;
  file.results = std::move(results);
  return encode_study_file(file);
}

StudyResults load_results(const std::filesystem::path& path) {
  StudyFile file = read_study_file(path, Reading::results);
  if (file.results && file.complete)
    return {std::move(*file.results), file.config, "", path.string(), note_on_version(file, path)};
  if (file.results) file = read_study_file(path, Reading::all);
  const Threads threads;
  const Study study = study_of(file, path, threads);
  std::string state = fmt::format("Unfinished study: {} are done.", share_done(study, file.work));
  if (file.shards.size() == 1) {
    state += fmt::format(" This is shard {}/{}, which is {}.", *file.shards.begin(),
                         file.shard_count, file.complete ? "finished" : "not finished");
  }
  return {file.results ? std::move(*file.results) : derive_results(study, file.work, threads),
          std::move(file.config), state, path.string(), doubt_on_truths(file)};
}

}  // namespace entrosim
