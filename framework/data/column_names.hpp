#pragma once

#include <string_view>

/// What the name of a column or row says of its contents.
namespace entrosim {

/// Empty, or what pandas and readr call a first column whose name was empty.
bool is_index_name(std::string_view name);

/// Such as "id", "row", "site" or "OTU ID".
bool is_identifier_name(std::string_view name);

/// Such as "count" or "Freq".
bool is_count_name(std::string_view name);

/// Such as "Total" or "grand total:".
bool is_total_name(std::string_view name);

/// Such as "Sum" or "mean:".
bool is_statistic_name(std::string_view name);

}  // namespace entrosim
