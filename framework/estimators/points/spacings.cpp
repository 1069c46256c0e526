#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "estimators/sample.hpp"
#include "geometry/line_kernels.hpp"
#include "statistics/special.hpp"

// Four estimators from the order statistics x₁ ≤ … ≤ xₙ, where an index past either end means that
// end. Each is a constant plus the mean logarithm of a local width.
namespace entrosim {
namespace {

class Spacing : public PointEstimator {
 public:
  explicit Spacing(Arguments& arguments) {
    require_line(arguments);
    m = static_cast<std::size_t>(arguments.integer("m", 1, INT32_MAX));
    if (2 * static_cast<double>(m) >= arguments.variable("n")) {
      arguments.node("m").fail(
          fmt::format("the window m = {} needs more than {} points, and there are {}; use a "
                      "smaller m or more points",
                      m, 2 * m, arguments.variable("n")));
    }
  }

  double cost() const override { return 6; }

 protected:
  double mean_log(std::span<const double> widths) const {
    const double sum = sum_of_logs(widths);
    if (const auto tied = std::isfinite(sum) ? 0 : std::ranges::count(widths, 0.0); tied > 0) {
      throw TieError(fmt::format("{} of width m = {} hold only tied values; use a larger m",
                                 counted(tied, "window"), m));
    }
    return sum / static_cast<double>(widths.size());
  }

  /// The mean of ln(x_{i+m} − x_{i−m}).
  double mean_log_spacing(Sample& sample) const {
    const double* const x = sample.sorted(m).data();
    const std::span<double> widths = sample.scratch(sample.size());
    differences(x + m, x - m, widths);
    return mean_log(widths);
  }

  std::size_t m = 0;
};

/// The mean of ln(n/(2m)·(x_{i+m} − x_{i−m})). Vasicek, "A Test for Normality Based on Sample
/// Entropy".
struct Vasicek final : Spacing {
  using Spacing::Spacing;

  double estimate(Sample& sample) const override {
    return mean_log_spacing(sample) +
           std::log(static_cast<double>(sample.size()) / static_cast<double>(2 * m));
  }
};

/// The same with c_i·m for 2m, where c_i rises from 1 to 2 over the m points at each end. Ebrahimi,
/// Pflughoeft and Soofi, "Two Measures of Sample Entropy".
struct Ebrahimi final : Spacing {
  using Spacing::Spacing;

  double estimate(Sample& sample) const override {
    const auto n = static_cast<double>(sample.size());
    const auto w = static_cast<double>(m);
    const double log_steps =
        2 * (log_gamma(2 * w) - log_gamma(w)) + (n - 2 * w) * std::log(2 * w);  // Σ ln(c_i·m)
    return mean_log_spacing(sample) + std::log(n) - log_steps / n;
  }
};

/// The mean of ln(x_{i+m} − x_i), plus 1/m + … + 1/n. Van Es, "Estimating Functionals Related to a
/// Density by a Class of Statistics Based on Spacings".
struct VanEs final : Spacing {
  using Spacing::Spacing;

  double estimate(Sample& sample) const override {
    const double* const x = sample.sorted().data();
    const std::span<double> widths = sample.scratch(sample.size() - m);
    differences(x + m, x, widths);
    return mean_log(widths) + digamma(static_cast<double>(sample.size() + 1)) -
           digamma(static_cast<double>(m));
  }
};

/// The density at x_i is the slope of a regression of rank/n on its 2m + 1 neighbours. Correa, "A
/// New Estimator of Entropy".
struct Correa final : Spacing {
  using Spacing::Spacing;

  double cost() const override { return 6 + 0.5 * static_cast<double>(m); }

  double estimate(Sample& sample) const override {
    const std::span<double> runs = sample.scratch(sample.size());
    regression_runs(sample.sorted(m).data(), m, runs);
    return mean_log(runs) + std::log(static_cast<double>(sample.size()));
  }
};

template <class Kind>
Method spacing_method(const std::string& name, const std::string& help) {
  return {{name, help, {{"m", "floor(sqrt(n)+1/2)", "the window, with 2m < n"}}},
          [](Arguments& arguments) { return std::make_shared<Kind>(arguments); }};
}

const Registry<Method>::Add vasicek_method(spacing_method<Vasicek>("vasicek",
                                                                   "from spacings on the line"));
const Registry<Method>::Add ebrahimi_method(
    spacing_method<Ebrahimi>("ebrahimi", "from spacings, weighted at the ends"));
const Registry<Method>::Add van_es_method(
    spacing_method<VanEs>("van_es", "from spacings that stay within the sample"));
const Registry<Method>::Add correa_method(
    spacing_method<Correa>("correa", "from local regressions on the line"));

}  // namespace
}  // namespace entrosim
