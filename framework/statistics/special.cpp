#include "statistics/special.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numbers>

#include "core/remembered.hpp"

namespace entrosim {
namespace {

namespace bm = boost::math;
using InDouble = bm::policies::policy<bm::policies::promote_double<false>,
                                      bm::policies::overflow_error<bm::policies::ignore_error>>;

}  // namespace

double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

double normal_quantile(double p) { return -std::numbers::sqrt2 * bm::erfc_inv(2 * p, InDouble()); }

double student_95(double degrees_of_freedom) {
  // A cell asks for the same one many times over.
  return remembered(
      [](double df) { return quantile(bm::students_t_distribution<double, InDouble>(df), 0.975); },
      degrees_of_freedom);
}

double log_gamma(double x) { return bm::lgamma(x, InDouble()); }

double gamma_ratio(double x, double step) { return bm::tgamma_delta_ratio(x, step, InDouble()); }

double digamma(double x) {
  if (x > 4000) return std::log(x) - (0.5 + 1 / (12 * x)) / x;  // the next term is below 10⁻¹⁶
  return bm::digamma(x, InDouble());
}

double scaled_exponential_integral(double x) {
  if (x < 500) return std::exp(x) * bm::expint(1, x, InDouble());
  double series = 1;  // asymptotic, where E₁ would underflow
  for (int r = 7; r > 0; --r) series = 1 - r * series / x;
  return series / x;
}

double beta_lower(double a, double b, double x) { return bm::ibeta(a, b, x, InDouble()); }

double beta_upper(double a, double b, double x) { return bm::ibetac(a, b, x, InDouble()); }

double gamma_lower(double a, double x) { return std::isinf(x) ? 1 : bm::gamma_p(a, x, InDouble()); }

double gamma_upper(double a, double x) { return std::isinf(x) ? 0 : bm::gamma_q(a, x, InDouble()); }

double beta_lower_inverse(double a, double b, double p) {
  return bm::ibeta_inv(a, b, p, InDouble());
}

double gamma_upper_inverse(double a, double p) { return bm::gamma_q_inv(a, p, InDouble()); }

}  // namespace entrosim
