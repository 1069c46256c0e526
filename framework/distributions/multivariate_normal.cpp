#include "distributions/ellipse.hpp"
#include "distributions/quantiles.hpp"
#include "distributions/registry.hpp"

namespace entrosim {
namespace {

constexpr EllipseNames normal_names{"multivariate_normal", "mean", "covariance", "sd"};

/// x = mean + L·z for standard normal z, where L·Lᵀ is the covariance.
class MultivariateNormal final : public EllipticalLaw {
 public:
  using EllipticalLaw::EllipticalLaw;

  std::vector<Gaussian> gaussians() const override {
    return {{1, ellipse().centre(), ellipse().matrix()}};
  }
  DistributionPtr marginal(const AxisBlocks::Axes& axes) const override {
    return normal_law_on(ellipse().on(axes));
  }

  double log_density(Point x) const override {
    double sum = -ellipse().log_stretch();
    for (const double z : ellipse().standardised(x)) sum += standard_->log_density({&z, 1});
    return sum;
  }
  double renyi(double order) const override {
    return as_real(dimension()) * standard_->renyi(order) + ellipse().log_stretch();
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    draw_points(*standard_, engine, points);
    ellipse().map(points);
  }

 private:
  double spread_given(Point /*z*/) const override { return 1; }
  DensityPtr standard_given(std::size_t /*earlier*/) const override { return standard_; }

  DensityPtr standard_ = normal_law();
};

const Registry<DistributionKind>::Add multivariate_normal_kind(
    {{"multivariate_normal",
      "the Gaussian law in several dimensions",
      {{"size", "", "the number d of coordinates", InKey::unless_default},
       {"mean", "0", "a list, or one number or formula in d for every axis"},
       {"sd", "1", "the standard deviations, likewise", InKey::unless_default},
       {"correlation", "0", "of every pair of coordinates", InKey::unless_default},
       {"covariance", "", "a list of rows, in place of size, sd and correlation"}},
      "size: 2, correlation: 0.5"},
     [](Arguments& arguments) { return normal_law_on(Ellipse::read(arguments, normal_names)); }});

}  // namespace

DensityPtr normal_law_on(Ellipse ellipse) {
  if (!ellipse.is_diagonal()) return std::make_shared<MultivariateNormal>(std::move(ellipse));
  std::vector<DistributionPtr> factors;
  for (std::size_t i = 0; i < ellipse.dimension(); ++i)
    factors.push_back(normal_law(ellipse.centre()[i], ellipse.scale(i)));
  return density_of(product_of(factors));
}

DensityPtr multivariate_normal_law(std::vector<double> mean, const Matrix& covariance) {
  return normal_law_on(Ellipse(std::move(mean), covariance, normal_names));
}

}  // namespace entrosim
