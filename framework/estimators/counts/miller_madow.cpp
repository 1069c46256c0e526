#include "binning/counts.hpp"

namespace entrosim {
namespace {

/// Ĥ + (m − 1)/(2n), for m non-empty bins. Miller, "Note on the Bias of Information Estimates".
class MillerMadow final : public CountEstimator {
 public:
  double estimate(const Counts& counts) const override {
    return counts.plugin() + (static_cast<double>(counts.occupied.size()) - 1) / (2 * counts.n);
  }
};

const Registry<Method>::Add miller_madow_method(
    {{"miller_madow", "the plug-in with its first-order bias removed", {}},
     [](Arguments& /*arguments*/) { return std::make_shared<MillerMadow>(); }});

}  // namespace
}  // namespace entrosim
