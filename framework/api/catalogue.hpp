#pragma once

#include <ostream>
#include <string>

namespace entrosim {

/// Every registered component; or with a name, that component or that kind.
void print_components(std::ostream& out, const std::string& name = "", bool markdown = false);

/// A commented config of that experiment.
void print_starter_config(std::ostream& out, const std::string& experiment);

}  // namespace entrosim
