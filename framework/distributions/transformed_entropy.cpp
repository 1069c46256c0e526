#include <fmt/format.h>

#include "distributions/convolution.hpp"
#include "distributions/marginals.hpp"
#include "distributions/numerical.hpp"
#include "distributions/quadrature.hpp"
#include "distributions/simulated_entropy.hpp"
#include "distributions/transformed.hpp"
#include "statistics/estimates.hpp"

// If X has the density f, then g(X) has f/|g′|. So Shannon's entropy grows by the mean of ln |g′|
// on each axis, and Rényi's is ln(∫f^α·|g′|^(1−α))/(1 − α). Both are integrated twice, with slopes
// from two sizes of difference, and how far the two disagree tells their error.
namespace entrosim {
namespace {

class ImageOfDensity {
 public:
  ImageOfDensity(const Density& law, const TabulatedFormula& map)
      : law_(&law), map_(&map), spread_(central_range(law, 0.25).width()) {}

  /// What the map adds to Shannon's entropy; or at another order, the whole entropy.
  Integral integral(double order, double step) const {
    if (order == 1) {
      return resolved_integral(*law_, [&](Point x, double log_f, double log_weight) {
        const double mass = std::exp(log_f + log_weight);
        return mass == 0 ? 0 : mass * slope_at(x[0], step).log;
      });
    }
    const Integral found = log_of_integral([&](const RealFunction& exp) {
      return resolved_integral(*law_, [&](Point x, double log_f, double log_weight) {
        const Slope slope = slope_at(x[0], step);
        if (order > 1 ? slope.may_be_less : slope.may_be_more)
          return can_be_left_out(x[0], log_f) ? 0 : missing;
        return exp(order * log_f + (1 - order) * slope.log + log_weight);
      });
    });
    return {found.value / (1 - order), found.error / std::abs(1 - order)};
  }

 private:
  /// ln |g′|; or only a bound on it, where the images round together or overflow.
  struct Slope {
    double log;
    bool may_be_less = false;
    bool may_be_more = false;
  };

  /// Far into a light tail no slope could matter. Next to 0, one that does has shown already.
  static bool can_be_left_out(double x, double log_f) {
    return log_f < -1e4 || std::abs(x) < 1e-50;
  }

  /// A central difference, over a share `step` of the distance to where g may be singular. It is
  /// widened until the images differ in enough digits.
  Slope slope_at(double x, double step) const {
    const Interval support = law_->support()[0];
    const double widest = 100 * step * std::max(std::abs(x), spread_);
    const double clear = std::min({std::abs(x), spread_, x - support.low, support.high - x});
    const double narrowest = std::max(0x1p-52 * std::abs(x), 1e-300);
    for (double reach = std::max(step * clear, narrowest);; reach *= 8) {
      const Interval span = support.within({x - reach, x + reach});
      const double image = map_->exact(span.low);
      const double rise = std::abs(map_->exact(span.high) - image);
      if (!std::isfinite(rise)) return {.log = 0, .may_be_more = true};
      const double rounding = std::max(0x1p-48 * std::abs(image), 1e-300);
      if (rise < std::max(step / 100 * std::abs(image), rounding) && reach < widest) continue;
      return {std::log(std::max(rise, rounding)) - std::log(span.width()), rise < rounding};
    }
  }

  const Density* law_;
  const TabulatedFormula* map_;
  double spread_;  // between the quartiles
};

/// One axis of a transformed law.
struct MappedAxis {
  DensityPtr law;
  const TabulatedFormula* map;  // null for x itself

  bool operator==(const MappedAxis&) const = default;

  /// As `ImageOfDensity::integral`. It has an error unless it is right to eight digits.
  Estimate term(double order) const {
    constexpr double fine_step = 1e-6, coarse_step = 8e-6;
    constexpr double caution = 10;  // both steps may err alike
    constexpr double largest_error = truth_se / 10;
    if (!map) return {order == 1 ? 0 : law->renyi(order)};
    const ImageOfDensity image(*law, *map);
    const Integral fine = image.integral(order, fine_step);
    const double error =
        fine.error + std::abs(image.integral(order, coarse_step).value - fine.value);
    if (is_accepted({fine.value, error})) return {fine.value};
    if (caution * error < largest_error) return with_error({fine.value}, caution * error);
    throw ValueError(
        "after its 'transform', this law's entropy is infinite, or hangs on places where the "
        "formula is too flat or too steep for doubles; truncate the law, or give the new density "
        "as a 'formula'");
  }
};

}  // namespace

Estimate Transformed::renyi_estimate(double order, double se) const {
  if (is_discrete()) return source_->renyi_estimate(order, se);
  const Distribution* const known = source_->as_distribution();
  if (!known || (order != 1 && !has_independent_axes(source_))) {
    throw ValueError(fmt::format(
        "after a 'transform', the entropy is known only for {}; remove the transform, or study the "
        "mutual information",
        known ? "independent axes or at order 1" : "a built-in density"));
  }
  std::vector<MappedAxis> axes;
  for (std::size_t axis = 0; axis < dimension(); ++axis)
    axes.push_back({density_of(marginal_of(borrowed(*known), {axis})), formulas_[axis].get()});
  const Estimate sum = sum_over(axes, [&](const MappedAxis& own) { return own.term(order); });
  return order == 1 ? with_term(sum, 1, source_->renyi_estimate(1, se)) : sum;
}

}  // namespace entrosim
