#pragma once

#include "estimators/sample.hpp"

namespace entrosim {

/// ln V_d, for the unit ball.
double log_ball_volume(double dimension);

/// Reads `k`, which must be below n.
std::size_t read_neighbour_count(Arguments& arguments);

/// Throws TieError, counting the points, if any k-th neighbour is at distance zero.
void require_no_ties(std::span<const double> distances, std::size_t k);

/// Nanoseconds a point for a search, roughly.
double search_cost(const Arguments& arguments);

}  // namespace entrosim
