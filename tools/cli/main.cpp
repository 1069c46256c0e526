#include "app/cli.hpp"

int main(int argc, char** argv) { return entrosim::run_command_line(argc, argv); }
