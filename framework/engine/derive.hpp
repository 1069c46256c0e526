#pragma once

#include <functional>
#include <optional>

#include "engine/study.hpp"

namespace entrosim {

/// The study's results from whatever work there is. Empty if `interrupted` turns true meanwhile.
std::optional<Results> derive_results(const Study& study, const WorkStore& work,
                                      const Threads& threads,
                                      const std::function<bool()>& interrupted);

Results derive_results(const Study& study, const WorkStore& work, const Threads& threads);

}  // namespace entrosim
