#pragma once

#include <optional>
#include <string_view>

namespace entrosim {

/// The number in a field, if `decimal` is its decimal mark. The other mark, a blank or an
/// apostrophe may group the digits before it in threes.
std::optional<double> written_number(std::string_view field, char decimal);

bool is_written_number(std::string_view field);

/// Empty, NA and the like. A dash or a dot stands for a missing value only among numbers.
bool is_missing(std::string_view field, bool among_numbers);

}  // namespace entrosim
