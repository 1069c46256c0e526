#pragma once

#include "core/results.hpp"
#include "storage/hdf5.hpp"

/// Results as labelled HDF5 arrays: a group for each case, and a dimension scale for each axis.
namespace entrosim {

void write_arrays(const hdf5::Object& file, const Results& results);

Results read_arrays(const hdf5::Object& file);

}  // namespace entrosim
