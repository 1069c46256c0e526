#include "binning/counts.hpp"

namespace entrosim {
namespace {

/// The plug-in of λ/D + (1 − λ)·k/n, with the James–Stein λ. Hausser and Strimmer, "Entropy
/// Inference and the James-Stein Estimator, with Application to Nonlinear Gene Association
/// Networks".
class Shrinkage final : public CountEstimator {
 public:
  double estimate(const Counts& counts) const override {
    const auto share = [&](std::int64_t k) { return static_cast<double>(k) / counts.n; };
    const double spread = counts.sum([&](std::int64_t k) { return share(k) * (1 - share(k)); });
    const double empty = counts.bins - static_cast<double>(counts.occupied.size());
    const double distance = empty / square(counts.bins) + counts.sum([&](std::int64_t k) {
      return square(1 / counts.bins - share(k));
    });
    const double limit = (counts.n - 1) * distance;
    return counts.smoothed(spread >= limit ? 1 : spread / limit);
  }
};

const Registry<Method>::Add shrinkage_method(
    {{"shrinkage", "the plug-in of frequencies shrunk towards equal ones", {}},
     [](Arguments& /*arguments*/) { return std::make_shared<Shrinkage>(); }});

}  // namespace
}  // namespace entrosim
