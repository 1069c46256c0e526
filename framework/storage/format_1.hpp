#pragma once

#include "storage/study_file.hpp"

/// Migrations from the files of entrosim 0.1.0.
namespace entrosim::format_1 {

void upgrade_config(Node& config);

/// Gives each record its target, from the study that the file was made by.
void upgrade_work(StudyFile& file, const Study& study);

}  // namespace entrosim::format_1
