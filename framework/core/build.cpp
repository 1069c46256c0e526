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

void forgo_avx512() { hwy::DisableTargets(HWY_AVX2 - 1); }  // the better targets are the lower bits

}  // namespace entrosim::build
