#include "core/allowed.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace entrosim {

double checked(const std::string& parameter, double value, Allowed allowed) {
  if ((value > allowed.low || (allowed.with_low && value == allowed.low)) &&
      (value < allowed.high || (allowed.with_high && value == allowed.high))) {
    return value;
  }
  std::vector<std::string> rules;
  if (std::isfinite(allowed.low)) {
    rules.push_back((allowed.with_low ? "of at least " : "above ") + number_text(allowed.low));
  }
  if (std::isfinite(allowed.high)) {
    rules.push_back((allowed.with_high ? "up to " : "below ") + number_text(allowed.high));
  }
  throw ValueError(fmt::format("'{}' cannot be {}; give a {}number{}{}", parameter,
                               number_text(value), std::isinf(value) ? "finite " : "",
                               rules.empty() ? "" : " ", join(rules, " and ")),
                   parameter);
}

}  // namespace entrosim
