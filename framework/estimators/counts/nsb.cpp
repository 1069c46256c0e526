#include <unordered_map>

#include "estimators/built_in.hpp"
#include "estimators/counts/dirichlet_run.hpp"

namespace entrosim {
namespace {

constexpr Account nsb_account{
    .formula = R"(The posterior mean of the entropy under a mixture of symmetric Dirichlet priors,
which makes the prior of the entropy nearly flat from 0 to ln D. With Ĥ(a) the estimate of
`wolpert_wolf`, ψ′ the trigamma function and B the beta function:

    Ĥ = ∫ Ĥ(a)·W(a) da/∫ W(a) da,   over all a > 0
    W(a) = (D·ψ′(a·D + 1) − ψ′(a + 1))·B(n, a·D)/Π B(k, a)

The product is over the non-empty bins. The posterior variance is the mean under W of the variance
given a, plus the variance of Ĥ(a). The integrals are not cut short: they are taken by the
trapezoid rule in ln a, to about nine digits. With bins of widths w it adds Σ q·ln w to Ĥ, for the
posterior mean q of each bin's probability, and nothing to the posterior SD.)",
    .source = R"(Nemenman, Shafee and Bialek, "Entropy and Inference, Revisited", 2002.)",
    .assumes = R"(The alphabet is known or bounded, and the ranked probabilities fall off as those
of some Dirichlet draw do. It then needs only enough points for symbols to repeat.)",
    .fails = R"(On a long power-law tail it is too low, by many times its posterior SD; see `pym`.
If no symbol repeats, the estimate is set by D.)"};

constexpr Fineness nsb_fineness{.most_bend = 0.5, .most_gap = 1e-5};

/// The runs that this thread has met. Of the t = ln a that differ by multiples of a stride, each
/// lies in one run, wherever the peak is; so runs recur from sample to sample.
class KnownRuns {
 public:
  struct Place {
    DirichletRun& run;
    std::size_t index;
  };

  /// The stride is a power of two, and t is a multiple of half of it.
  Place find(double t, double stride) {
    const std::size_t index =
        static_cast<std::size_t>(static_cast<std::int64_t>(t * (2 / stride)) >> 1) % run_length;
    const double first = t - as_real(index) * stride;
    // The second t is an odd multiple of a power of two, which tells the stride too.
    const auto key = std::bit_cast<std::uint64_t>(first + stride);
    auto& [latest_key, latest] = latest_[key * 0x9E3779B97F4A7C15 >> 56];  // Fibonacci hashing
    if (!latest || latest_key != key) {
      if (runs_.size() > most_runs) *this = {};
      latest_key = key;
      latest = &runs_.try_emplace(key, first, stride).first->second;
    }
    return {*latest, index};
  }

 private:
  static constexpr std::size_t most_runs = 256;  // a sample visits 10 to 80

  std::unordered_map<std::uint64_t, DirichletRun> runs_;
  std::array<std::pair<std::uint64_t, DirichletRun*>, 256> latest_{};  // quicker to look up
};

Belief nsb_belief(const Evidence& evidence, double bins) {
  thread_local std::tuple<KnownRuns, RunSample, std::vector<RunBeliefs>> buffers;
  KnownRuns& known = std::get<0>(buffers);
  RunSample& sample = std::get<1>(buffers);
  std::vector<RunBeliefs>& beliefs = std::get<2>(buffers);
  sample.assign(evidence, bins);
  double peak = 0, step = 1;
  const auto weigh = [&](double t) {
    const auto [run, index] = known.find(t, step);
    return run.weigh(index, sample);
  };
  Belief top = climb(weigh, peak, step, nsb_fineness.most_bend);

  const auto sums_from = [&](double first, double stride) {
    std::size_t size = 0;
    // Adds the run that holds t, and returns t's index in it.
    const auto add = [&](double t) {
      const auto [run, index] = known.find(t, stride);
      if (size == beliefs.size()) beliefs.emplace_back();
      run.believe(sample, beliefs[size++]);
      return index;
    };
    const auto matters = [&](double log) { return log > top.log_weight - mixture_depth; };
    const double start = peak + first, length = run_length * stride;
    const std::size_t index = add(start);
    if (first == 0) top.mean = beliefs[0].mean[index];  // which the climb left out
    const double lowest = beliefs[0].log_weight.front();
    for (double t = start; matters(beliefs[size - 1].log_weight.back());) add(t += length);
    for (double t = start, log = lowest; matters(log); log = beliefs[size - 1].log_weight.front())
      add(t -= length);
    return sum_beliefs(std::span(beliefs).first(size), top);
  };
  return trapezoid_mixture(sums_from, top, step, nsb_fineness.most_gap);
}

const Registry<Method>::Add nsb_method(count_method<Nsb>(
    "nsb", "Nemenman, Shafee and Bialek's posterior mean, for few points on a known alphabet",
    nsb_account));

}  // namespace

Posterior Nsb::posterior(const Counts& counts) const {
  const double bins = bins_of(counts);
  require_mixable(counts);
  if (bins == 1) return {counts.width_term(), 0};
  return by_profile<nsb_belief>(counts, bins).posterior(counts);
}

std::string Nsb::caution(const Counts& counts) const {
  if (counts.seen() < counts.n) return {};
  return "No symbol repeats, so this estimate is set by the size of the alphabet and not by the "
         "data.";
}

}  // namespace entrosim
