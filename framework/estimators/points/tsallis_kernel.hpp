#pragma once

#include "estimators/sample.hpp"

namespace entrosim {

/// Every v at which the sample's relative slope is 1/k, on the line. Valid until the thread's next
/// call. Throws TieError if at least 1/k of the pairs are tied.
std::span<const double> slope_roots(Sample& sample, double k);

/// Nanoseconds a point for one pair sum, roughly.
double pair_sum_cost(double n, double dimension);

Buffers pair_sum_buffers(double dimension);

}  // namespace entrosim
