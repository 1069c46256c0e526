#pragma once

/// The special functions of Boost.Math, compiled once.
namespace entrosim {

/// The 97.5% point of the standard normal.
inline constexpr double z_95 = 1.959963984540054;

/// Φ, with full relative accuracy in the lower tail.
double normal_cdf(double x);
double normal_quantile(double p);

/// The 97.5% point of Student's t.
double student_95(double degrees_of_freedom);

double log_gamma(double x);
/// Γ(x)/Γ(x + step), which keeps its digits for a large x.
double gamma_ratio(double x, double step);
double digamma(double x);
/// e^x·E₁(x), for x > 0.
double scaled_exponential_integral(double x);

/// The regularised incomplete functions. `_upper` is 1 less the other, without cancellation.
double beta_lower(double a, double b, double x);
double beta_upper(double a, double b, double x);
double gamma_lower(double a, double x);
double gamma_upper(double a, double x);

/// The x at which they equal p.
double beta_lower_inverse(double a, double b, double p);
double gamma_upper_inverse(double a, double p);

}  // namespace entrosim
