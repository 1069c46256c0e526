#pragma once

#include <string_view>

#include "core/error.hpp"

namespace entrosim {

/// Throws InputError, with its name and what to do, if the first bytes of what should be text are
/// those of a well-known format.
void refuse_other_formats(std::string_view start, const Location& file);

}  // namespace entrosim
