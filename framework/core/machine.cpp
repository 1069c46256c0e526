#include "core/machine.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/text.hpp"

namespace entrosim {
namespace {

double memory_limit() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit cap{};
    if (getrlimit(resource, &cap) == 0) bytes = std::min(bytes, static_cast<double>(cap.rlim_cur));
  }
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      if (double cap = 0; std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> cap)
        bytes = std::min(bytes, cap);
      if (!group.has_relative_path()) break;
    }
  }
  return bytes;
}

}  // namespace

void require_memory(double bytes, const Location& where, std::string_view remedy) {
  static const double available = memory_limit();
  if (bytes <= available) return;
  throw InputError(where, fmt::format("this needs about {} of memory, and there is {}; {}",
                                      bytes_text(bytes), bytes_text(available), remedy));
}

}  // namespace entrosim
