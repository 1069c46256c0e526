#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/missing_values.hpp"
#include "storage/hdf5.hpp"

/// What netCDF and the CF conventions say, by attributes, of the datasets in an HDF5 file.
namespace entrosim {

/// The paths of the datasets that hold data. Coordinates count only if there is nothing else.
std::vector<std::string> data_variables(const hdf5::Object& root);

/// Turns a variable's stored numbers into the values that they stand for, and into NaN where the
/// file or the user marks them as missing. Returns what was done, as phrases for people.
std::vector<std::string> decode_values(std::span<double> values, const hdf5::Object& variable,
                                       const hdf5::Object& root, MissingValues& tokens);

}  // namespace entrosim
