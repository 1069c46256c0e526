#include "information/count_limits.hpp"

#include <algorithm>
#include <numeric>

#include "core/numbers.hpp"
#include "random/multinomial.hpp"

namespace entrosim {

bool CountLimits::feasible() const {
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (const CountRange& range : ranges) {
    least += std::min(range.least, n + 1);
    if (range.least > range.most || least > n) return false;
    most = std::min(n, most + range.most);
  }
  return most == n;
}

std::vector<double> CountLimits::probabilities_after() const {
  std::vector<double> after(probabilities.size());
  std::partial_sum(probabilities.rbegin(), probabilities.rend() - 1, after.rbegin() + 1);
  return after;
}

std::vector<Excursion> excursions(const CountLimits& limits) {
  const std::vector<Chance> chances = marginal_chances(limits.probabilities);
  std::vector<Excursion> found;
  for (std::size_t j = 0; j < chances.size(); ++j) {
    for (const BinomialTail& tail :
         {BinomialTail::at_most(limits.ranges[j].least - 1, limits.n, chances[j]),
          BinomialTail::at_least(limits.ranges[j].most + 1, limits.n, chances[j])}) {
      if (tail.log_probability() > -infinity) found.push_back({j, tail});
    }
  }
  return found;
}

}  // namespace entrosim
