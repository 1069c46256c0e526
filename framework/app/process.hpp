#pragma once

#include <string>
#include <vector>

namespace entrosim {

struct Finished {
  int status;
  std::string output;  // standard output; standard error is passed through unless silenced
};

/// Runs a program from PATH, without a shell. The status is 127 if it cannot be started.
Finished run_program(std::vector<std::string> arguments, bool silence_errors = false);

}  // namespace entrosim
