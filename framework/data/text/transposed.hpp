#pragma once

#include "data/text/text_file.hpp"

namespace entrosim {

/// A column for each chosen row of the text. Throws InputError.
DataTable read_rows_as_columns(TextFile& text, const DataRequest& request);

}  // namespace entrosim
