#pragma once

#include "core/results.hpp"
#include "report/grid.hpp"

/// Lays out result arrays as tables for people.
namespace entrosim {

/// A place in the results.
struct Spot {
  const CaseResults* results;
  Position at;

  /// Missing if the case has no such quantity.
  Estimate operator[](const std::string& quantity) const;
  /// Whether it is a probability that only its twin, the decimal logarithm, can tell.
  bool has_underflowed(const std::string& quantity) const;
  /// With the digits that its error supports, and from that twin if need be.
  Rounded shown(const std::string& quantity) const;
};

/// " for rmse <= 0.05", to follow the name `n_needed`. Empty for any other quantity, or if a sweep
/// varies the goal.
std::string goal_of(const CaseResults& results, const std::string& quantity);

/// A table of the summary, with at most `most_rows` rows; it has none if the case lacks its
/// quantities. With `fold_constants`, exact columns that never change go above the table.
Grid summary_grid(const CaseResults& results, const SummaryTable& table, std::size_t most_rows,
                  bool fold_constants);

/// All of one quantity, with its meaning.
Grid quantity_grid(const CaseResults& results, const QuantityArray& quantity);

/// The verdict and margin in every cell.
Grid claim_grid(const CaseResults& results, const Claim& claim);

}  // namespace entrosim
