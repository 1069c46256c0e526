#include <map>
#include <numbers>
#include <unordered_map>

#include "core/interruption.hpp"
#include "estimators/built_in.hpp"
#include "estimators/counts/by_profile.hpp"
#include "estimators/counts/mixed.hpp"

namespace entrosim {
namespace {

constexpr Account pym_account{
    .formula = R"(The posterior mean of the entropy under a mixture of Pitman–Yor priors, whose
laws have infinitely many symbols and tails that fall like a power. Given the concentration α > 0
and the discount 0 < δ < 1, with sums and products in k over the non-empty bins, it is

    Ĥ(α, δ) = ψ(n + α + 1) − ((α + m·δ)·ψ(1 − δ) + Σ (k − δ)·ψ(k − δ + 1))/(n + α)

The estimate is the mean of that under the weight, in dα·dδ,

    W = exp(−10·h)·Π Γ(k − δ)/Γ(1 − δ) · Π_{0<i<m} (α + i·δ)/Π_{0<i<n} (α + i)
    h = (ψ(1) − ψ(1 − δ))/(ψ(1 + α) − ψ(1))

The posterior variance is the mean under W of the variance given α and δ, plus the variance of
Ĥ(α, δ). The integrals are taken by the trapezoid rule in ln α and logit δ, to about seven digits.
The authors' program cuts them at 6 SD from the mode, and so is lower on very small samples. With
bins of widths w it adds Σ (k/n)·ln w to Ĥ, and nothing to the posterior SD.)",
    .source = R"(Archer, Park and Pillow, "Bayesian Entropy Estimation for Countable Discrete
Distributions", 2014, with the prior of the authors' program.)",
    .assumes = R"(The ranked probabilities fall off like a power or an exponential, without end. It
needs no alphabet.)",
    .fails = R"(It is too high when a heavy tail is cut short by a finite alphabet. If nearly all
symbols are seen once and a few are frequent, δ nears 1 and the estimate can reach hundreds of nats.
With fewer than two repeats, n − m < 2, the integral diverges and there is no estimate.)"};

constexpr Fineness pym_fineness{.most_bend = 0.5, .most_gap = 1e-4};

/// ψ(1 + x) − ψ(1), also for an x that 1 + x would lose.
double digamma_rise(double x) {
  constexpr double zeta_2 = square(std::numbers::pi) / 6, zeta_3 = 1.2020569031595943;
  return std::abs(x) < 1e-5 ? x * (zeta_2 - x * zeta_3) : digamma(1 + x) + std::numbers::egamma;
}

/// What depends on α = eᵗ alone.
struct Concentration {
  Concentration(double t, double n)
      : alpha(std::exp(t)),
        head(digamma_rise(alpha)),
        log_weight(t + log_beta(alpha + 1, n - 1)),
        total(Polygammas::at(n + alpha + 1)) {}

  double alpha;
  double head;        // the divisor of h
  double log_weight;  // of α/Π (α + i), up to a constant
  Polygammas total;
};

/// One prior's belief, but for what the counts add. The unseen symbols have a share q of the mass
/// N, and the `Polygammas` ψ₀ and T₀; the seen ones have ψ₀ + Δ and T₁. By the formulas of
/// belief.hpp,
///   mean = ψ(N + 1) − ψ₀ − Δ + q·Δ,
///   variance = (q·(1 − q)·Δ² + (1 − q)·T₁ + q·T₀ − T(N + 1))/(N + 1).
/// The counts enter only through Δ and T₁, and they do not move the weight along α. So a mixture
/// over α has this form too, and serves all samples with the same n and m.
struct Outline {
  double psi, share;               // ψ(N + 1) and q
  std::array<double, 4> variance;  // the factors of 1, Δ, Δ² and T₁
  double log_weight, largest_term;
};

/// As BeliefSums. `squares` is that of q.
struct OutlineSums {
  double weight = 0, psi = 0, share = 0, squares = 0;
  std::array<double, 4> variance{};

  void add(const Outline& own, const Outline& top) {
    const double w = std::exp(own.log_weight - top.log_weight);
    const double x = own.psi - top.psi, q = own.share - top.share;
    const auto [plain, linear, quadratic, of_seen] = own.variance;
    *this = *this + OutlineSums{w,
                                w * x,
                                w * q,
                                w * q * q,
                                {w * (plain + x * x), w * (linear + 2 * x * q), w * quadratic,
                                 w * of_seen}};
  }
  OutlineSums operator+(const OutlineSums& other) const {
    OutlineSums sums{weight + other.weight, psi + other.psi, share + other.share,
                     squares + other.squares};
    std::ranges::transform(variance, other.variance, sums.variance.begin(), std::plus());
    return sums;
  }
  Outline mixture(const Outline& top, double step) const {
    const double x = psi / weight, q = share / weight;
    return {top.psi + x,
            top.share + q,
            {variance[0] / weight - x * x, variance[1] / weight - 2 * x * q,
             (variance[2] + squares) / weight - q * q, variance[3] / weight},
            top.log_weight + std::log(weight * step),
            top.largest_term};
  }
};

