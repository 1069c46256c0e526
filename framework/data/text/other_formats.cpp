#include "data/text/other_formats.hpp"

#include <fmt/format.h>

#include <array>

namespace entrosim {
namespace {

struct OtherFormat {
  std::string_view signature;
  std::string_view name;
  std::string_view remedy;
  std::string_view python_loader{};
};

using namespace std::string_view_literals;  // for signatures that hold a zero

constexpr std::array<OtherFormat, 25> other_formats{{
    {"\xff\xfe", "UTF-16 text", "save it as CSV in UTF-8, or pass it through 'iconv -f UTF-16'"},
    {"\xfe\xff", "UTF-16 text", "save it as CSV in UTF-8, or pass it through 'iconv -f UTF-16'"},
    {"\x93NUMPY", "a NumPy array (.npy)", "save it as text", "numpy.load"},
    {"PK\3\4", "a workbook (.xlsx, .ods) or a zip archive", "save or unpack it as CSV",
     "pandas.read_excel (numpy.load for .npz)"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)", "save it as CSV", "pandas.read_excel"},
    {"PAR1\x15", "a Parquet file", "save it as CSV", "pandas.read_parquet"},
    {"ARROW1\0"sv, "an Arrow or Feather file", "save it as CSV", "pandas.read_feather"},
    {"CDF\1", "classic netCDF-3", "convert it with 'nccopy -k nc4'", "xarray.open_dataset"},
    {"CDF\2", "classic netCDF-3", "convert it with 'nccopy -k nc4'", "xarray.open_dataset"},
    {"CDF\5", "classic netCDF-3", "convert it with 'nccopy -k nc4'", "xarray.open_dataset"},
    {"MATLAB 5.0 MAT", "a MATLAB file", "save it with -v7.3", "scipy.io.loadmat"},
    {"RDX3\nX\n", "an R workspace", "save the table with write.csv"},
    {"X\n\0\0\0"sv, "an R object (.rds)", "save the table with write.csv"},
    {"\x89HDF", "HDF5 in a pipe or a gzip file", "give the path of the plain HDF5 file"},
    {"[{", "JSON", "save it as CSV", "pandas.read_json"},
    {"[\n", "JSON", "save it as CSV", "pandas.read_json"},
    {"[\r\n", "JSON", "save it as CSV", "pandas.read_json"},
    {"{\"", "JSON", "save it as CSV", "pandas.read_json"},
    {"{\n", "JSON", "save it as CSV", "pandas.read_json"},
    {"\x1f\x8b", "a gzip file that is cut short, or gzipped twice", "restore or unpack it"},
    {"BZh", "compressed with bzip2", "pipe it from bzcat, with - for the path"},
    {"\xfd\x37zXZ", "compressed with xz", "pipe it from xzcat, with - for the path"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe it from zstdcat, with - for the path"},
    {"\x04\x22\x4d\x18", "compressed with lz4", "pipe it from lz4cat, with - for the path"},
    {"7z\xbc\xaf", "a 7-Zip archive", "unpack it"},
}};

}  // namespace

void refuse_other_formats(std::string_view start, const Location& file) {
  for (const auto& [signature, name, remedy, python_loader] : other_formats) {
    if (!start.starts_with(signature)) continue;
    std::string message = fmt::format("this is {}; {}", name, remedy);
    if (!python_loader.empty())
      message +=
          fmt::format(", or load it in Python with {} and call entrosim.estimate", python_loader);
    throw InputError(file, message);
  }
}

}  // namespace entrosim
