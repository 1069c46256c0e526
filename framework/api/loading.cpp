#include "api/loading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/overrides.hpp"
#include "config/yaml.hpp"
#include "core/build.hpp"
#include "core/output_file.hpp"
#include "core/text.hpp"
#include "engine/agenda.hpp"
#include "engine/derive.hpp"
#include "statistics/probe.hpp"

namespace entrosim {
namespace {

/// 0.1.0 took a bare number for a covariance of one row.
void bracket_covariances(Node& node) {
  for (Node& child : node.children) {
    bracket_covariances(child);
    if (!node.is_map() || child.key != "covariance" || !child.is_scalar()) continue;
    Node rows = Node::list(child.key, child.where);
    rows.children.push_back(child);
    child = std::move(rows);
  }
}

}  // namespace

std::filesystem::path default_output(const std::filesystem::path& config, Shard shard) {
  const std::string part =
      shard.count > 1 ? fmt::format(".shard-{}-of-{}", shard.index, shard.count) : "";
  return std::filesystem::path("results") / (config.stem().string() + part + ".h5");
}

std::string or_shipped(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (!(path.starts_with("configs/") || path.starts_with("examples/")) || fs::exists(path, ignored))
    return path;
  const char* given = std::getenv("ENTROSIM_SHIPPED");
  const fs::path folder =
      given ? given
            : fs::read_symlink("/proc/self/exe", ignored).parent_path() / "../share/entrosim";
  return fs::exists(folder / path, ignored) ? (folder / path).string() : path;
}

Node load_config(const std::string& path, const std::vector<std::string>& overrides) {
  Node config = load_yaml(or_shipped(path));
  for (const std::string& assignment : overrides) apply_override(config, assignment);
  return config;
}

StudyFile read_for_continuing(const std::filesystem::path& path, const Study& study,
                              const std::function<bool(const std::string&)>& superseded) {
  constexpr std::string_view remedy = "choose another file with -o, or replace it with --overwrite";
  StudyFile file;
  try {
    file = read_study_file(path, Reading::work);
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    throw InputError(fmt::format("{}; {}", message.substr(0, message.rfind(';')), remedy));
  }
  if (superseded) {
    if (file.work.erase_parts(superseded)) file.complete = false;
    file.probes.erase_parts(superseded);
  }
  if (const auto risk = work_at_risk(study, file.work)) {
    throw InputError(Location::in(path.string()), fmt::format("{}; {}", *risk, remedy));
  }
  require_same_truths(file, path);
  return file;
}

void require_replaceable(const std::filesystem::path& path) {
  require_writable(path);
  const std::vector<std::string> added = additions_to(path);
  if (added.empty()) return;
  throw InputError(
      Location::in(path.string()),
      fmt::format(
          "writing it would drop what was added to it: {}; copy its work to a new file with "
          "'entrosim merge {} --partial -o NEW.h5', and go on with -o NEW.h5",
          join_some(added, 3), shell_word(path.string())));
}

void require_same_truths(const StudyFile& file, const std::filesystem::path& path) {
  if (file.program_version == build::version || !file.shards.empty()) return;
  const std::optional<Results> stored = read_study_file(path, Reading::results).results;
  if (!stored || !stored->cases[0].quantity("truth")) return;
  const Threads threads;
  const Results known = derive_results(study_of(file, path, threads), {}, threads);
  for (std::size_t c = 0; c < known.cases.size(); ++c) {
    const QuantityArray* then = stored->cases.at(c).quantity("truth");
    const QuantityArray* now = known.cases[c].quantity("truth");
    if (!then || (now && largest_difference(then->value, now->value) < 1e-7)) continue;
    throw InputError(
        Location::in(path.string()),
        fmt::format(
            "entrosim {} had a wrong truth in the case {}, so the errors that it stored are "
            "wrong; choose another file with -o, or replace it with --overwrite",
            file.program_version, known.cases[c].name));
  }
}

std::string doubt_on_truths(const StudyFile& file) {
  if (file.program_version != "0.1.0" || (file.complete && file.shards.empty()) ||
      (file.experiment != "accuracy" && file.experiment != "entropic_graphs"))
    return "";
  const auto has_any = [](const std::string& text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
  };
  for (const auto& [key, entry] : file.work.entries()) {
    const auto below_shannon = [&](const auto& part) {
      return has_any(part.first, {"order=0.", "gamma="});
    };
    if (has_any(key, {"formula(", "mixture(", "truncate="}) &&
        std::ranges::any_of(entry.parts, below_shannon)) {
      return "entrosim 0.1.0 did some of this work, and could measure errors from a wrong truth at "
             "orders below 1; unless its 'check' prints the same truth as this version's, run the "
             "study afresh.";
    }
  }
  return "";
}

std::string note_on_version(const StudyFile& file, const std::filesystem::path& path) {
  if (file.program_version == build::version || !file.complete || !file.shards.empty()) return "";
  return fmt::format(
      "These truths, limits and verdicts are those of entrosim {}; for today's, run: entrosim "
      "merge {} -o NEW.h5",
      file.program_version, shell_word(path.string()));
}

Study study_of(const StudyFile& file, const std::filesystem::path& path, const Threads& threads) {
  Node config = parse_yaml_value(file.config, "the config in " + path.string());
  if (file.program_version == "0.1.0") bracket_covariances(config);
  return {std::move(config), threads};
}

std::string share_done(const Study& study, const WorkStore& work) {
  const Effort all = Agenda(study, {}).effort;
  const Effort left = Agenda(study, work).effort;
  std::vector<std::string> parts;
  if (all.realizations > 0) {
    const double done = all.realizations - left.realizations;
    parts.push_back(fmt::format("{:.1f}% of the realizations ({} of {})",
                                std::floor(1000 * done / all.realizations) / 10, grouped_text(done),
                                grouped_text(all.realizations)));
  }
  if (all.computations > 0) {
    parts.push_back(fmt::format("{} of {} exact computations",
                                grouped_text(all.computations - left.computations),
                                grouped_text(all.computations)));
  }
  return join(parts, " and ");
}

Loaded load_results(const std::filesystem::path& path) {
  StudyFile file = read_study_file(path, Reading::results);
  if (file.results && file.complete)
    return {file.config, std::move(*file.results), "", path.string(), note_on_version(file, path)};
  if (file.results) file = read_study_file(path, Reading::all);
  const Threads threads;
  const Study study = study_of(file, path, threads);
  std::string state = fmt::format("Unfinished study: {} are done.", share_done(study, file.work));
  if (file.shards.size() == 1) {
    state += fmt::format(" This is shard {}/{}, which is {}.", *file.shards.begin(),
                         file.shard_count, file.complete ? "finished" : "not finished");
  }
  return {std::move(file.config),
          file.results ? std::move(*file.results) : derive_results(study, file.work, threads),
          state, path.string(), doubt_on_truths(file)};
}

}  // namespace entrosim
