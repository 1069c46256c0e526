#include <cmath>

#include "distributions/quadrature.hpp"
#include "distributions/registry.hpp"
#include "distributions/univariate.hpp"
#include "random/gamma.hpp"
#include "statistics/special.hpp"
#include "statistics/stirling.hpp"

namespace entrosim {
namespace {

class StudentT final : public Univariate {
 public:
  StudentT(double df, double location, double scale)
      : Univariate({-infinity, infinity}),
        df_(df),
        location_(location),
        scale_(scale),
        log_norm_(std::log(scale * std::sqrt(df)) + log_beta(0.5, df / 2)) {}

  double log_pdf(double x) const override {
    const double ratio = square((x - location_) / scale_) / df_;
    const double log_base =
        ratio < infinity
            ? std::log1p(ratio)
            : 2 * (std::log(std::abs(x - location_)) - std::log(scale_)) - std::log(df_);
    return -(df_ + 1) / 2 * log_base - log_norm_;
  }
  double below(double x) const override { return standard_cdf((x - location_) / scale_); }
  double above(double x) const override { return standard_cdf((location_ - x) / scale_); }
  std::vector<double> knots(Point /*earlier*/) const override {
    return knots_around(location_, scale_);
  }

  bool power_diverges(double order, BoxView box) const override {
    return std::isinf(box[0].width()) && tail_diverges(order * (df_ + 1));
  }

  double renyi(double order) const override {
    if (power_diverges(order, support())) return divergent_renyi(order);
    const double p = (df_ + 1) / 2;
    // ∫(1 + z²)^(−a·p) dz = B(½, a·p − ½).
    return renyi_by_slope(
        [&](double a) { return p * (digamma(a * p - 0.5) - digamma(a * p)) - log_norm_; }, order);
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    boost::random::normal_distribution<double> normal(0, scale_);
    const GammaDraw half_chi_square(df_ / 2);
    for (double& x : points) {
      const double spread = std::sqrt(df_ / 2) / std::sqrt(half_chi_square(engine));
      x = location_ + spread * normal(engine);
    }
  }

 private:
  double standard_cdf(double z) const {
    const double both_tails = z * z < df_ ? beta_upper(0.5, df_ / 2, z * z / (df_ + z * z))
                                          : beta_lower(df_ / 2, 0.5, df_ / (df_ + z * z));
    return z < 0 ? both_tails / 2 : 1 - both_tails / 2;
  }

  double df_;
  double location_;
  double scale_;
  double log_norm_;
};

DensityPtr make_student_t(Arguments& arguments) {
  return student_t_law(arguments.number("df"), arguments.number("location"),
                       arguments.number("scale"));
}

const Registry<DistributionKind>::Add student_t_kind({{"student_t",
                                                       "Student's t; df 1 is Cauchy's law",
                                                       {{"df", "", "the degrees of freedom"},
                                                        {"location", "0", "the centre"},
                                                        {"scale", "1", "the scale"}},
                                                       "df: 5"},
                                                      make_student_t});

}  // namespace

DensityPtr student_t_law(double df, double location, double scale) {
  return std::make_shared<StudentT>(checked("df", df, student_dfs), checked("location", location),
                                    checked("scale", scale, positive));
}

}  // namespace entrosim
