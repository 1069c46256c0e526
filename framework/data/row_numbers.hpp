#pragma once

#include "data/table.hpp"

namespace entrosim {

/// Whether a column holds consecutive whole numbers, and its name or its length rules out chance.
bool numbers_the_rows(const Column& column);

}  // namespace entrosim
