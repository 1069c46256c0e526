#pragma once

#include "engine/study.hpp"

namespace entrosim {

/// Puts the cell's results from whatever work there is, and returns its summary.
std::any report_cell(const Study& study, const PlannedCell& cell,
                     const std::shared_ptr<const OpenSeries>& series, const WorkStore& work,
                     const Recorder& out, Errors errors = Errors::all);

/// The study's results from whatever work there is.
Results derive_results(const Study& study, const WorkStore& work, const Threads& threads);

/// Reports these cells and drops the results, for a caller that times it.
void rehearse_reports(const Study& study, std::span<const PlannedCell* const> cells,
                      const WorkStore& work);

}  // namespace entrosim
