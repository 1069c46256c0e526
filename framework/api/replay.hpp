#pragma once

#include "engine/experiment.hpp"
#include "report/tidy.hpp"

namespace entrosim {

/// A cell of a study, by its labels as text. What there is only one of may be left empty.
struct CellChoice {
  std::string case_name;
  std::vector<std::string> at;  // KEY=VALUE for each swept key
  std::string n;
};

/// Redoes one realization of the study in a result file.
Replay replay(const std::string& file, const CellChoice& cell, std::int64_t realization);

}  // namespace entrosim
