#include "core/build.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>

namespace entrosim::build {

std::string description() {
  const auto best = hwy::SupportedAndGeneratedTargets().front();
  return fmt::format("entrosim {} ({}) on {}", version, commit,
                     best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best));
}

// The better targets are the lower bits. Highway 1.0's DisableTargets is undone by its next query.
void forgo_avx512() { hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & -HWY_AVX2); }

}  // namespace entrosim::build
