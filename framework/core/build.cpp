#include "core/build.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

namespace entrosim::build {

std::string instruction_set() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

std::string description() {
  return fmt::format("entrosim {} ({}) on {}", version, commit, instruction_set());
}

// The better targets are the lower bits. Highway 1.0's DisableTargets is undone by its next query.
void forgo_avx512() { hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & -HWY_AVX2); }

}  // namespace entrosim::build
