#pragma once

namespace entrosim {

/// The whole `entrosim` command, with every registered component. Returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace entrosim
