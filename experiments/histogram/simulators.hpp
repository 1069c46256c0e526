#pragma once

#include "histogram/cell.hpp"

namespace entrosim::histogram {

/// Draws the counts, once for every η and estimator.
std::unique_ptr<Simulator> make_counts_simulator(const HistogramCell& cell);

/// Draws counts outside Ω, with a stream of its own for each η.
std::unique_ptr<Simulator> make_importance_simulator(const HistogramCell& cell);

}  // namespace entrosim::histogram
