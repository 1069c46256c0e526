#pragma once

#include "inference/levels.hpp"
#include "inference/samples.hpp"

namespace entrosim {

/// The step to which a column's typical values are written: their last decimal, their last
/// significant digit, or a few bits of single precision.
double written_step(std::span<const double> column, Extent extent);

/// Throws InputError if a column is a linear function of the others, to within their rounding to
/// these steps. There are more rows than columns.
void require_volume(const DataSample& sample, std::span<const Levels> levels,
                    std::span<const double> steps);

}  // namespace entrosim
