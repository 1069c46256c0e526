#pragma once

#include "core/option_names.hpp"
#include "storage/study_file.hpp"

/// What must hold before a result file is added to, and what its user should know.

namespace entrosim {

/// Whether the file is this very study or a shard of it, finished. It is then left as it is, by
/// whichever version it was made.
bool holds_finished(const StudyFile& file, const Study& study);

/// Why the study cannot go on from the file; empty if it can. A file that has no results to lose
/// may also go back to any part of the study that it was last run for.
std::string conflict_with(const Study& study, const StudyFile& file,
                          const std::filesystem::path& path);

/// The file's work, if the study can go on from it. Otherwise throws InputError, naming the
/// difference. Parts that are `superseded` are left out. Unless the file is one shard, the study
/// gets the rounds that its work calls for.
StudyFile read_for_continuing(const std::filesystem::path& path, Study& study,
                              const OptionNames& names,
                              const std::function<bool(const Slot&)>& superseded = {});

/// Throws InputError if today's samples must not join those of the file. `afresh` says how to start
/// anew.
void require_todays_draws(const StudyFile& file, const std::filesystem::path& path,
                          const std::string& afresh);

/// Throws InputError if replacing the result file would override its user: it is read-only, or
/// holds what other programs added.
void require_replaceable(const std::filesystem::path& path, const OptionNames& names);

/// Throws InputError if 0.1.0, which stored no truths beside its work, measured from a wrong one.
void require_same_truths(const StudyFile& file, const std::filesystem::path& path,
                         const OptionNames& names);

/// Unfinished work does not record its truths. Empty unless an earlier version may have had one
/// wrong.
std::string doubt_on_truths(const StudyFile& file);

/// For a finished file of another version: whose its limits are, and how to get today's.
std::string note_on_version(const StudyFile& file, const std::filesystem::path& path);

/// For a file that `holds_finished`: what is known to be wrong in it, or else that note.
std::string caution_on_finished(const StudyFile& file, const Study& study,
                                const std::filesystem::path& path, const OptionNames& names);

/// "37% of the realizations (3,700 of 10,000) and 2 of 5 exact values".
std::string share_done(const Study& study, const WorkStore& work);

}  // namespace entrosim
