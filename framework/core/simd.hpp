// Highway, for a *_simd.cpp file that has named itself in HWY_TARGET_INCLUDE. That file is compiled
// once for each instruction set, and this one with it; so it has no include guard.
#include <hwy/foreach_target.h>
// That must come first.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

namespace entrosim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
}

/// The version of a kernel that suits this processor.
#define ENTROSIM_DISPATCH(kernel)        \
  [] {                                   \
    HWY_EXPORT(kernel);                  \
    return HWY_DYNAMIC_DISPATCH(kernel); \
  }()
