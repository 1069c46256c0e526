#pragma once

#include "core/option_names.hpp"
#include "inference/levels.hpp"

/// Ties that rounding does not explain. Data that have them are no sample from a density.
namespace entrosim {

/// Throws InputError if a column of two or more levels holds labels, atoms, copies of measurements,
/// or jittered values. `resolution` is the step that the user gave, or 0.
void require_mere_rounding(const std::string& name, const Levels& levels, double resolution,
                           const OptionNames& names);

/// Throws InputError if whole rows are equal far more often than their columns' rounding makes
/// them.
void require_distinct_rows(std::span<const Levels> columns);

}  // namespace entrosim
