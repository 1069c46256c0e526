#include <cmath>

#include "binning/counts.hpp"

namespace entrosim {
namespace {

/// The entropy of the histogram itself: −Σ (k/n)·ln(k/(n·w)), or of order α,
/// ln(Σ (k/n)^α·w^(1−α))/(1 − α).
class Plugin final : public CountEstimator {
 public:
  explicit Plugin(double order) : order_(order) {}

  double order() const override { return order_; }

  double estimate(const Counts& counts) const override {
    if (order_ == 1) return counts.plugin();
    thread_local std::vector<double> log_terms;
    log_terms.clear();
    for (const Occupied& bin : counts.occupied) {
      log_terms.push_back(order_ * std::log(static_cast<double>(bin.count) / counts.n) +
                          (1 - order_) * counts.log_widths[bin.bin]);
    }
    return log_sum_exp(log_terms) / (1 - order_);
  }

 private:
  double order_;
};

const Registry<Method>::Add plugin_method(
    {{"plugin",
      "the entropy of the relative frequencies",
      {{"order", "1", "Renyi's order; 1 is Shannon's entropy"}}},
     [](Arguments& arguments) {
       return std::make_shared<Plugin>(arguments.number("order", positive));
     }});

}  // namespace
}  // namespace entrosim
