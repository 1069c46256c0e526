#include "core/double_double.hpp"
#include "core/kept.hpp"
#include "estimators/built_in.hpp"
#include "estimators/counts/best_polynomial.hpp"
#include "estimators/counts/corrections.hpp"

namespace entrosim {
namespace {

constexpr Account wu_yang_account{
    .formula = R"(For rare symbols, −p·ln p is replaced by a polynomial, which has an unbiased
estimate. Let L = ⌊1.6·ln D⌋ and M = 3.5·ln D, and let Σ c_i·x^i be the polynomial of degree L
nearest to −x·ln x on [0, 1] in the maximum norm. With (k)_i = k·(k − 1)···(k − i + 1), and the sum
over all D bins, the empty ones too:

    Ĥ = Σ g(k)
    g(k) = (M·Σ c_i·(k)_i/M^i + k·ln(n/M))/n   for k ≤ L
    g(k) = −(k/n)·ln(k/n) + 1/(2n)             otherwise

Ĥ is clipped to [0, ln D]. The upper clip is this project's own choice: the authors' program clips
only at 0. With bins of widths w it adds Σ (k/n)·ln w.)",
    .source = R"(Wu and Yang, "Minimax Rates of Entropy Estimation on Large Alphabets via Best
Polynomial Approximation", 2016, with the constants of the authors' program.)",
    .assumes = R"(The alphabet is known, and n is at least about D/ln D. Its worst-case error over
all laws then has the best possible rate.)",
    .fails = R"(Every empty bin adds to it. With n far below D/ln D, as when `alphabet` is a loose
bound, it hardly depends on the data: for D = 10⁷ it is ln D = 16.1 up to n = 3,000, and about 6.8
nats too high at n = 30,000, whatever the law.)"};

/// Σ c_j·t_j(k) for k up to the degree, where t_j is T_j(2x − 1) with (k)_i/M^i in place of x^i.
/// Multiplying a polynomial by x turns its t(k) into (k/M)·t(k − 1), so the t_j follow Chebyshev's
/// recurrence. That loses up to 16 digits, and so runs in twice the precision.
std::vector<double> falling_sums(std::span<const double> c, double reach) {
  std::vector<double> sums(c.size(), c[0]);
  std::vector<DoubleDouble> current(c.size(), {1}), other(c.size());
  const double per_reach = 1 / reach;
  for (std::size_t j = 1; j < c.size(); ++j) {
    for (std::size_t k = 0; k < c.size(); ++k) {
      const DoubleDouble twice_x =
          k > 0 ? current[k - 1] * as_real(2 * k) * per_reach : DoubleDouble{};
      other[k] = j == 1 ? twice_x - current[k] : (twice_x - current[k]) * 2 - other[k];
      sums[k] += c[j] * other[k].high;
    }
    std::swap(current, other);
  }
  return sums;
}

/// n·(g(k) + (k/n)·ln(k/n)), which is what g adds to the plug-in, and does not depend on n.
std::vector<double> wu_yang_corrections(double bins) {
  const auto degree = static_cast<int>(1.6 * std::log(bins));
  const double reach = 3.5 * std::log(bins);
  std::vector<double> table = falling_sums(kept<best_polynomial>(degree), reach);
  for (double k = 0; double& entry : table) {
    entry = reach * entry - k * std::log(reach) + x_log_x(k);
    ++k;
  }
  table.push_back(0.5);
  return table;
}

/// Of the symbols alone.
double unclipped_wu_yang(Counts counts, double bins) {
  if (bins == 1) return 0;
  counts.has_widths = false;
  return counts.plugin() + sum_over_table(kept<wu_yang_corrections>(bins), counts, bins) / counts.n;
}

const Registry<Method>::Add wu_yang_method(count_method<WuYang>(
    "wu_yang", "minimax on a large alphabet, by the best polynomial for rare symbols",
    wu_yang_account));

}  // namespace

double WuYang::estimate(const Counts& counts) const {
  const double bins = bins_of(counts);
  return std::clamp(unclipped_wu_yang(counts, bins), 0.0, std::log(bins)) + counts.width_term();
}

std::string WuYang::caution(const Counts& counts) const {
  const double bins = bins_of(counts);
  if (unclipped_wu_yang(counts, bins) <= std::log(bins)) return {};
  return "The estimate was clipped to the entropy of the uniform law on the alphabet: the law is "
         "nearly uniform, or else the sample is too small for so large an alphabet.";
}

}  // namespace entrosim
