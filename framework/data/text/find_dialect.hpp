#pragma once

#include "data/data_file.hpp"
#include "data/text/delimited.hpp"

namespace entrosim {

/// From the first lines of a text. Throws InputError where they could be split in two ways.
Dialect find_dialect(std::string_view text, const DataRequest& request, const Location& file);

}  // namespace entrosim
