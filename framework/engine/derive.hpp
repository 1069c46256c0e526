#pragma once

#include "engine/study.hpp"

namespace entrosim {

/// The study's results from whatever work there is.
Results derive_results(const Study& study, const WorkStore& work, const Threads& threads);

}  // namespace entrosim
