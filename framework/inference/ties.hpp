#pragma once

#include "core/option_names.hpp"
#include "inference/levels.hpp"

/// Ties that rounding does not explain. Data that have them are no sample from a density. Each
/// function gives "what is wrong; what to do", or "" if nothing is.
namespace entrosim {

/// Labels, atoms, copies of measurements, or jittered values. `resolution` is the step that the
/// user gave, or 0.
std::string on_ties(const std::string& name, const Levels& levels, double resolution,
                    const OptionNames& names);

/// Rows of several columns that are equal far more often than rounding makes them.
std::string on_repeated_rows(std::span<const Levels> columns);

/// Of `on_ties`, only the repeats that no even rounding explains.
std::string on_copies(const std::string& name, const Levels& levels, const OptionNames& names);

}  // namespace entrosim
