#include "core/remembered.hpp"
#include "estimators/points/knn.hpp"
#include "estimators/points/rescaled.hpp"
#include "geometry/powered_lengths.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account knn_renyi_account{
    .formula = R"(It estimates Rényi's entropy of order α, which is ln(∫f^α)/(1 − α) for a density
f. With r_i the distance from point i to its k-th nearest other point,

    Î = Γ(k)/Γ(k + 1 − α) · (1/n) Σ ((n − 1) V_d r_i^d)^(1 − α),
    Ĥ = ln(Î)/(1 − α).

`norm` and `rescale` are as for `knn`. `rescale: auto` takes the map that gives the least `knn`
estimate with k = 4, in the same norm.)",
    .source = R"(Leonenko, Pronzato and Savani, "A Class of Rényi Information Estimators for
Multidimensional Densities", 2008.)",
    .assumes = R"(More than k independent points from a density whose ∫f^α is finite, and
0 < α < k + 1. The variance of Î is finite only if k > 2(α − 1).)",
    .fails = R"(There is no estimate if a point is tied with k others. Above order 1 the nearest
pairs dominate, so rounding and near ties pull it down. Below order 1 the furthest points do: heavy
tails make it too low, and it is finite even where the entropy is not. It shares the biases of `knn`
from edges, many dimensions and unequal units.)"};

const Registry<Method>::Add knn_renyi_method(
    {{.name = "knn_renyi",
      .help = "Renyi's entropy from nearest neighbours",
      .parameters = {{"order", "", "below k + 1, and not 1"},
                     {"k", "4", "which neighbour"},
                     norm_parameter(),
                     rescale_parameter()},
      .example = "order: 1.5",
      .account = knn_renyi_account},
     [](Arguments& arguments) {
       const std::size_t k = read_neighbour_count(arguments);
       const double order = arguments.number("order");
       return with_rescale(std::make_shared<KnnRenyi>(k, order, read_norm(arguments)), arguments);
     }});

constexpr auto renyi_constant = [](double n, double d, double k, double order, Norm norm) {
  return std::log(n - 1) + log_ball_volume(d, norm) +
         (log_gamma(k) - log_gamma(k + 1 - order) - std::log(n)) / (1 - order);
};

}  // namespace

KnnRenyi::KnnRenyi(std::size_t k, double order, Norm norm)
    : NeighbourEstimator(k, norm),
      order_(checked("order", order, Allowed::between(0, as_real(k + 1)))) {
  if (order == 1) throw ValueError("order 1 is Shannon's entropy; use knn for that", "order");
}

double KnnRenyi::estimate(Sample& sample) const {
  const std::span<const double> distances = sample.neighbour_distances(k, norm);
  require_no_ties(distances, k);
  return remembered(renyi_constant, sample.n(), sample.d(), as_real(k), order_, norm) +
         log_sum_of_powers(distances, (1 - order_) * sample.d()) / (1 - order_);
}

bool KnnRenyi::apply_to_batch(SortedBatch& samples, std::span<double> estimates) const {
  log_sums_of_powers(samples.neighbour_distances(k), 1 - order_, estimates);
  const double added = remembered(renyi_constant, samples.n(), 1.0, as_real(k), order_, norm);
  for (double& log_sum : estimates) log_sum = added + log_sum / (1 - order_);
  return true;
}

}  // namespace entrosim
