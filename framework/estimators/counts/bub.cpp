#include "core/kept.hpp"
#include "estimators/built_in.hpp"
#include "estimators/counts/bub_fit.hpp"
#include "estimators/counts/corrections.hpp"

namespace entrosim {
namespace {

constexpr Account bub_account{
    .formula = R"(The best upper bound: a sum over all D bins, the empty ones too, whose terms are
fitted to make a bound on the worst-case mean square error small.

    Ĥ = Σ g(k),   g(k) = s(k) = −(k/n)·ln(k/n) + (1 − k/n)/(2n) for k ≥ K

Let b_j(p) be the binomial(n, p) probability of j, and e(p) = Σ g(j)·b_j(p) + p·ln p one bin's bias.
For each K up to `k_max`, g(0), …, g(K − 1) minimise

    D²·Σ e(p)² + n·Σ (g(j + 1) − g(j))² + n·(g(K − 1) − s(K − 1))²

over 200 geometrically spaced p from 10⁻⁴/n to min(1, 30/n), and j < K − 1; for K = 1, n·g(0)² is
added. The K is taken whose bound is least: the square of D·max |e(p)|, plus the lesser of
McDiarmid's and Steele's bounds on the variance. For n < 20, all of g is fitted, on evenly spaced
p and without the last term. With bins of widths w it adds Σ (k/n)·ln w.)",
    .source = R"(Paninski, "Estimation of Entropy and Mutual Information", 2003, as the author's
program computes it.)",
    .assumes = R"(The alphabet is known, and n is not far below D.)",
    .fails = R"(It guards against the worst law, so on a given one it may do worse than its rivals.
It is not clipped, and exceeds ln D by far if n is far below D.)"};

/// The fit needs n > k_max, and serves from n = 20 on.
constexpr int largest_k_max = 19;

const Registry<Method>::Add bub_method(
    {{"bub",
      "Paninski's best upper bound on the worst-case error",
      {{"k_max", "11", "the most terms to fit, from 1 to 19"}, AlphabetEstimator::parameter()},
      {},
      bub_account},
     [](Arguments& arguments) {
       const int k_max = arguments.integer<int>("k_max", 1, largest_k_max);
       return std::make_shared<Bub>(k_max, AlphabetEstimator::read(arguments));
     }});

}  // namespace

Bub::Bub(int k_max, double alphabet) : AlphabetEstimator(alphabet), k_max_(k_max) {
  checked("k_max", k_max, Allowed::from_to(1, largest_k_max));
}

double Bub::estimate(const Counts& counts) const {
  const double bins = bins_of(counts);
  if (bins == 1) return counts.width_term();
  const std::vector<double>& table = kept<bub_corrections>(counts.n, bins, k_max_);
  return counts.plugin() + sum_over_table(table, counts, bins) - 1 / (2 * counts.n);
}

std::string Bub::caution(const Counts& counts) const {
  return on_excess(estimate(counts), counts, bins_of(counts));
}

}  // namespace entrosim
