#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace entrosim {

/// The packed form of stored work: zigzag LEB128 integers, as docs/file-format.md describes.
class Packer {
 public:
  void integer(std::int64_t value) {
    auto rest = (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
    for (; rest >= 0x80; rest >>= 7) bytes_.push_back(static_cast<char>(rest | 0x80));
    bytes_.push_back(static_cast<char>(rest));
  }
  void real(double value) { integer(std::bit_cast<std::int64_t>(value)); }
  void text(std::string_view value) {
    integer(std::ssize(value));
    bytes_.append(value);
  }
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  std::int64_t integer() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(!rest_.empty() && shift < 64);
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return static_cast<std::int64_t>((value >> 1) ^ -(value & 1));
    }
  }
  /// The length of a sequence, whose every item takes at least a byte.
  std::size_t length() {
    const auto value = static_cast<std::size_t>(integer());
    require(value <= rest_.size());
    return value;
  }
  double real() { return std::bit_cast<double>(integer()); }
  std::string_view text() {
    const std::size_t size = length();
    const std::string_view value = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return value;
  }

 private:
  static void require(bool sound) {
    if (!sound) throw InputError("the stored work is damaged; restore the file or run it afresh");
  }
  std::string_view rest_;
};

}  // namespace entrosim
