#include "estimators/built_in.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

const Registry<Method>::Add knn_renyi_method(
    {{"knn_renyi",
      "Renyi's entropy from nearest neighbours",
      {{"order", "", "below k + 1, and not 1"}, {"k", "4", "which neighbour"}, rescale_parameter()},
      "order: 1.5"},
     [](Arguments& arguments) {
       return with_rescale(
           std::make_shared<KnnRenyi>(read_neighbour_count(arguments), arguments.number("order")),
           arguments);
     }});

}  // namespace

KnnRenyi::KnnRenyi(std::size_t k, double order)
    : NeighbourEstimator(k), order_(checked("order", order, Allowed::between(0, as_real(k + 1)))) {
  if (order == 1) throw ValueError("order 1 is Shannon's entropy; use knn for that", "order");
}

// ln(Γ(k)/Γ(k + 1 − α)·mean(((n − 1)·V_d·r_i^d)^(1−α)))/(1 − α). Leonenko, Pronzato and Savani, "A
// Class of Rényi Information Estimators for Multidimensional Densities", 2008.
double KnnRenyi::estimate(Sample& sample) const {
  const std::span<const double> distances = sample.neighbour_distances(k);
  require_no_ties(distances, k);
  const std::span<double> log_terms = sample.scratch(distances.size());
  for (std::size_t i = 0; i < distances.size(); ++i)
    log_terms[i] = (1 - order_) * sample.d() * std::log(distances[i]);
  const double log_mean = log_sum_exp(log_terms) - std::log(sample.n());
  return std::log(sample.n() - 1) + log_ball_volume(sample.d()) +
         (log_gamma(as_real(k)) - log_gamma(as_real(k + 1) - order_) + log_mean) / (1 - order_);
}

}  // namespace entrosim
