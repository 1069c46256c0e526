#include <cmath>

#include "estimators/points/neighbours.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// ln(Γ(k)/Γ(k + 1 − α)·mean(((n − 1)·V_d·r_i^d)^(1−α)))/(1 − α). Leonenko, Pronzato and Savani,
/// "A Class of Rényi Information Estimators for Multidimensional Densities".
class KnnRenyi final : public PointEstimator {
 public:
  explicit KnnRenyi(Arguments& arguments)
      : k_(read_neighbour_count(arguments)),
        order_(arguments.number("order", Allowed::between(0, static_cast<double>(k_) + 1))),
        cost_(search_cost(arguments) + 15) {
    if (order_ == 1) arguments.node("order").fail("order 1 is Shannon's entropy; use knn for that");
  }

  double order() const override { return order_; }
  std::size_t neighbours() const override { return k_; }
  double cost() const override { return cost_; }

  double estimate(Sample& sample) const override {
    const auto n = static_cast<double>(sample.size());
    const auto d = static_cast<double>(sample.dimension());
    const auto k = static_cast<double>(k_);
    const std::span<const double> distances = sample.neighbour_distances(k_);
    require_no_ties(distances, k_);
    const std::span<double> log_terms = sample.scratch(distances.size());
    for (std::size_t i = 0; i < distances.size(); ++i)
      log_terms[i] = (1 - order_) * d * std::log(distances[i]);
    const double log_mean = log_sum_exp(log_terms) - std::log(n);
    return std::log(n - 1) + log_ball_volume(d) +
           (log_gamma(k) - log_gamma(k + 1 - order_) + log_mean) / (1 - order_);
  }

 private:
  std::size_t k_;
  double order_;
  double cost_;
};

const Registry<Method>::Add knn_renyi_method(
    {{"knn_renyi",
      "Renyi's entropy from nearest neighbours",
      {{"order", "", "below k + 1, and not 1"}, {"k", "4", "which neighbour"}}},
     [](Arguments& arguments) { return std::make_shared<KnnRenyi>(arguments); }});

}  // namespace
}  // namespace entrosim
