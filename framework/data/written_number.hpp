#pragma once

#include <optional>
#include <string_view>

namespace entrosim {

/// The number in a field, if `decimal` is its decimal mark. The other mark, a blank or an
/// apostrophe may group the digits before it in threes.
std::optional<double> written_number(std::string_view field, char decimal);

/// With either decimal mark. An infinity is a number, and NaN is not.
bool is_written_number(std::string_view field);

}  // namespace entrosim
