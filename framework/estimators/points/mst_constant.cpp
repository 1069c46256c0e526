#include "estimators/points/mst_constant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "estimators/points/graphs.hpp"
#include "estimators/points/neighbours.hpp"
#include "statistics/estimates.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// The mean of L/n^α for n uniform points on the torus.
struct TorusMean {
  std::size_t dimension;
  double gamma;
  double n;
  double mean;
  double se;
};

/// The results of configs/tables/mst_constant.yaml.
constexpr std::array<TorusMean, 23> torus_means{{
    {2, 0.5, 16384, 0.779779, 0.000034}, {2, 1, 16384, 0.646954, 0.000048},
    {2, 1.5, 16384, 0.561871, 0.000056}, {3, 0.5, 16384, 0.791746, 0.000041},
    {3, 1, 16384, 0.645025, 0.000059},   {3, 1.5, 16384, 0.537586, 0.000068},
    {3, 2, 16384, 0.456522, 0.000073},   {4, 0.5, 16384, 0.815599, 0.000040},
    {4, 1, 16384, 0.676231, 0.000062},   {4, 2, 16384, 0.483449, 0.000079},
    {4, 3, 16384, 0.360182, 0.000082},   {5, 0.5, 16384, 0.840507, 0.000041},
    {5, 1, 16384, 0.714052, 0.000066},   {5, 2, 16384, 0.529191, 0.000091},
    {5, 2.5, 16384, 0.460714, 0.000096}, {5, 3, 16384, 0.403702, 0.000099},
    {5, 4, 16384, 0.315337, 0.000100},   {6, 0.5, 16384, 0.864500, 0.000043},
    {6, 1, 16384, 0.753015, 0.000073},   {6, 2, 16384, 0.582359, 0.000106},
    {6, 3, 16384, 0.460144, 0.000121},   {6, 4, 16384, 0.370155, 0.000126},
    {6, 5, 16384, 0.302397, 0.000126},
}};

TorusMean simulated_torus_mean(std::size_t dimension, double gamma) {
  // So many points that a ball of radius ½ holds a dozen, and no edge feels the torus's size.
  const double d = as_real(dimension);
  const double n = std::max(8192.0, std::ceil(12 * std::exp2(d) / std::exp(log_ball_volume(d))));
  const Stream stream(fmt::format("mst constant; dimension={}", dimension));
  Sample sample;
  Tally tally;
  for (std::int64_t r = 0; r < (dimension <= 6 ? 64 : 16); ++r) {
    RandomEngine engine(stream, r);
    for (double& x : sample.reset(static_cast<std::size_t>(n), dimension, true))
      x = engine.uniform();
    const double normalized = Graph{}.length(sample, gamma) / std::pow(n, 1 - gamma / d);
    tally.add({&normalized, 1}, r);
  }
  const Estimate mean = Moments(tally).mean();
  return {dimension, gamma, n, mean.value, mean.se};
}

}  // namespace

Estimate mst_constant(std::size_t dimension, double gamma) {
  if (dimension == 1) return {std::tgamma(1 + gamma)};
  static std::mutex simulating;
  static std::vector<TorusMean> known(torus_means.begin(), torus_means.end());
  const std::scoped_lock lock(simulating);
  auto found = std::ranges::find_if(known, [&](const TorusMean& row) {
    return row.dimension == dimension && row.gamma == gamma;
  });
  if (found == known.end()) found = known.insert(found, simulated_torus_mean(dimension, gamma));
  // A finite torus falls short of β by a share of about 1.5/n, which counts as an error too.
  const double se = std::hypot(found->se, 1.5 * found->mean / found->n);
  return Estimate{found->mean, se, found->mean, found->mean}.widened(z_95 * se);
}

}  // namespace entrosim
