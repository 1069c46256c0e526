#include "estimators/points/tsallis_kernel.hpp"

#include <fmt/format.h>

namespace entrosim {
namespace {

const Registry<Method>::Add tsallis_kernel_method(
    {{"tsallis_kernel",
      "Tsallis's S2 of the data plus normal noise, without bias",
      {{"v", "", "the variance of the noise"}},
      "v: 0.5"},
     [](Arguments& arguments) { return std::make_shared<TsallisKernel>(arguments.number("v")); }});

const Registry<Method>::Add measure_v_method(
    {{"measure_v",
      "the measure V, which bounds the variance of clusters on the line",
      {{"k", "2", "above 1 and best below n; a larger k resolves finer clusters"}}},
     [](Arguments& arguments) { return std::make_shared<MeasureV>(arguments.number("k")); }});

}  // namespace

std::span<const double> slope_roots(Sample& sample, double k) {
  PairSums& pairs = sample.pair_sums();
  if (const double tied = pairs.tied_share(); tied >= 1 / k) {
    throw TieError(
        fmt::format("{:.3g}% of the pairs are tied, which is at least 1/k, so V may have no root; "
                    "use a smaller k",
                    100 * tied));
  }
  thread_local std::vector<double> roots;
  slope_roots([&](double v) { return pairs.at(v); }, k, square(pairs.quartile_range() / k), roots);
  return roots;
}

void MeasureV::check(SampleShape shape) const {
  require_line(shape.dimension);
  require_pair(shape);
}

Details MeasureV::details(Sample& sample) const {
  const std::span<const double> roots = slope_roots(sample, k_);
  Details found{{"roots", roots.size()}};
  for (std::size_t i = 1; i < roots.size(); ++i)
    found.emplace_back(fmt::format("at_root_{}", i + 1), measure_v(roots[i], k_));
  return found;
}

}  // namespace entrosim
