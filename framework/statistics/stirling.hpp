#pragma once

/// Relatives of ln Γ from Stirling's series, in forms that keep their digits at large arguments.
namespace entrosim {

/// ln Γ(x) − ((x − ½)·ln x − x + ½·ln 2π), for x ≥ 10.
double stirling_remainder(double x);

/// T(x) = x·ψ′(x) − 1, which tends to 1/(2x).
double trigamma_excess(double x);

/// ln B(a, b), to a few units in its last place however large both are.
double log_beta(double a, double b);

}  // namespace entrosim
