#include "storage/continuing.hpp"

#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/build.hpp"
#include "core/output_file.hpp"
#include "engine/agenda.hpp"
#include "engine/continuation.hpp"
#include "engine/derive.hpp"
#include "engine/probes.hpp"
#include "engine/rounds.hpp"

namespace entrosim {
namespace {

/// Empty unless 0.1.0 measured the errors of some case from a wrong truth.
std::string wrong_truth_in(const StudyFile& file, const std::filesystem::path& path) {
  if (file.program_version != "0.1.0" || !file.shards.empty()) return "";
  const std::optional<Results> stored = read_study_file(path, Reading::results).results;
  if (!stored || !stored->cases[0].quantity("truth")) return "";
  const Threads threads;
  const Results known = derive_results(study_of(file, path, threads), {}, threads);
  for (std::size_t c = 0; c < known.cases.size(); ++c) {
    const QuantityArray* then = stored->cases.at(c).quantity("truth");
    const QuantityArray* now = known.cases[c].quantity("truth");
    if (!then || (now && largest_difference(then->value, now->value) < truth_tolerance)) continue;
    return fmt::format(
        "entrosim {} had a wrong truth in the case {}, so the errors that it stored are wrong",
        file.program_version, known.cases[c].name);
  }
  return "";
}

}  // namespace

bool holds_finished(const StudyFile& file, const Study& study) {
  return file.complete && file.config == yaml_text(study.config()) &&
         file.fingerprint == study.fingerprint();
}

std::string conflict_with(const Study& study, const StudyFile& file,
                          const std::filesystem::path& path) {
  WorkComparison found = compare_work(study, file.work);
  const bool has_results = file.complete && file.shards.empty();
  if (found.conflict.empty() || found.other_method || has_results) return std::move(found.conflict);
  return is_part_of(study, study_of(file, path, Threads())) ? "" : found.conflict;
}

StudyFile read_for_continuing(const std::filesystem::path& path, Study& study,
                              const OptionNames& names,
                              const std::function<bool(const Slot&)>& superseded) {
  StudyFile file;
  try {
    file = read_study_file(path, Reading::work, &study);
  } catch (const InputError& error) {
    throw InputError(without_remedy(error) + "; " + names.elsewhere_or_afresh());
  }
  bool redone = superseded && file.work.erase_slots(superseded);
  if (superseded) file.probes.erase_slots(superseded);
  redone |= forget_superseded_laws(study, file.work);
  forget_superseded_laws(study, file.probes);
  if (study.has_rounds() && file.shards.size() != 1) plan_rounds(study, file.work, Threads());
  if (!redone && holds_finished(file, study)) return file;
  if (const std::string conflict = conflict_with(study, file, path); !conflict.empty())
    throw InputError(Location::in(path.string()), conflict + "; " + names.elsewhere_or_afresh());
  require_same_truths(file, path, names);
  if (redone) file.complete = false;
  return file;
}

void require_todays_draws(const StudyFile& file, const std::filesystem::path& path,
                          const std::string& afresh) {
  if (!file.work.has_other_draws()) return;
  throw InputError(Location::in(path.string()),
                   "it holds work by another version of entrosim, whose draws differ, so it can be "
                   "read and merged but not added to; go on with that version, from a file that it "
                   "wrote, or run the study afresh: " +
                       afresh);
}

void require_replaceable(const std::filesystem::path& path, const OptionNames& names) {
  require_writable(path);
  const std::vector<std::string> added = additions_to(path);
  if (added.empty()) return;
  throw InputError(
      Location::in(path.string()),
      fmt::format("writing it would drop what was added to it: {}; copy its work to a new file "
                  "with 'entrosim merge {} --partial -o NEW.h5', and go on with {}",
                  join_some(added, 3), shell_word(path.string()), names.output_new));
}

void require_same_truths(const StudyFile& file, const std::filesystem::path& path,
                         const OptionNames& names) {
  if (const std::string wrong = wrong_truth_in(file, path); !wrong.empty())
    throw InputError(Location::in(path.string()), wrong + "; " + names.elsewhere_or_afresh());
}

std::string doubt_on_truths(const StudyFile& file) {
  if (file.program_version != "0.1.0" || (file.complete && file.shards.empty()) ||
      (file.experiment != "accuracy" && file.experiment != "entropic_graphs"))
    return "";
  const auto has_any = [](std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(
        words, [&](std::string_view word) { return text.find(word) != std::string::npos; });
  };
  for (const auto& [key, entry] : file.work.entries) {
    if (!has_any(key, {"formula(", "mixture(", "truncate="})) continue;
    for (const Stored stored : entry.records.all()) {
      if (!has_any(stored.slot.part, {"order=0.", "gamma="})) continue;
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

std::string caution_on_finished(const StudyFile& file, const Study& study,
                                const std::filesystem::path& path, const OptionNames& names) {
  if (!file.has_other_plan) return note_on_version(file, path);
  const WorkComparison found = compare_work(study, file.work);
  const std::string fault = found.other_method ? found.conflict : wrong_truth_in(file, path);
  if (fault.empty()) return note_on_version(file, path);
  return fmt::format("{}: {}; to run it afresh, {}", path.string(), fault,
                     names.elsewhere_or_afresh());
}

std::string share_done(const Study& study, const WorkStore& work) {
  const Effort all = Agenda(study, {}).effort;
  const Effort left = Agenda(study, work).effort;
  std::vector<std::string> parts;
  if (all.realizations > 0) {
    const double done = all.realizations - left.realizations;
    parts.push_back(fmt::format("{:.1f}% of the realizations{} ({} of {})",
                                std::floor(1000 * done / all.realizations) / 10,
                                study.has_rounds() ? " planned so far" : "", grouped_text(done),
                                grouped_text(all.realizations)));
  }
  if (all.computations > 0) {
    parts.push_back(fmt::format("{} of {} exact computations",
                                grouped_text(all.computations - left.computations),
                                grouped_text(all.computations)));
  }
  return join(parts, " and ");
}

}  // namespace entrosim
