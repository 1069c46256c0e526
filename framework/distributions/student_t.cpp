#include <boost/random/student_t_distribution.hpp>
#include <cmath>

#include "distributions/univariate.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

class StudentT final : public Univariate {
 public:
  StudentT(double df, double location, double scale)
      : Univariate({-infinity, infinity}),
        df_(df),
        location_(location),
        scale_(scale),
        log_norm_(log_integral((df + 1) / 2)) {}

  double pdf(double x) const override {
    return std::exp(-(df_ + 1) / 2 * std::log1p(square((x - location_) / scale_) / df_) -
                    log_norm_);
  }
  double below(double x) const override { return standard_cdf((x - location_) / scale_); }
  double above(double x) const override { return standard_cdf((location_ - x) / scale_); }
  std::vector<double> knots(Point /*earlier*/) const override {
    return knots_around(location_, scale_);
  }

  double renyi(double order) const override {
    const double power = (df_ + 1) / 2;
    if (order == 1) return log_norm_ + power * (digamma(power) - digamma(df_ / 2));
    if (order * power <= 0.5) return divergent_renyi(order);
    return (log_integral(order * power) - order * log_norm_) / (1 - order);
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    boost::random::student_t_distribution<double> draw(df_);
    for (double& x : points) x = location_ + scale_ * draw(engine);
  }

 private:
  /// ln ∫ (1 + z²/df)^(−power) dx.
  [[nodiscard]] double log_integral(double power) const {
    return std::log(scale_ * std::sqrt(df_)) + log_beta(0.5, power - 0.5);
  }

  [[nodiscard]] double standard_cdf(double z) const {
    const double both_tails = z * z < df_ ? beta_upper(0.5, df_ / 2, z * z / (df_ + z * z))
                                          : beta_lower(df_ / 2, 0.5, df_ / (df_ + z * z));
    return z < 0 ? both_tails / 2 : 1 - both_tails / 2;
  }

  double df_;
  double location_;
  double scale_;
  double log_norm_;
};

const Registry<Family>::Add student_t_family(
    {{"student_t",
      "Student's t; df 1 is Cauchy's law",
      {{"df", "", "the degrees of freedom"},
       {"location", "0", "the centre"},
       {"scale", "1", "the scale"}}},
     [](Arguments& arguments) {
       const double df = arguments.number("df", Allowed::from_to(0.2, 1e6));
       const double location = arguments.number("location");
       return std::make_shared<StudentT>(df, location, arguments.number("scale", positive));
     }});

}  // namespace
}  // namespace entrosim
