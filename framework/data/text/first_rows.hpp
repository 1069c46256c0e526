#pragma once

#include <span>
#include <vector>

#include "data/text/delimited.hpp"

namespace entrosim {

/// One of the rows from which the layout of a table is told. It refers to the text.
struct TextRow {
  std::int64_t line;
  std::vector<Field> fields;

  /// The number of fields up to the last that has anything in it.
  std::size_t filled() const;
  bool has_number() const;
  /// As a comment does.
  bool starts_with_hash() const;
};

std::vector<TextRow> first_rows(std::string_view text, Dialect dialect);

/// From the rows that reach so far.
std::vector<Field> fields_in_column(std::span<const TextRow> rows, std::size_t column);

/// The most frequent number of fields, and the share of rows that have it.
struct UsualWidth {
  std::size_t fields = 0;
  double share = 0;

  static UsualWidth of(std::span<const TextRow> rows);
};

}  // namespace entrosim
