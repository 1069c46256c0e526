#pragma once

#include "core/results.hpp"
#include "storage/hdf5_writer.hpp"

/// Results as labelled HDF5 arrays: a group for each case, and a dimension scale for each axis.
namespace entrosim {

/// `own` is the group /entrosim.
void write_arrays(hdf5::Writer::Draft& file, hdf5::Writer::Draft& own, const Results& results);

Results read_arrays(const hdf5::Object& file);

}  // namespace entrosim
