#include <numbers>

#include "distributions/ellipse.hpp"
#include "distributions/quadrature.hpp"
#include "distributions/quantiles.hpp"
#include "distributions/registry.hpp"
#include "statistics/special.hpp"
#include "statistics/stirling.hpp"

namespace entrosim {
namespace {

constexpr EllipseNames t_names{"multivariate_t", "location", "shape", "scale"};

DensityPtr t_law_on(double df, Ellipse ellipse);

/// x = location + L·z/√(χ²_ν/ν) for standard normal z, where L·Lᵀ is the shape. Its density is
/// proportional to (1 + |L⁻¹(x − location)|²/ν)^(−s), with s = (ν + d)/2.
class MultivariateT final : public EllipticalLaw {
 public:
  MultivariateT(double df, Ellipse shape)
      : EllipticalLaw(std::move(shape)),
        df_(df),
        half_d_(as_real(dimension()) / 2),
        s_(df / 2 + half_d_),
        log_norm_(half_d_ * std::log(df * std::numbers::pi) + log_beta(df / 2, half_d_) -
                  log_gamma(half_d_) + ellipse().log_stretch()),
        mixing_(gamma_law(df / 2, 2 / df)) {}

  double log_density(Point x) const override {
    const std::vector<double>& z = ellipse().standardised(x);
    const double ratio = dot(z, z) / df_;
    return -s_ * (ratio < infinity ? std::log1p(ratio) : 2 * std::log(reach(z)) - std::log(df_)) -
           log_norm_;
  }

  bool power_diverges(double order, BoxView box) const override {
    const auto unbounded = std::ranges::count(box, infinity, &Interval::width);
    return unbounded > 0 && tail_diverges(2 * order * s_ - as_real(unbounded - 1));
  }

  // ∫(1 + |z|²)^(−a·s) dz is proportional to Γ(a·s − d/2)/Γ(a·s).
  double renyi(double order) const override {
    if (power_diverges(order, support())) return divergent_renyi(order);
    return renyi_by_slope(
        [&](double a) { return s_ * (digamma(a * s_ - half_d_) - digamma(a * s_)) - log_norm_; },
        order);
  }

  DistributionPtr marginal(const AxisBlocks::Axes& axes) const override {
    return t_law_on(df_, ellipse().on(axes));
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    const std::size_t d = dimension();
    std::vector<double> spreads;
    while (!points.empty()) {
      spreads.resize(std::min(points_at_once, points.size() / d));
      const std::span<double> own = points.first(spreads.size() * d);
      draw_points(*normal_, engine, own);
      draw_points(*mixing_, engine, spreads);
      for (auto z = own.begin(); const double variance : spreads) {
        const double factor = 1 / std::sqrt(variance);
        for (std::size_t axis = 0; axis < d; ++axis) *z++ *= factor;
      }
      ellipse().map(own);
      points = points.subspan(own.size());
    }
  }

 private:
  /// √(ν + |z|²), without overflow.
  double reach(Point z) const {
    double length = std::sqrt(df_);
    for (const double own : z) length = std::hypot(length, own);
    return std::isnan(length) ? infinity : length;
  }

  /// Given k earlier z, the next is a multiple of Student's t with ν + k degrees of freedom.
  double spread_given(Point z) const override {
    return reach(z) / std::sqrt(df_ + as_real(z.size()));
  }
  DensityPtr standard_given(std::size_t earlier) const override {
    return student_t_law(std::fmin(df_ + as_real(earlier), student_dfs.high));
  }

  double df_;
  double half_d_;
  double s_;
  double log_norm_;
  DensityPtr mixing_;  // χ²_ν/ν
  DensityPtr normal_ = normal_law();
};

DensityPtr t_law_on(double df, Ellipse ellipse) {
  checked("df", df, student_dfs);
  if (ellipse.dimension() == 1) return student_t_law(df, ellipse.centre()[0], ellipse.scale(0));
  return std::make_shared<MultivariateT>(df, std::move(ellipse));
}

const Registry<DistributionKind>::Add multivariate_t_kind(
    {{"multivariate_t",
      "a normal point divided by one sqrt(chi-square/df), which makes all its axes dependent",
      {{"df", "", "the degrees of freedom"},
       {"size", "", "the number d of coordinates"},
       {"location", "0", "a list, or one number or formula in d for every axis"},
       {"scale", "1", "the normal point's standard deviations, likewise", InKey::unless_default},
       {"correlation", "0", "of every pair of the normal point's coordinates",
        InKey::unless_default},
       {"shape", "", "its covariance, as a list of rows, in place of size, scale and correlation"}},
      "df: 5, size: 2, correlation: 0.5"},
     [](Arguments& arguments) {
       return t_law_on(arguments.number("df"), Ellipse::read(arguments, t_names));
     }});

}  // namespace

DensityPtr multivariate_t_law(double df, std::vector<double> location, const Matrix& shape) {
  return t_law_on(df, Ellipse(std::move(location), shape, t_names));
}

}  // namespace entrosim
