#include "distributions/normal.hpp"

#include <cmath>
#include <numbers>

#include "random/gaussian.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr double root_two_pi = std::numbers::sqrt2 / std::numbers::inv_sqrtpi;

const Registry<DistributionKind>::Add normal_kind(
    {{"normal",
      "the Gaussian law",
      {{"mean", "0", "the mean"},
       {"sd", "1", "the standard deviation"},
       {"variance", "", "in place of sd"}}},
     [](Arguments& arguments) {
       const double sd = arguments.one_of({"sd", "variance"}) == "variance"
                             ? std::sqrt(read_number(arguments.node("variance"), positive))
                             : read_number(arguments.node("sd"), positive);
       arguments.remember("sd", number_text(sd));
       return std::make_shared<Normal>(arguments.number("mean"), sd);
     }});

}  // namespace

Normal::Normal(double mean, double sd)
    : Univariate({-infinity, infinity}),
      mean_(mean),
      sd_(sd),
      log_norm_(std::log(root_two_pi * sd)) {}

double Normal::log_pdf(double x) const { return -square((x - mean_) / sd_) / 2 - log_norm_; }

double Normal::below(double x) const { return normal_cdf((x - mean_) / sd_); }

double Normal::above(double x) const { return normal_cdf((mean_ - x) / sd_); }

double Normal::renyi(double order) const { return log_norm_ + renyi_excess(order) / 2; }

void Normal::sample(RandomEngine& engine, std::span<double> points) const {
  draw_normals(engine, mean_, sd_, points);
}

}  // namespace entrosim
