#include <fmt/format.h>

#include "core/allowed.hpp"
#include "estimands/estimand.hpp"

namespace entrosim {
namespace {

struct Renyi final : Estimand {
  explicit Renyi(double order) : order(order) {}

  std::string key() const override { return fmt::format("renyi(order={})", order); }
  std::string description() const override {
    return order == 1 ? "Shannon entropy" : fmt::format("Renyi entropy of order {:.6g}", order);
  }
  Estimate truth(const Sampler& law) const override { return {law.renyi(order)}; }
  std::optional<double> renyi_order() const override { return order; }

  double order;
};

}  // namespace

EstimandPtr renyi_estimand(double order) {
  return std::make_shared<Renyi>(checked("order", order, positive));
}

}  // namespace entrosim
