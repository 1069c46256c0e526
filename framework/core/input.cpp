#include "core/input.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "core/error.hpp"

namespace entrosim {

std::string read_bytes(const std::filesystem::path& path, std::size_t most) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> chunk{};
  while (file && bytes.size() < most) {
    file.read(chunk.data(),
              static_cast<std::streamsize>(std::min(chunk.size(), most - bytes.size())));
    bytes.append(chunk.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.is_open() || file.bad()) {
    throw InputError(fmt::format("{}: cannot be read ({}); check the path", path.string(),
                                 std::generic_category().message(errno)));
  }
  return bytes;
}

}  // namespace entrosim
