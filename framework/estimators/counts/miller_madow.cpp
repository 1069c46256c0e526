#include "estimators/built_in.hpp"

namespace entrosim {
namespace {

const Registry<Method>::Add miller_madow_method(
    {{"miller_madow", "the plug-in with its first-order bias removed", {}},
     [](Arguments& /*arguments*/) { return std::make_shared<MillerMadow>(); }});

}  // namespace

// Ĥ + (m − 1)/(2n), for m non-empty bins. Miller, "Note on the Bias of Information Estimates",
// 1955.
double MillerMadow::estimate(const Counts& counts) const {
  return counts.plugin() + (counts.seen() - 1) / (2 * counts.n);
}

}  // namespace entrosim
