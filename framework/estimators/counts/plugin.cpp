#include "estimators/built_in.hpp"

namespace entrosim {
namespace {

const Registry<Method>::Add plugin_method(
    {{"plugin",
      "the entropy of the relative frequencies",
      {{"order", "1", "Renyi's order, from 0 to inf; 1 is Shannon's entropy"}}},
     [](Arguments& arguments) {
       return std::make_shared<Plugin>(arguments.number("order", renyi_orders));
     }});

}  // namespace

// The entropy of the histogram itself: −Σ (k/n)·ln(k/(n·w)), or of order α,
// ln(Σ (k/n)^α·w^(1−α))/(1 − α), which tends to −ln max k/(n·w).
double Plugin::estimate(const Counts& counts) const {
  if (order_ == 1) return counts.plugin();
  thread_local std::vector<double> log_terms;
  log_terms.clear();
  for (const auto [bin, k] : counts.occupied) {
    const double log_share = std::log(as_real(k) / counts.n);
    log_terms.push_back(std::isinf(order_)
                            ? counts.log_widths[bin] - log_share
                            : order_ * log_share + (1 - order_) * counts.log_widths[bin]);
  }
  return std::isinf(order_) ? std::ranges::min(log_terms) : log_sum_exp(log_terms) / (1 - order_);
}

}  // namespace entrosim
