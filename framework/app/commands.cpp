#include "app/commands.hpp"

#include <iostream>

namespace entrosim {

int exit_status_of(const std::function<void()>& command) {
  const auto fail = [](const std::string& message, int status) {
    std::cerr << message + "\n";
    return status;
  };
  try {
    command();
    if (!std::cout.flush()) return fail("standard output cannot be written; is the disk full?", 1);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; use fewer threads or a smaller study", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

void InitCommand::execute() const { print_starter_config(std::cout, experiment); }

void ListCommand::execute() const { print_components(std::cout, name, markdown); }

}  // namespace entrosim
