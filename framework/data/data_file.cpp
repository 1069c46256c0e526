#include "data/data_file.hpp"

#include <algorithm>
#include <filesystem>

#include "data/hdf5_table.hpp"
#include "data/text_table.hpp"
#include "storage/hdf5.hpp"

namespace entrosim {

DataTable read_data(const DataRequest& request) {
  const bool piped = request.path == "-";
  const Location file = Location::in(piped ? "standard input" : request.path);
  std::error_code ignored;  // reading it as text says what is wrong with the path
  const bool is_hdf5 = !piped && std::filesystem::is_regular_file(request.path, ignored) &&
                       hdf5::is_hdf5(request.path);
  DataTable table = is_hdf5 ? read_hdf5_table(request, file) : read_text_table(request, file);
  if (request.transpose) table.reading.emplace_back("transposed");

  const bool has_one_column_of_counts =
      request.as_counts && std::ranges::count(table.columns, false, &Column::has_labels) == 1;
  if (request.columns.empty() && !has_one_column_of_counts) leave_out_row_numbers(table);
  return table;
}

}  // namespace entrosim
