#include <fmt/format.h>

#include <algorithm>

#include "core/remembered.hpp"
#include "estimators/divergences/from_points.hpp"
#include "geometry/line_kernels.hpp"
#include "geometry/powered_lengths.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account knn_divergence_account{
    .formula = R"(It estimates Kullback and Leibler's divergence Δ = ∫p ln(p/q), from n points of P
and m of Q. For point i of P's sample, ρ_i is the Euclidean distance to its k-th nearest other point
in that sample, and ν_i the distance to the k-th nearest in Q's. Then t_i estimates p/q there:

    t_i = m ν_i^d / ((n − 1) ρ_i^d),
    Δ̂ = (1/n) Σ ln t_i.

The estimate may be negative, and is not clipped. `rescale: standardise` first divides each axis of
both samples by the standard deviation of the two together.)",
    .source = R"(Wang, Kulkarni and Verdú, "Divergence Estimation for Multidimensional Densities via
k-Nearest-Neighbor Distances", 2009; Pérez-Cruz, "Kullback-Leibler Divergence Estimation of
Continuous Distributions", 2008.)",
    .assumes = R"(Two independent samples from densities p and q, with k < n and k ≤ m, and q
positive wherever p is.)",
    .fails = R"(There is no estimate if some ρ_i or ν_i is zero. It is too low where P has mass in
Q's tails, and finite even if the divergence is not. With n = m = 1,000 its bias is 0.004 for
N(0, 1) against N(1, 2²), but −0.54 of 1.31 the other way round. The bias grows with d.)"};

constexpr Account knn_renyi_divergence_account{
    .formula = R"(It estimates Rényi's divergence Δ = ln(∫p^α q^(1 − α))/(α − 1) of order α, from n
points of P and m of Q. For point i of P's sample, ρ_i is the Euclidean distance to its k-th nearest
other point in that sample, and ν_i the distance to the k-th nearest in Q's.

    t_i = m ν_i^d / ((n − 1) ρ_i^d),
    B = Γ(k)² / (Γ(k − α + 1) Γ(k + α − 1)),
    Δ̂ = ln(B (1/n) Σ t_i^(α − 1)) / (α − 1).

The estimate may be negative, and is not clipped. `rescale` is as for the divergence `knn`.)",
    .source = R"(Póczos and Schneider, "On the Estimation of α-Divergences", 2011.)",
    .assumes = R"(Two independent samples from densities p and q, with |α − 1| < k < n and k ≤ m.
The variance of the sum is finite only if k > 2|α − 1|.)",
    .fails = R"(There is no estimate if some ρ_i or ν_i is zero. Above order 1 the divergence rests
on the places where q is least beside p, which Q's sample seldom reaches. The estimate is then far
too low, and finite even if the divergence is not.)"};

void require_others(std::size_t k, std::int64_t m) {
  if (std::cmp_less_equal(k, m)) return;
  throw ValueError(fmt::format("k = {} neighbours need {} in the second sample, which has {}; use "
                               "a smaller k or more points",
                               k, counted(k, "point"), m),
                   "k");
}

EstimatorPtr read_knn_divergence(Arguments& arguments, const Question& question, double order) {
  require_distances(question);
  const std::size_t k = read_neighbour_count(arguments);
  require_others(k, question.m);
  return std::make_shared<KnnDivergence>(k, order, read_pooled_rescale(arguments));
}

const Registry<DivergenceMethod>::Add knn_divergence_method(
    {{.name = "knn",
      .help = "Kullback and Leibler's divergence, from nearest neighbours in both samples",
      .parameters = {{"k", "4", "which neighbour"}, pooled_rescale_parameter()},
      .account = knn_divergence_account},
     [](Arguments& arguments, const Question& question) {
       return read_knn_divergence(arguments, question, 1);
     }});

const Registry<DivergenceMethod>::Add knn_renyi_divergence_method(
    {{"knn_renyi",
      "Renyi's divergence, from nearest neighbours in both samples",
      {{"order", "", "below k + 1, and not 1"},
       {"k", "4", "which neighbour"},
       pooled_rescale_parameter()},
      "order: 0.5",
      knn_renyi_divergence_account},
     [](Arguments& arguments, const Question& question) {
       const double order = arguments.number("order");
       if (order == 1)
         throw ValueError("order 1 is Kullback and Leibler's divergence; use knn for that",
                          "order");
       return read_knn_divergence(arguments, question, order);
     }});

void require_apart(std::span<const double> across, std::size_t k) {
  const auto tied = std::ranges::count(across, 0.0);
  if (tied == 0) return;
  throw TieError(fmt::format(
      "the second sample has at least k = {} cop{} of {} of the first; use distinct points", k,
      k == 1 ? "y" : "ies", counted(tied, "point")));
}

/// ln(B/n).
constexpr auto log_share_of_term = [](double n, double k, double order) {
  return 2 * log_gamma(k) - log_gamma(k - order + 1) - log_gamma(k + order - 1) - std::log(n);
};

}  // namespace

KnnDivergence::KnnDivergence(std::size_t k, double order, Rescale rescale)
    : PointDivergence({.order = order}, rescale), k(k) {
  checked("order", order, Allowed::between(0, checked("k", as_real(k), positive) + 1));
}

Needs KnnDivergence::needs() const {
  return {.density = true, .distinct_points = true, .neighbours = k};
}

Buffers KnnDivergence::buffers(std::size_t dimension) const {
  Buffers all = neighbour_buffers(dimension, k);
  all["scratch"] = all[fmt::format("distances {} across", k)] = 8;
  if (dimension > 1) all["trees across"] = search_bytes(dimension, 0);
  if (!standardises(dimension)) return all;
  all.merge(pooled_buffers(dimension));
  all["standardised samples"] = 8 * as_real(dimension + 3) + 2 * search_bytes(dimension, k);
  return all;
}

double KnnDivergence::estimate(Sample& p, Sample& q) const {
  require_comparable(p, q);
  require_others(k, std::ssize(q));
  if (!standardises(p.dimension())) return from_neighbours(p, q);
  thread_local Sample moved_p, moved_q;
  const PointSet both = pooled(p, q);
  moved_p.assign({both.coordinates.first(p.size() * both.dimension), both.dimension});
  moved_q.assign({both.coordinates.last(q.size() * both.dimension), both.dimension});
  return from_neighbours(moved_p, moved_q);
}

double KnnDivergence::from_neighbours(Sample& p, Sample& q) const {
  const std::span<const double> within = p.neighbour_distances(k);
  const std::span<double> ratios = p.distances_to(q, k);
  if (extremes_of(within).low == 0) require_no_ties(within, k);
  if (extremes_of(ratios).low == 0) require_apart(ratios, k);
  std::ranges::transform(ratios, within, ratios.begin(), std::divides());
  const double of_sizes = std::log(q.n() / (p.n() - 1));
  const double order = divergence.order;
  if (order == 1) return of_sizes + p.d() * sum_of_logs(ratios) / p.n();
  const double log_mean = log_sum_of_powers(ratios, p.d() * (order - 1)) +
                          remembered(log_share_of_term, p.n(), as_real(k), order);
  return of_sizes + log_mean / (order - 1);
}

}  // namespace entrosim
