#include "inference/preparation.hpp"

#include <fmt/format.h>

#include "estimators/from_cells.hpp"
#include "estimators/points/gaussian.hpp"

namespace entrosim {

bool ignores_rare_ties(const Estimator& estimator) {
  return estimator.binning() || dynamic_cast<const FromCells*>(&estimator) ||
         uses_covariance(estimator);
}

Interval room_to_spread(const AxisBins& bins) {
  return bins.rule ? bins.range.value_or(everywhere) : nowhere;
}

void tell_of_spreading(DataEstimate& own, const Measurements& data, Measurements::Step step,
                       BoxView room) {
  std::vector<std::string> columns;
  for (std::size_t c = 0; c < data.dimension(); ++c) {
    if (!data.is_rounded(c, step) || (!room.empty() && room[c].empty())) continue;
    const double width = data.typical_width(c, step);
    columns.push_back(
        fmt::format("'{}' ({})", data.sample().names[c],
                    width > 0 ? fmt::format("steps of {:.2g}", width) : "a few ties"));
  }
  if (!columns.empty()) {
    own.reading.push_back("rounded values spread in " + join_some(columns, 8));
  } else if (data.is_rounded(Measurements::Step::coarser)) {
    own.reading.emplace_back("repeated values left as they are");
  }
}

InputError located(const ValueError& error, const Location& where, const OptionNames& names) {
  if (!dynamic_cast<const TieError*>(&error)) return {where, error.what()};
  return {where, fmt::format("{}, or give {}, with R the step that the data were rounded to",
                             error.what(), names.with("resolution", "R"))};
}

}  // namespace entrosim
