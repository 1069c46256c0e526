#include <algorithm>

#include "core/lists.hpp"
#include "distributions/discrete.hpp"
#include "distributions/numerical.hpp"
#include "distributions/quantiles.hpp"
#include "distributions/registry.hpp"
#include "distributions/simulated_entropy.hpp"

namespace entrosim {
namespace {

class Product final : public Density {
 public:
  Product(Box support, std::vector<DensityPtr> factors)
      : Density(std::move(support)), factors_(std::move(factors)) {}

  double log_density(Point x) const override {
    double sum = 0;
    for (const DensityPtr& factor : factors_) {
      const double own = factor->log_density(x.first(factor->dimension()));
      if (own == -infinity) return own;
      sum += own;
      x = x.subspan(factor->dimension());
    }
    return sum;
  }

  bool power_diverges(double order, BoxView box) const override {
    return std::ranges::any_of(factors_, [&](const DensityPtr& factor) {
      const BoxView own = box.first(factor->dimension());
      box = box.subspan(factor->dimension());
      return factor->power_diverges(order, own);
    });
  }

  double mass(BoxView box) const override { return multiplied(box, &Distribution::mass); }
  bool has_mass_in(BoxView box) const override {
    return multiplied(box, &Distribution::has_mass_in) > 0;
  }
  double least_density(BoxView box) const override {
    return multiplied(box, &Density::least_density);
  }

  std::vector<SamplerPtr> independent_parts() const override {
    return {factors_.begin(), factors_.end()};
  }

  double rarest_component() const override {
    return std::ranges::min(mapped(factors_, &Sampler::rarest_component));
  }

  std::vector<Gaussian> gaussians() const override {
    Gaussian joint{1, {}, {}};
    for (const DensityPtr& factor : factors_) {
      const std::vector<Gaussian> own = factor->gaussians();
      if (own.size() != 1) return {};
      for (const std::vector<double>& row : own[0].covariance) {
        std::ranges::copy(
            row, joint.covariance.emplace_back(dimension()).begin() + std::ssize(joint.mean));
      }
      std::ranges::copy(own[0].mean, std::back_inserter(joint.mean));
    }
    return {joint};
  }

  double renyi(double order) const override {
    return sum_over(factors_, [&](const DensityPtr& own) { return Estimate{own->renyi(order)}; })
        .value;
  }

  Estimate renyi_estimate(double order, double se) const override {
    const auto simulated = std::ranges::count_if(
        factors_, [](const DensityPtr& own) { return may_be_simulated(*own); });
    return sum_over(factors_, [&](const DensityPtr& own) {
      return own->renyi_estimate(order, se / std::fmax(as_real(simulated), 1));
    });
  }

  std::vector<double> knots(Point earlier) const override {
    auto factor = factors_.begin();
    for (; earlier.size() >= (*factor)->dimension(); ++factor)
      earlier = earlier.subspan((*factor)->dimension());
    return (*factor)->knots(earlier);
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    if (all_equal(factors_)) return draw_points(*factors_[0], engine, points);
    std::vector<double> own;
    while (!points.empty()) {
      const std::size_t n = std::min(points_at_once, points.size() / dimension());
      for (std::size_t first = 0; const DensityPtr& factor : factors_) {
        own.resize(n * factor->dimension());
        draw_points(*factor, engine, own);
        fill_axes(own, factor->dimension(), points.subspan(first), dimension());
        first += factor->dimension();
      }
      points = points.subspan(n * dimension());
    }
  }

 private:
  /// The product of a method's values, each factor given its own axes of the box.
  double multiplied(BoxView box, auto method) const {
    double product = 1;
    for (const DensityPtr& factor : factors_) {
      const double value = (*factor.*method)(box.first(factor->dimension()));
      if (value == 0) return 0;
      product *= value;
      box = box.subspan(factor->dimension());
    }
    return product;
  }

  std::vector<DensityPtr> factors_;
};

SamplerPtr make_product(Arguments& arguments) {
  return side_by_side(read_samplers(arguments, arguments.node("factors")));
}

const Registry<DistributionKind>::Add product_kind({{"product",
                                                     "independent coordinates",
                                                     {{"factors", "", "a list of distributions"}},
                                                     "factors: [normal, exponential]"},
                                                    make_product});

}  // namespace

DistributionPtr product_of(const std::vector<DistributionPtr>& factors) {
  if (factors.size() == 1) return factors[0];
  std::vector<DensityPtr> densities = densities_of(factors);
  Box support;
  for (const DistributionPtr& factor : factors)
    std::ranges::copy(factor->support(), std::back_inserter(support));
  require_allowed_dimension(support.size());
  if (densities.empty()) return product_of_atoms(factors);
  return std::make_shared<Product>(std::move(support), std::move(densities));
}

}  // namespace entrosim
