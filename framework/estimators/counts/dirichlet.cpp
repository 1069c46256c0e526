#include "binning/counts.hpp"

namespace entrosim {
namespace {

/// The plug-in of (k + a)/(n + a·D), the posterior mean under a Dirichlet(a) prior.
class Dirichlet final : public CountEstimator {
 public:
  explicit Dirichlet(double a) : a_(a) {}

  double estimate(const Counts& counts) const override {
    return counts.smoothed(a_ * counts.bins / (counts.n + a_ * counts.bins));
  }

 private:
  double a_;
};

const Registry<Method>::Add dirichlet_method(
    {{"dirichlet", "the plug-in after adding a to every count", {{"a", "1/2", "the pseudocount"}}},
     [](Arguments& arguments) {
       return std::make_shared<Dirichlet>(arguments.number("a", Allowed::at_least(0)));
     }});

}  // namespace
}  // namespace entrosim
