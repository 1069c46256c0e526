#include "estimators/built_in.hpp"

namespace entrosim {
namespace {

const Registry<Method>::Add plugin_method(
    {{"plugin",
      "the entropy of the relative frequencies",
      {{"order", "1", "Renyi's order; 1 is Shannon's entropy"}}},
     [](Arguments& arguments) { return std::make_shared<Plugin>(arguments.number("order")); }});

}  // namespace

// The entropy of the histogram itself: −Σ (k/n)·ln(k/(n·w)), or of order α,
// ln(Σ (k/n)^α·w^(1−α))/(1 − α).
double Plugin::estimate(const Counts& counts) const {
  if (order_ == 1) return counts.plugin();
  thread_local std::vector<double> log_terms;
  log_terms.clear();
  for (const auto [bin, k] : counts.occupied)
    log_terms.push_back(order_ * std::log(as_real(k) / counts.n) +
                        (1 - order_) * counts.log_widths[bin]);
  return log_sum_exp(log_terms) / (1 - order_);
}

}  // namespace entrosim
