#include "estimators/points/tsallis_kernel.hpp"

#include <fmt/format.h>

#include "distributions/smoothed.hpp"

namespace entrosim {
namespace {

void require_pair(const Arguments& arguments) {
  if (arguments.variable("n") < 2)
    arguments.fail("this estimator needs at least 2 points; use more");
}

/// 1 − ⟨K⟩ over all pairs, for the N(0, 2v) kernel K. It is unbiased for S₂(X + √v·N).
class TsallisKernel final : public PointEstimator {
 public:
  explicit TsallisKernel(Arguments& arguments)
      : v_(arguments.number("v", positive)),
        cost_(pair_sum_cost(arguments.variable("n"), arguments.variable("d"))) {
    require_pair(arguments);
  }

  std::string target() const override {
    return fmt::format("Tsallis entropy S2 after adding noise of variance {:.6g}", v_);
  }
  double truth(const Distribution& law) const override {
    return Tsallis2(smoothed_means(law, v_), v_, law.dimension()).value;
  }
  bool has_units() const override { return false; }
  bool needs_density() const override { return false; }
  bool needs_distinct_points() const override { return false; }
  Buffers buffers(double d) const override { return pair_sum_buffers(d); }
  double cost() const override { return cost_; }

  double estimate(Sample& sample) const override { return at(sample).value; }
  std::vector<std::pair<std::string, double>> details(Sample& sample) const override {
    return {{"slope", at(sample).slope}};
  }

 private:
  Tsallis2 at(Sample& sample) const { return {sample.pair_sums().at(v_), v_, sample.dimension()}; }

  double v_;
  double cost_;
};

/// V = v₀·(k^(2/3) − 1) at the smallest root v₀, which gives the tightest bound on a cluster's
/// variance.
class MeasureV final : public PointEstimator {
 public:
  explicit MeasureV(Arguments& arguments)
      : k_(arguments.number("k", Allowed::from_to(1.0001, 1e9))) {
    require_line(arguments);
    require_pair(arguments);
  }

  std::string target() const override {
    return fmt::format("measure V at k = {:.6g}, a variance", k_);
  }
  double truth(const Distribution& law) const override {
    return measure_v(slope_roots(law, k_).at(0), k_);
  }
  bool has_units() const override { return false; }
  bool needs_density() const override { return false; }
  bool needs_distinct_points() const override { return false; }
  Buffers buffers(double d) const override { return pair_sum_buffers(d); }
  double cost() const override { return 40 * k_; }

  double estimate(Sample& sample) const override {
    return measure_v(slope_roots(sample, k_).front(), k_);
  }

  std::vector<std::pair<std::string, double>> details(Sample& sample) const override {
    const std::span<const double> roots = slope_roots(sample, k_);
    std::vector<std::pair<std::string, double>> found{{"roots", static_cast<double>(roots.size())}};
    for (std::size_t i = 1; i < roots.size(); ++i)
      found.emplace_back(fmt::format("at_root_{}", i + 1), measure_v(roots[i], k_));
    return found;
  }

 private:
  double k_;
};

const Registry<Method>::Add tsallis_kernel_method(
    {{"tsallis_kernel",
      "Tsallis's S2 of the data plus normal noise, without bias",
      {{"v", "", "the variance of the noise"}}},
     [](Arguments& arguments) { return std::make_shared<TsallisKernel>(arguments); }});

const Registry<Method>::Add measure_v_method(
    {{"measure_v",
      "the measure V, which bounds the variance of clusters on the line",
      {{"k", "2", "above 1 and best below n; a larger k resolves finer clusters"}}},
     [](Arguments& arguments) { return std::make_shared<MeasureV>(arguments); }});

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

// On the line a wide kernel needs no sorted copy, and a narrow one does.
Buffers pair_sum_buffers(double dimension) {
  return {{"pairs", dimension == 1 ? 4 : 8 * dimension + 4}};
}

double pair_sum_cost(double n, double dimension) { return dimension == 1 ? 20 : 0.3 * n; }

}  // namespace entrosim
