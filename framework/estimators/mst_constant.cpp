#include "estimators/mst_constant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>

#include "estimators/graphs.hpp"
#include "estimators/neighbours.hpp"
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
constexpr std::array<TorusMean, 1> torus_means{{
    {2, 1, 8192, 0.64687, 0.00013},
}};

TorusMean simulated_torus_mean(std::size_t dimension, double gamma) {
  // So many points that a ball of radius ½ holds a dozen, and no edge feels the torus's size.
  const auto d = static_cast<double>(dimension);
  const double n = std::max(8192.0, std::ceil(12 * std::exp2(d) / std::exp(log_ball_volume(d))));
  const Stream stream(fmt::format("mst constant; dimension={}", dimension));
  Sample sample;
  Tally tally;
  for (std::int64_t r = 0; r < (dimension <= 6 ? 64 : 16); ++r) {
    RandomEngine engine(stream, r);
    for (double& x : sample.reset(static_cast<std::size_t>(n), dimension, true)) x = engine.uniform();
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
  auto found = std::ranges::find_if(known, [&](const TorusMean& row) { return row.dimension == dimension && row.gamma == gamma; });
  if (found == known.end()) found = known.insert(found, simulated_torus_mean(dimension, gamma));
  // A finite torus falls short of β by a share of about 1.5/n, which counts as an error too.
  const double se = std::hypot(found->se, 1.5 * found->mean / found->n);
  return Estimate{found->mean, se, found->mean, found->mean}.widened(z_95 * se);
}

}  // namespace entrosim
