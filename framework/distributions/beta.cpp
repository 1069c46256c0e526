#include <cmath>

#include "distributions/quadrature.hpp"
#include "distributions/registry.hpp"
#include "distributions/univariate.hpp"
#include "random/gamma.hpp"
#include "statistics/special.hpp"
#include "statistics/stirling.hpp"

namespace entrosim {
namespace {

class Beta final : public Univariate {
 public:
  Beta(double a, double b) : Univariate({0, 1}), a_(a), b_(b), log_norm_(log_beta(a, b)) {}

  double log_pdf(double x) const override {
    return (a_ == 1 ? 0 : (a_ - 1) * std::log(x)) + (b_ == 1 ? 0 : (b_ - 1) * std::log1p(-x)) -
           log_norm_;
  }
  double below(double x) const override { return beta_lower(a_, b_, x); }
  double above(double x) const override { return beta_upper(a_, b_, x); }

  bool power_diverges(double order, BoxView box) const override {
    return (box[0].low <= 0 && tail_diverges(2 + order * (a_ - 1))) ||
           (box[0].high >= 1 && tail_diverges(2 + order * (b_ - 1)));
  }

  double renyi(double order) const override {
    if (power_diverges(order, support())) return divergent_renyi(order);
    const auto mean_log_density = [&](double power) {  // f^power is a beta density too
      const double a = power * (a_ - 1) + 1;
      const double b = power * (b_ - 1) + 1;
      return (a_ - 1) * digamma(a) + (b_ - 1) * digamma(b) - (a_ + b_ - 2) * digamma(a + b) -
             log_norm_;
    };
    return renyi_by_slope(mean_log_density, order);
  }

  std::vector<double> knots(Point /*earlier*/) const override {
    const double mean = a_ / (a_ + b_);
    std::vector<double> all = knots_around(mean, std::sqrt(mean * (1 - mean) / (a_ + b_ + 1)));
    all.insert(all.end(), {0, 1});
    return all;
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    const GammaDraw left(a_);
    const GammaDraw right(b_);
    for (double& x : points) {
      const double part = left(engine);
      x = part / (part + right(engine));
    }
  }

 private:
  double a_;
  double b_;
  double log_norm_;
};

const Registry<DistributionKind>::Add beta_kind(
    {{"beta",
      "density proportional to x^(a-1) (1-x)^(b-1) on [0, 1]",
      {{"a", "", "the shape at 0"}, {"b", "", "the shape at 1"}},
      "a: 2, b: 5"},
     [](Arguments& arguments) { return beta_law(arguments.number("a"), arguments.number("b")); }});

}  // namespace

DensityPtr beta_law(double a, double b) {
  constexpr Allowed shapes = Allowed::from_to(0.05, 1e6);  // doubles cannot hold sharper laws
  return std::make_shared<Beta>(checked("a", a, shapes), checked("b", b, shapes));
}

}  // namespace entrosim
