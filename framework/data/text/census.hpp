#pragma once

#include <span>

#include "data/missing_values.hpp"
#include "data/text/delimited.hpp"
#include "data/written_number.hpp"

namespace entrosim {

/// How many of some fields are numbers, and how many are words. The rest may be missing values.
struct Census {
  std::int64_t numbers = 0;
  std::int64_t words = 0;

  static Census of(std::span<const Field> fields, const MissingValues& tokens) {
    Census census;
    for (const Field& field : fields) census.add(field.text, tokens);
    return census;
  }

  void add(std::string_view text, const MissingValues& tokens, std::int64_t times = 1) {
    if (is_written_number(text)) {
      numbers += times;
    } else if (!tokens.is_missing_number(text)) {
      words += times;
    }
  }

  bool mostly_numbers() const { return numbers > words; }
};

}  // namespace entrosim
