#pragma once

#include "data/data_file.hpp"
#include "data/text/first_rows.hpp"

namespace entrosim {

/// Whether the first of some rows names their columns. Throws InputError if that is doubtful.
bool starts_with_header(std::span<const TextRow> rows, const DataRequest& request,
                        const Location& file);

/// Whether a row with one field too few heads the rows below, whose first field is their name, as
/// R's write.table has it. Throws InputError if that is doubtful.
bool heads_named_rows(const TextRow& above, std::span<const TextRow> rows,
                      const DataRequest& request, const Location& file);

}  // namespace entrosim
