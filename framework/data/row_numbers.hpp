#pragma once

#include "data/table.hpp"

namespace entrosim {

/// Whether a column only tells the rows apart: consecutive whole numbers in any order, distinct
/// ones under a name such as id, or times at even steps.
bool numbers_the_rows(const Column& column);

}  // namespace entrosim
