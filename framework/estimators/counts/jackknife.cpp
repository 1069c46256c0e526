#include <cmath>

#include "binning/counts.hpp"

namespace entrosim {
namespace {

/// k·ln k − (k − 1)·ln(k − 1).
double removal_step(double k) {
  return k > 1 ? std::log(k) + (k - 1) * std::log1p(1 / (k - 1)) : 0;
}

/// n·Ĥ − (n − 1)·mean of the leave-one-out Ĥ, in a form with no cancellation of order n.
/// Zahl, "Jackknifing an Index of Diversity".
class Jackknife final : public CountEstimator {
 public:
  double estimate(const Counts& counts) const override {
    const double steps = counts.sum(
        [](std::int64_t k) { return static_cast<double>(k) * tabulated<removal_step>(k); });
    return removal_step(counts.n) - steps / counts.n + counts.width_term();
  }
};

const Registry<Method>::Add jackknife_method(
    {{"jackknife", "the plug-in, corrected by leaving out one point at a time", {}},
     [](Arguments& /*arguments*/) { return std::make_shared<Jackknife>(); }});

}  // namespace
}  // namespace entrosim
