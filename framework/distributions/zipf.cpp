#include <cmath>

#include "core/limits.hpp"
#include "distributions/discrete.hpp"

namespace entrosim {
namespace {

const Registry<DistributionKind>::Add zipf_kind(
    {{"zipf",
      "probabilities proportional to 1/k^exponent on k = 1, ..., size",
      {{"size", "", "the number of symbols"}, {"exponent", "1", "0 makes them equally likely"}}},
     [](Arguments& arguments) {
       const std::int64_t size = arguments.integer("size", 1, limit::bins);
       const double exponent = arguments.number("exponent", Allowed::from_to(0, 40));
       Atoms atoms;
       for (std::int64_t k = 1; k <= size; ++k) {
         atoms.points.push_back(static_cast<double>(k));
         atoms.probabilities.push_back(std::pow(atoms.points.back(), -exponent));
       }
       return discrete_law(1, atoms);
     }});

}  // namespace
}  // namespace entrosim
