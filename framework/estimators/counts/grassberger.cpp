#include <cmath>
#include <numbers>

#include "binning/counts.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// G(k) = ψ(k) + ½(−1)^k·(ψ((k + 1)/2) − ψ(k/2)), by the duplication formula.
double grassberger_g(double k) { return digamma(std::floor(k / 2) + 0.5) + std::numbers::ln2; }

/// ln n − (1/n)·Σ k·G(k). Grassberger, "Entropy Estimates from Insufficient Samplings".
class Grassberger final : public CountEstimator {
 public:
  double estimate(const Counts& counts) const override {
    const double total = counts.sum(
        [](std::int64_t k) { return static_cast<double>(k) * tabulated<grassberger_g>(k); });
    return std::log(counts.n) - total / counts.n + counts.width_term();
  }
};

const Registry<Method>::Add grassberger_method(
    {{"grassberger", "Grassberger's digamma correction", {}},
     [](Arguments& /*arguments*/) { return std::make_shared<Grassberger>(); }});

}  // namespace
}  // namespace entrosim
