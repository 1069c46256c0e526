#include "core/remembered.hpp"
#include "estimators/built_in.hpp"
#include "estimators/counts/belief.hpp"

namespace entrosim {
namespace {

constexpr Account wolpert_wolf_account{
    .formula = R"(The posterior mean of the entropy under a symmetric Dirichlet prior with parameter
`a`, whereas `dirichlet` is the entropy of the posterior mean. With N = n + a·D and q = (k + a)/N,
and sums over all D bins, the empty ones too:

    Ĥ = ψ(N + 1) − u,   u = Σ q·ψ(k + a + 1)
    SD² = (Σ q·((ψ(k + a + 1) − u)² + T(k + a + 1)) − T(N + 1))/(N + 1)

SD is the posterior standard deviation, T(x) = x·ψ′(x) − 1, and ψ′ is the trigamma function. With
bins of widths w it adds Σ q·ln w to Ĥ, and nothing to the SD.)",
    .source = R"(Wolpert and Wolf, "Estimating Functions of Probability Distributions from a Finite
Set of Samples", 1995.)",
    .assumes = R"(The alphabet is known, and the law resembles a draw from the prior, or n is far
above a·D.)",
    .fails = R"(On a large alphabet, one `a` all but fixes the entropy beforehand. Unless n is far
above a·D, the estimate is then near the prior's value, with a tiny posterior SD that says nothing
of its error. `nsb` cures that.)"};

/// The prior is then a uniform law to all the digits that the counts could move.
constexpr double largest_pseudocount = 1e15;

double shifted_digamma(double k, double a, double /*unused*/) { return digamma(k + a + 1); }
double shifted_excess(double k, double a, double /*unused*/) { return trigamma_excess(k + a + 1); }

const Registry<Method>::Add wolpert_wolf_method(
    {{"wolpert_wolf",
      "the posterior mean under a Dirichlet prior",
      {{"a", "1", "the prior's pseudocount"}, AlphabetEstimator::parameter()},
      {},
      wolpert_wolf_account},
     [](Arguments& arguments) {
       const double a = arguments.number("a");
       return std::make_shared<WolpertWolf>(a, AlphabetEstimator::read(arguments));
     }});

}  // namespace

WolpertWolf::WolpertWolf(double a, double alphabet)
    : Bayesian(alphabet), a_(checked("a", a, {0, largest_pseudocount, false, true})) {}

Posterior WolpertWolf::posterior(const Counts& counts) const {
  const double bins = bins_of(counts);
  if (bins == 1) return {counts.width_term(), 0};
  const Remembered<shifted_digamma> psi(a_, 0);
  const Remembered<shifted_excess> excess(a_, 0);
  thread_local std::vector<MassClass> classes;
  classes.assign(1, {(bins - counts.seen()) * a_, {psi(0), excess(0)}});
  for (const auto [k, f] : counts.profile())
    classes.push_back({f * (as_real(k) + a_), {psi(k), excess(k)}});
  const double total = counts.n + a_ * bins;
  Belief belief = Belief::of(classes, {remembered([](double x) { return digamma(x); }, total + 1),
                                       trigamma_excess(total + 1)});
  belief.prior_share = a_ * bins / total;
  return belief.posterior(counts);
}

}  // namespace entrosim
