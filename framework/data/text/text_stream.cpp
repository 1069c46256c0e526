#include "data/text/text_stream.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>

#include "core/interruption.hpp"
#include "core/machine.hpp"

namespace entrosim {
namespace {

constexpr std::size_t least_read = 1 << 20;
constexpr std::size_t most_read = 1 << 30;  // zlib counts in ints

/// Enough to tell a title and a header from the data, however long the lines are.
constexpr int least_first_lines = 20;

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

/// If the first bytes of what should be text are those of a well-known format.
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

InputError unreadable(const Location& file) {
  return {file, fmt::format("cannot be read ({}); check the path",
                            std::generic_category().message(errno))};
}

}  // namespace

TextStream::TextStream(const std::string& path, Location file)
    : file_(file),
      source_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"),
              gzclose) {
  if (!source_) throw unreadable(file_);
  std::error_code no_size;
  if (const auto bytes = std::filesystem::file_size(path, no_size); !no_size) least_bytes_ = bytes;
  buffer_.reserve(3 * least_read);
  read_more();
  refuse_other_formats(buffer_, file_);
  if (buffer_.starts_with("\ufeff")) buffer_.erase(0, std::string_view("\ufeff").size());
  const auto has_enough = [&](char line_end) {
    std::size_t after = 0;
    for (int seen = 0; seen < least_first_lines; ++seen) {
      after = lines().find(line_end, after) + 1;
      if (after == 0) return false;
    }
    return true;
  };
  do {
    extend();
  } while (!reaches_end_ && !has_enough('\n') && !has_enough('\r'));
}

void TextStream::advance(std::size_t bytes) {
  buffer_.erase(0, bytes);
  extend();
}

void TextStream::extend() {
  if (!reaches_end_) read_more();
  if (buffer_.find('\0') != std::string::npos)
    throw InputError(file_, "this is not UTF-8 text; save it as CSV in UTF-8");
  if (reaches_end_) {
    if (buffer_.ends_with('\x1a')) buffer_.pop_back();  // how DOS ends a file
    lines_end_ = buffer_.size();
  } else {
    // The last byte may be the first half of CR LF.
    lines_end_ =
        buffer_.find_last_of("\r\n", buffer_.size() - (buffer_.ends_with('\r') ? 2 : 1)) + 1;
  }
}

// It doubles what is held, so that a row which outgrows the window is not scanned again and again.
void TextStream::read_more() {
  check_interruption();
  const std::size_t held = buffer_.size();
  const std::size_t wanted = std::clamp(held, least_read, most_read);
  require_memory(4 * as_real(held + wanted), file_, "use a smaller file, or shorter rows");
  buffer_.resize(held + wanted);
  const int got = gzread(source_.get(), buffer_.data() + held, static_cast<unsigned>(wanted));
  int status = Z_OK;
  gzerror(source_.get(), &status);
  if (status == Z_ERRNO) throw unreadable(file_);
  if (status != Z_OK) {
    throw InputError(file_, fmt::format("the gzipped data are {}; restore the file from a copy",
                                        status == Z_BUF_ERROR ? "cut short" : "damaged"));
  }
  buffer_.resize(held + static_cast<std::size_t>(got));
  reaches_end_ = buffer_.size() < held + wanted;
}

}  // namespace entrosim
