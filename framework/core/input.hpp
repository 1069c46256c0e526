#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace entrosim {

/// At most `most` bytes of a file or pipe. Throws InputError.
std::string read_bytes(const std::filesystem::path& path, std::size_t most = SIZE_MAX);

}  // namespace entrosim
