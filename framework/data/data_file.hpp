#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/table_layout.hpp"

namespace entrosim {

struct DataRequest {
  std::string path;                  // "-" is standard input
  std::vector<std::string> columns;  // by name, or by number from 1; empty for all
  std::string dataset;               // in an HDF5 file
  LayoutHints hints;
};

/// The chosen columns, without the rows in which any is missing.
struct DataTable {
  std::vector<std::string> names;
  std::vector<bool> categorical;  // a column of text, whose values are numbered
  std::vector<double> values;     // row after row
  std::int64_t skipped = 0;
  std::string reading;  // what was taken for a title or a header, in words

  /// With the columns numbered from 0. Throws InputError unless the points are whole and finite.
  static DataTable of(std::span<const double> coordinates, std::size_t dimension);

  std::int64_t rows() const { return std::ssize(values) / std::ssize(names); }
};

/// Reads CSV, TSV, text between blanks, or an HDF5 dataset. Throws InputError.
DataTable read_data(const DataRequest& request);

}  // namespace entrosim
