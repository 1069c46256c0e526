#include <cmath>

#include "distributions/normal.hpp"
#include "distributions/registry.hpp"

namespace entrosim {
namespace {

class Lognormal final : public Univariate {
 public:
  Lognormal(double mu, double sigma) : Univariate({0, infinity}), log_(mu, sigma) {}

  double log_pdf(double x) const override {
    return x > 0 ? log_.log_pdf(std::log(x)) - std::log(x) : -infinity;
  }
  double below(double x) const override { return log_.below(std::log(x)); }
  double above(double x) const override { return log_.above(std::log(x)); }

  double renyi(double order) const override {
    return log_.renyi(order) + log_.mean() + square(log_.sd()) * (1 - order) / (2 * order);
  }

  std::vector<double> knots(Point /*earlier*/) const override {
    std::vector<double> all{0};
    for (int z = -12; z <= 12; ++z) all.push_back(std::exp(log_.mean() + z * log_.sd()));
    return all;
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    log_.sample(engine, points);
    for (double& x : points) x = std::exp(x);
  }

 private:
  Normal log_;
};

const Registry<DistributionKind>::Add lognormal_kind(
    {{"lognormal",
      "the law of exp(Y) for a normal Y",
      {{"mu", "0", "the mean of Y"}, {"sigma", "1", "the standard deviation of Y"}}},
     [](Arguments& arguments) {
       return lognormal_law(arguments.number("mu"), arguments.number("sigma"));
     }});

}  // namespace

DensityPtr lognormal_law(double mu, double sigma) {
  return std::make_shared<Lognormal>(checked("mu", mu, Allowed::from_to(-300, 300)),
                                     checked("sigma", sigma, {0, 30, false, true}));
}

}  // namespace entrosim
