#include "storage/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include <random>
#include <system_error>

#include "core/error.hpp"

namespace entrosim {
namespace fs = std::filesystem;
namespace {

std::string last_error() { return std::generic_category().message(errno); }

bool write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return fsync(file) == 0 || errno == EINVAL;
}

/// False if the previous holder removed the lock file after this one opened it.
bool still_named(int file, const std::string& path) {
  struct stat opened{};
  struct stat named{};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : shown_(path) {
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path, error), error);
  const fs::file_status status = fs::status(target_, error);
  if (!target_.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    throw InputError(
        fmt::format("{}: is not a plain file; give the name of a file to write", path.string()));
  }
  fs::create_directories(target_.parent_path(), error);
  lock_path_ = target_.string() + ".lock";
  temporary_ = target_.string() + ".writing";
  while (true) {
    lock_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0) {
      throw InputError(fmt::format("{}: cannot be written ({}); choose another place with -o",
                                   path.string(), last_error()));
    }
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0) break;
    if (still_named(lock_, lock_path_)) return;
    close(lock_);
  }
  if (errno == EWOULDBLOCK) {
    close(lock_);
    throw InputError(fmt::format(
        "{}: another run is writing it; wait for that one, or choose another file with -o",
        path.string()));
  }
  temporary_ += fmt::format("-{:x}", std::random_device()());  // no lock keeps others out
}

void OutputFile::release() {
  if (lock_ < 0) return;
  unlink(lock_path_.c_str());
  close(lock_);
  lock_ = -1;
}

bool OutputFile::exists() const {
  std::error_code error;
  return fs::file_size(target_, error) > 0 && !error;
}

void OutputFile::replace(std::string_view bytes) const {
  unlink(temporary_.c_str());  // left by a crash
  const int file = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (struct stat old{}; file >= 0 && stat(target_.c_str(), &old) == 0)
    fchmod(file, old.st_mode & 0777);
  std::string problem = file >= 0 && write_all(file, bytes) ? "" : last_error();
  if (file >= 0 && close(file) != 0 && problem.empty()) problem = last_error();
  if (problem.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) problem = last_error();
  if (!problem.empty()) {
    unlink(temporary_.c_str());
    throw RunError(
        fmt::format("{}: cannot be written ({}); what it held before is intact, so make room "
                    "and run the same command again",
                    shown_.string(), problem));
  }
  if (const int folder = open(target_.parent_path().c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

}  // namespace entrosim