using Concentrations = std::unordered_map<std::uint64_t, Concentration>;  // by the bits of t

/// The priors with δ = 1/(1 + e⁻ᵘ), and all that samples can share.
class Discount {
 public:
  explicit Discount(double u)
      : delta_(1 / (1 + std::exp(-u))),
        rest_(1 / (1 + std::exp(u))),
        unseen_(Polygammas::at(rest_)) {}

  /// The mixture over α.
  Belief belief(const Evidence& evidence, Concentrations& columns) {
    thread_local std::vector<MassClass> classes;
    classes.clear();
    double log_betas = 0;
    for (const auto [k, f] : evidence.profile) {
      const Terms own = terms_of(static_cast<std::size_t>(k - 1));
      classes.push_back({f * (as_real(k - 1) + rest_), own.x});
      log_betas += f * own.log_beta;
    }
    const std::pair key(evidence.n, evidence.seen);
    auto known = outlines_.find(key);
    if (known == outlines_.end())
      known = outlines_.emplace(key, mix(evidence.n, evidence.seen, columns)).first;

    const Outline& outline = known->second;
    const Polygammas seen = pooled(classes).x;
    const double gap = seen.psi - unseen_.psi;
    const auto [plain, linear, quadratic, of_seen] = outline.variance;
    return {.mean = outline.psi - seen.psi + outline.share * gap,
            .variance = plain + gap * (linear + gap * quadratic) + of_seen * seen.spread,
            .log_weight = outline.log_weight - log_betas,
            .largest_term = std::max(outline.largest_term, std::abs(log_betas))};
  }

  /// About what it keeps.
  std::size_t bytes() const {
    return sizeof(Terms) * terms_.capacity() + 2 * sizeof(Outline) * outlines_.size();
  }

 private:
  /// Of a count k: `Polygammas` at k − δ + 1, and ln Γ(1 − δ)/Γ(k − δ) up to a constant.
  struct Terms {
    Polygammas x{missing, missing};
    double log_beta = 0;
  };

  Terms terms_of(std::size_t repeats) {
    constexpr std::size_t most_kept = 1024;  // larger counts seldom recur
    const auto evaluate = [this, k = as_real(repeats)] {
      return Terms{Polygammas::at(k + rest_ + 1), k > 0 ? log_beta(rest_, k) : 0};
    };
    if (repeats >= most_kept) return evaluate();
    if (repeats >= terms_.size()) terms_.resize(repeats + 1);
    if (std::isnan(terms_[repeats].x.psi)) terms_[repeats] = evaluate();
    return terms_[repeats];
  }

  // Π (α + i·δ) is δ^(m−1)/B(α/δ + 1, m − 1), up to a constant.
  Outline mix(double n, double seen, Concentrations& columns) const {
    check_interruption();
    const double tail = -digamma_rise(-delta_);  // the dividend of h
    const double log_weight = seen * std::log(delta_) + std::log(rest_);
    const auto outline_at = [&](double t) {
      const Concentration& own =
          columns.try_emplace(std::bit_cast<std::uint64_t>(t), t, n).first->second;
      const double mass = n + own.alpha, inverse = 1 / (mass + 1);
      const double q = (own.alpha + seen * delta_) / mass, p = (n - seen + seen * rest_) / mass;
      return Outline{
          own.total.psi,
          q,
          {(q * unseen_.spread - own.total.spread) * inverse, 0, q * p * inverse, p * inverse},
          own.log_weight + log_weight - 10 * tail / own.head -
              (seen > 1 ? log_beta(own.alpha / delta_ + 1, seen - 1) : 0),
          std::max(std::abs(own.log_weight), std::abs(log_weight))};
    };
    return mixed<OutlineSums>(outline_at, pym_fineness);
  }

  double delta_, rest_;  // δ and 1 − δ
  Polygammas unseen_;
  std::vector<Terms> terms_;                               // by k − 1
  std::map<std::pair<double, double>, Outline> outlines_;  // by n and m
};

Belief pym_belief(const Evidence& evidence) {
  constexpr std::size_t most_bytes = 1 << 25;
  thread_local std::unordered_map<std::uint64_t, Discount> rows;  // by the bits of u
  thread_local std::size_t bytes = 0;
  if (bytes > most_bytes) rows.clear(), bytes = 0;
  Concentrations columns;
  const auto belief_at = [&](double u) {
    Discount& row = rows.try_emplace(std::bit_cast<std::uint64_t>(u), u).first->second;
    const std::size_t before = row.bytes();
    const Belief belief = row.belief(evidence, columns);
    bytes += row.bytes() - before;
    return belief;
  };
  return mixed<BeliefSums>(belief_at, pym_fineness);
}

const Registry<Method>::Add pym_method(count_method<Pym>(
    "pym", "the posterior mean under Pitman-Yor priors, for long tails and an unknown alphabet",
    pym_account));

}  // namespace

Posterior Pym::posterior(const Counts& counts) const {
  require_repeats(counts, 2);
  require_mixable(counts);
  return by_profile<pym_belief>(counts).posterior(counts);
}

}  // namespace entrosim
