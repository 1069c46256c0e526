#pragma once

#include <string_view>

#include "core/error.hpp"

namespace entrosim {

/// Refuses, with the given remedy, what needs more bytes than the machine, its control group or a
/// ulimit allows.
void require_memory(double bytes, const Location& where, std::string_view remedy);

}  // namespace entrosim
