#include "information/smoothing.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "statistics/calculus.hpp"

namespace entrosim {

// With G the mean of e^(−u), which rises with v, 3G − 2 ≤ R ≤ G; that brackets every root. And
// |dR/d ln v| < 0.61, so a step of |R − 1/k|/0.61 in ln v cannot pass one.
void slope_roots(const std::function<Smoothed(double)>& means, double k, double guess,
                 std::vector<double>& roots) {
  const auto excess_of = [&](const Smoothed& found) { return 2 * found.slope - 1 / k; };
  const auto excess = [&](double v) { return excess_of(means(v)); };
  roots.clear();
  double v = std::isnormal(guess) ? guess : 1;
  Smoothed here = means(v);
  for (; here.overlap >= 1 / k; here = means(v)) {
    v /= 4;
    if (v < 1e-300)
      throw ValueError("at least 1/k of the pairs are tied, so V has no root; use a smaller k");
  }
  while (3 * here.overlap - 2 <= 1 / k) {
    // While G is far below 1/k, G(v·t) ≤ G(v)^(1/t) allows a longer step.
    const double step =
        std::max({0.00995, std::abs(excess_of(here)) / 0.61,
                  std::log(std::log(std::max(here.overlap, 1e-14)) / -std::log(k))});
    const double next = v * std::exp(step);
    if (next > 1e300) throw ValueError("the data spread too far for V to be found; rescale them");
    const Smoothed there = means(next);
    if ((excess_of(here) < 0) != (excess_of(there) < 0))
      roots.push_back(find_root(std::cref(excess), v, next));
    v = next;
    here = there;
  }
}

}  // namespace entrosim
