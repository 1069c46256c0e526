#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace entrosim {

/// The sole right to replace a file, held through a lock on FILE.lock. The system drops the lock
/// when the process dies, so a crash blocks nobody. On a file system without locks, writing goes
/// ahead.
class OutputFile {
 public:
  /// Makes the folder if need be. Throws InputError if it is not writable or another run has the
  /// file.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { release(); }

  [[nodiscard]] bool exists() const;
  /// Writes a temporary file, syncs and renames it, so that the old file survives any failure.
  void replace(std::string_view bytes) const;
  void release();

 private:
  std::filesystem::path shown_;
  std::filesystem::path target_;  // with links followed
  std::string lock_path_;
  std::string temporary_;
  int lock_ = -1;
};

}  // namespace entrosim
