#include <cmath>
#include <numbers>

#include "binning/bin_rule.hpp"

namespace entrosim {
namespace {

double sturges_width(std::span<const double> sorted) {
  return (sorted.back() - sorted.front()) / (std::log2(sorted.size()) + 1);
}

double root_width(std::span<const double> sorted) {
  return (sorted.back() - sorted.front()) / std::sqrt(sorted.size());
}

double scott_width(std::span<const double> sorted) {
  const double n = as_real(sorted.size());
  const double mean = sum_of(sorted) / n;
  long double squares = 0;
  for (const double x : sorted) squares += static_cast<long double>(x - mean) * (x - mean);
  return std::cbrt(24 / std::numbers::inv_sqrtpi / n) * static_cast<double>(std::sqrt(squares / n));
}

double freedman_diaconis_width(std::span<const double> sorted) {
  return 2 * (sample_quantile(sorted, 0.75) - sample_quantile(sorted, 0.25)) *
         std::pow(sorted.size(), -1.0 / 3);
}

const Registry<BinRuleKind>::Add sturges_rule({{"sturges", "bins of width range/(log2(n) + 1)", {}},
                                               bins_of_width(sturges_width)});
const Registry<BinRuleKind>::Add root_rule({{"sqrt", "bins of width range/sqrt(n)", {}},
                                            bins_of_width(root_width)});
const Registry<BinRuleKind>::Add scott_rule(
    {{"scott", "bins of width sd (24 sqrt(pi)/n)^(1/3)", {}}, bins_of_width(scott_width)});
const Registry<BinRuleKind>::Add freedman_diaconis_rule(
    {{"freedman_diaconis", "bins of width 2 IQR/n^(1/3)", {}},
     bins_of_width(freedman_diaconis_width)});

}  // namespace
}  // namespace entrosim
