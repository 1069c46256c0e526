#pragma once

#include <optional>
#include <string>

#include "engine/study.hpp"

/// A function that the calling program supplies can change in ways that no name or source shows.
/// Its probe, what it returns on a fixed sample of each cell, is stored beside the work.
namespace entrosim {

/// Under the keys and names of the parts that rest on such functions.
WorkStore take_probes(const Study& study, const Threads& threads);

/// The name of a function of the study for which the two have different probes.
std::optional<std::string> changed_function(const Study& study, const WorkStore& first,
                                            const WorkStore& second);

}  // namespace entrosim
