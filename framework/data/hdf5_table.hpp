#pragma once

#include "data/data_file.hpp"

namespace entrosim {

/// The chosen columns of an HDF5 dataset or netCDF-4 variable. Throws InputError.
DataTable read_hdf5_table(const DataRequest& request, const Location& file);

}  // namespace entrosim
