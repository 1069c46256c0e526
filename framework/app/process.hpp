#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace entrosim {

struct Finished {
  int status;
  std::string output;  // standard output; standard error is passed through unless silenced
};

/// Runs a program from PATH, without a shell. The status is 127 if it cannot be started. It does
/// not inherit the variables that start with one of `withheld`.
Finished run_program(std::vector<std::string> arguments, bool silence_errors = false,
                     std::initializer_list<std::string_view> withheld = {});

}  // namespace entrosim
