#include "estimators/points/knn.hpp"
#include "core/remembered.hpp"
#include "estimators/points/rescaled.hpp"
#include "geometry/line_kernels.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account knn_account{
    .formula = R"(With r_i the distance from point i to its k-th nearest other point,

    Ĥ = ψ(n) − ψ(k) + ln V_d + (d/n) Σ ln r_i.

Distances are Euclidean, or with `norm: max` the greatest difference along any axis, for which
V_d = 2^d. A larger k lowers the variance and raises the bias.

`rescale: whiten` multiplies the standardised points by R^(−½), the symmetric root of the inverse of
their correlation matrix R. `rescale: auto` compares estimates with the same k and norm, and takes
the least, since a badly shaped metric biases upward.)",
    .source = R"(Kozachenko and Leonenko, "Sample Estimate of the Entropy of a Random Vector", 1987,
for k = 1. Kraskov, Stögbauer and Grassberger, "Estimating Mutual Information", 2004, give this form
for any k and norm.)",
    .assumes = R"(More than k independent points from a density, which is nearly constant within the
distance r_i of each.)",
    .fails = R"(There is no estimate if a point is tied with k others, and rounding that is not far
finer than the r_i biases it. The bias grows quickly with d. Where the density has an edge it falls
only like (k/n)^(1/d): on a uniform cube with n = 1,000 it is 0.5 nats at d = 5 and 1.8 at d = 10,
which `knn_weighted` lessens. Without `rescale`, axes in different units can add several nats.)"};

const Registry<Method>::Add knn_method(
    {{.name = "knn",
      .help = "Kozachenko and Leonenko's, from nearest neighbours",
      .parameters = {{"k", "4", "which neighbour"}, norm_parameter(), rescale_parameter()},
      .account = knn_account},
     [](Arguments& arguments) {
       const std::size_t k = read_neighbour_count(arguments);
       return with_rescale(std::make_shared<Knn>(k, read_norm(arguments)), arguments);
     }});

constexpr auto knn_constant = [](double n, double d, std::size_t k, Norm norm) {
  return digamma(n) - digamma(as_real(k)) + log_ball_volume(d, norm);
};

}  // namespace

double Knn::estimate(Sample& sample) const {
  const std::span<const double> distances = sample.neighbour_distances(k, norm);
  const double logs = sum_of_logs(distances);
  if (!std::isfinite(logs)) require_no_ties(distances, k);
  return remembered(knn_constant, sample.n(), sample.d(), k, norm) + sample.d() * logs / sample.n();
}

bool Knn::apply_to_batch(SortedBatch& samples, std::span<double> estimates) const {
  sums_of_logs(samples.neighbour_distances(k), estimates);
  const double added = remembered(knn_constant, samples.n(), 1.0, k, norm);
  for (double& logs : estimates) logs = added + logs / samples.n();
  return true;
}

}  // namespace entrosim
