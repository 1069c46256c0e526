#pragma once

#include "data/data_file.hpp"

namespace entrosim {

/// The chosen columns of delimited text. Throws InputError.
DataTable read_text_table(const DataRequest& request, const Location& file);

}  // namespace entrosim
