#include "estimators/built_in.hpp"

namespace entrosim {
namespace {

const Registry<Method>::Add dirichlet_method(
    {{"dirichlet", "the plug-in after adding a to every count", {{"a", "1/2", "the pseudocount"}}},
     [](Arguments& arguments) { return std::make_shared<Dirichlet>(arguments.number("a")); }});

}  // namespace

// The plug-in of (k + a)/(n + a·D), the posterior mean under a Dirichlet(a) prior.
double Dirichlet::estimate(const Counts& counts) const {
  return counts.smoothed(a_ * counts.bins / (counts.n + a_ * counts.bins));
}

}  // namespace entrosim
