#include "estimators/built_in.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account zhang_account{
    .formula = R"(The entropy is the series Σ_v (1/v)·Σ p·(1 − p)^v over v = 1, 2, …. Each of its
first n − 1 terms has an unbiased estimate, and these add up to

    Ĥ = Σ (k/n)·(ψ(n) − ψ(k))

With bins of widths w it adds Σ (k/n)·ln w.)",
    .source = R"(Zhang, "Entropy Estimation in Turing's Perspective", 2012. Schürmann, "A Note on
Entropy Estimation", 2015, shows that Zhang's double series is this sum.)",
    .assumes = R"(Every symbol that matters has n·p above 1 or so. The bias then falls
exponentially in n. It needs no alphabet.)",
    .fails = R"(It leaves out the rest of the series, so its bias is never positive, and is large
when many symbols are unseen: the estimate cannot exceed ψ(n) + γ, for Euler's constant γ.
`chao_wang_jost` adds an estimate of that rest.)"};

const Registry<Method>::Add zhang_method(count_method<Zhang>(
    "zhang", "unbiased for the first n - 1 terms of a series for the entropy", zhang_account));

}  // namespace

double Zhang::estimate(const Counts& counts) const {
  const double n = counts.n;
  return (n * counts.of_n<digamma>() - counts.weighted_sum<digamma>()) / n + counts.width_term();
}

}  // namespace entrosim
