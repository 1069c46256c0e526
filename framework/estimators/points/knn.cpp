#include <cmath>

#include "estimators/points/neighbours.hpp"
#include "geometry/line_kernels.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// ψ(n) − ψ(k) + ln V_d + (d/n)·Σ ln r_i, where r_i is the distance to the k-th neighbour.
/// Kozachenko and Leonenko, "Sample Estimate of the Entropy of a Random Vector".
class Knn final : public PointEstimator {
 public:
  explicit Knn(Arguments& arguments)
      : k_(read_neighbour_count(arguments)), cost_(search_cost(arguments)) {}

  std::size_t neighbours() const override { return k_; }
  double cost() const override { return cost_; }

  double estimate(Sample& sample) const override {
    const auto n = static_cast<double>(sample.size());
    const auto d = static_cast<double>(sample.dimension());
    const std::span<const double> distances = sample.neighbour_distances(k_);
    const double logs = sum_of_logs(distances);
    if (!std::isfinite(logs)) require_no_ties(distances, k_);
    return digamma(n) - digamma(static_cast<double>(k_)) + log_ball_volume(d) + d * logs / n;
  }

 private:
  std::size_t k_;
  double cost_;
};

const Registry<Method>::Add knn_method(
    {{"knn", "Kozachenko and Leonenko's, from nearest neighbours", {{"k", "4", "which neighbour"}}},
     [](Arguments& arguments) { return std::make_shared<Knn>(arguments); }});

}  // namespace
}  // namespace entrosim
