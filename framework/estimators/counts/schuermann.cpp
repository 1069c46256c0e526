#include <numbers>

#include "estimators/built_in.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account schuermann_account{
    .formula = R"(A family that trades variance for bias through ξ, the parameter `xi`:

    Ĥ = Σ (k/n)·(ψ(n) − G(k))
    G(k) = ψ(k) + (−1)^k·∫ t^(k−1)/(1 + t) dt,   over 0 < t < 1/ξ − 1

ξ = 1 gives `zhang`, and ξ = ½ gives `grassberger` + ψ(n) − ln n. Below ½ the variance explodes,
so that is refused. The default is e^(−½). With bins of widths w it adds Σ (k/n)·ln w.)",
    .source = R"(Schürmann, "Bias Analysis in Entropy Estimation", 2004.)",
    .assumes = R"(Few symbols have n·p far below ξ. It needs no alphabet.)",
    .fails = R"(It is too low when many symbols are unseen: the estimate cannot exceed
ψ(n) + γ − ln ξ, for Euler's constant γ. It is not clipped, so a sample of one symbol gives a small
value of either sign.)"};

/// From this count on, two terms of the integral's series suffice.
constexpr std::int64_t tabulated_g = 2048;

/// G(k) by G(1) = ln ξ − γ and G(k + 1) = G(k) + (1 − (−b)^k)/k, with b = 1/ξ − 1.
std::vector<double> table_of_g(double xi) {
  std::vector<double> g(tabulated_g);
  long double sum = g[1] = std::log(xi) - std::numbers::egamma;
  double power = 1;
  for (std::size_t k = 1; k + 1 < g.size(); ++k) {
    power = std::abs(power) < 1e-20 ? 0 : power * (1 - 1 / xi);  // spares slow subnormal numbers
    g[k + 1] = static_cast<double>(sum += (1 - power) / as_real(k));
  }
  return g;
}

/// G(k) − ψ(k) beyond the table.
double alternating_term(std::int64_t count, double xi) {
  const double k = as_real(count);
  const double b = 1 / xi - 1;
  if (k * (1 - b) > 40) return 0;  // b^k < e⁻⁴⁰
  return (count % 2 == 0 ? 1 : -1) * std::pow(b, k) * xi * (1 + b * xi / (k + 1)) / k;
}

const Registry<Method>::Add schuermann_method(
    {{"schuermann",
      "digamma corrections that range from zhang to grassberger",
      {{"xi", "exp(-1/2)", "from 1/2 to 1; a smaller one has less bias and more variance"}},
      {},
      schuermann_account},
     [](Arguments& arguments) { return std::make_shared<Schuermann>(arguments.number("xi")); }});

}  // namespace

double Schuermann::estimate(const Counts& counts) const {
  const double* const g = table_.get([&] { return table_of_g(xi_); }).data();
  const Tabulated<digamma> psi;
  const double sum = counts.sum_by_bin([&](const Occupied& bin) {
    const std::int64_t k = bin.count;
    return as_real(k) * (k < tabulated_g ? g[k] : psi(k) + alternating_term(k, xi_));
  });
  return counts.of_n<digamma>() - sum / counts.n + counts.width_term();
}

}  // namespace entrosim
