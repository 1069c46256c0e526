#include <cmath>

#include "core/limits.hpp"
#include "distributions/registry.hpp"

namespace entrosim {
namespace {

const Registry<DistributionKind>::Add zipf_kind(
    {{"zipf",
      "probabilities proportional to 1/k^exponent on k = 1, ..., size",
      {{"size", "", "the number of symbols"}, {"exponent", "1", "0 makes them equally likely"}},
      "size: 20"},
     [](Arguments& arguments) {
       return zipf_law(arguments.integer("size", 1, limit::bins), arguments.number("exponent"));
     }});

}  // namespace

DistributionPtr zipf_law(std::int64_t size, double exponent) {
  checked("size", as_real(size), Allowed::from_to(1, limit::bins));
  checked("exponent", exponent, Allowed::from_to(0, 40));
  Atoms atoms;
  for (std::int64_t k = 1; k <= size; ++k) {
    atoms.points.push_back(as_real(k));
    atoms.probabilities.push_back(std::pow(k, -exponent));
  }
  return discrete_law(1, atoms);
}

}  // namespace entrosim
