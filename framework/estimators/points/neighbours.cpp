#include "estimators/points/neighbours.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "statistics/special.hpp"

namespace entrosim {

double log_ball_volume(double dimension) {
  return dimension / 2 * std::log(std::numbers::pi) - log_gamma(dimension / 2 + 1);
}

std::size_t read_neighbour_count(Arguments& arguments) {
  const std::int64_t k = arguments.integer("k", 1, 10'000);
  if (static_cast<double>(k) >= arguments.variable("n")) {
    arguments.node("k").fail(fmt::format(
        "k = {} neighbours need more than {}, and there are {}; use a smaller k or more points", k,
        counted(k, "point"), arguments.variable("n")));
  }
  return static_cast<std::size_t>(k);
}

void require_no_ties(std::span<const double> distances, std::size_t k) {
  const auto tied = std::ranges::count(distances, 0.0);
  if (tied == 0) return;
  throw TieError(fmt::format("{} are each tied with at least k = {} other{}; use a larger k",
                             counted(tied, "point"), k, k == 1 ? "" : "s"));
}

double search_cost(const Arguments& arguments) {
  const double d = arguments.variable("d");
  return d == 1 ? 6 : std::min(35 * std::pow(1.9, d), 30 + 0.15 * d * arguments.variable("n"));
}

}  // namespace entrosim
