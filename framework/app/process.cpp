#include "app/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace entrosim {

Finished run_program(std::vector<std::string> arguments, bool silence_errors,
                     std::initializer_list<std::string_view> withheld) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw RunError("too many files are open; raise 'ulimit -n'");
  posix_spawn_file_actions_t actions{};
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (silence_errors)
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> pointers(arguments.size() + 1);
  std::ranges::transform(arguments, pointers.begin(),
                         [](std::string& word) { return word.data(); });
  std::vector<char*> variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view setting = *entry;
    const auto begins = [&](std::string_view start) { return setting.starts_with(start); };
    if (std::ranges::none_of(withheld, begins)) variables.push_back(*entry);
  }
  variables.push_back(nullptr);
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), variables.data()) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  Finished finished{127, ""};
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(ends[0], chunk.data(), chunk.size())) > 0;) {
    finished.output.append(chunk.data(), static_cast<std::size_t>(size));
  }
  close(ends[0]);
  if (int status = 0; started && waitpid(child, &status, 0) == child) {
    finished.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return finished;
}

}  // namespace entrosim
