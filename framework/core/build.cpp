#include "core/build.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

namespace entrosim::build {

std::string instruction_set() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

std::string description() {
  return fmt::format("entrosim {} ({}) on {}", version, commit, instruction_set());
}

}  // namespace entrosim::build
