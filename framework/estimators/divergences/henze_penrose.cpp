#include <algorithm>

#include "estimators/divergences/from_points.hpp"
#include "estimators/points/graphs.hpp"
#include "geometry/halving.hpp"
#include "random/shuffle.hpp"

namespace entrosim {
namespace {

constexpr Account henze_penrose_account{
    .formula = R"(From n points of P and m of Q, with λ = n/(n + m), it estimates

    Δ = 1 − ∫pq/(λp + (1 − λ)q),

which is 0 if P = Q, 1 if they do not overlap, and has no units. Pool the points and take their
Euclidean minimal spanning tree. Friedman and Rafsky's statistic R counts its edges that join the
two samples, and

    Δ̂ = 1 − R(n + m)/(2nm).

If P = Q its mean is exactly 0, so it may be negative; it is not clipped. `rescale: standardise`
first divides each axis by the standard deviation of the pooled points.

The Bayes error is the least chance of mistaking which law a point is from, here for the priors λ
and 1 − λ. With u = 4λ(1 − λ) max(Δ, 0) + (2λ − 1)², it lies between

    (1 − √u)/2   and   min((1 − u)/2, λ, 1 − λ).

With Δ̂ for Δ these are estimated bounds, and no confidence interval.)",
    .source = R"(Friedman and Rafsky, "Multivariate Generalizations of the Wald-Wolfowitz and
Smirnov Two-Sample Tests", 1979; Henze and Penrose, "On the Multivariate Runs Test", 1999; Berisha
and Hero, "Empirical Non-Parametric Estimation of the Fisher Information", 2015. The bounds are from
Berisha, Wisler, Hero and Spanias, "Empirically Estimable Classification Bounds Based on a
Nonparametric Divergence Measure", 2016.)",
    .assumes = R"(Two independent samples from densities p and q. Δ depends on λ, so estimates for
different shares of the points have different targets.)",
    .fails = R"(Tied points or distances leave several minimal trees. One of them is taken in a way
that favours neither sample, and there is no estimate if all points are equal. In many dimensions
the edges are long beside the features of p and q, and the estimate is mostly too low.)"};

const Registry<DivergenceMethod>::Add henze_penrose_method(
    {{.name = "henze_penrose",
      .help = "Henze and Penrose's divergence, from the spanning tree of both samples",
      .parameters = {pooled_rescale_parameter()},
      .account = henze_penrose_account},
     [](Arguments& arguments, const Question& question) -> EstimatorPtr {
       require_distances(question);
       return std::make_shared<HenzePenrose>(read_pooled_rescale(arguments));
     }});

double from_cross_edges(std::int64_t count, double n, double m) {
  return 1 - as_real(count) * (n + m) / (2 * n * m);
}

/// In one dimension the tree joins each value to the next. So each run of one sample's values adds
/// 2 to R, or 1 if it lies at an end. Empty if the samples share a value.
std::optional<std::int64_t> changes_in_merge(std::span<const double> p, std::span<const double> q) {
  if (p.size() > q.size()) std::swap(p, q);
  std::int64_t runs = 0;
  std::size_t latest = SIZE_MAX;
  bool is_tied = false;
  count_leading_for_each(
      p, q.size(), [=](std::size_t j, double x) { return q[j] < x; },
      [&](std::size_t i, std::size_t below) {
        runs += std::exchange(latest, below) != below ? 1 : 0;
        is_tied |= q[std::min(below, q.size() - 1)] == p[i];
      });
  if (is_tied) return std::nullopt;
  return 2 * runs - (p.front() < q.front() ? 1 : 0) - (p.back() > q.back() ? 1 : 0);
}

/// A random order of so many rows, which is always the same.
std::span<const std::uint32_t> mixed_rows(std::size_t size) {
  thread_local std::vector<std::uint32_t> rows;
  if (rows.size() != size) {
    rows = indices_below(size);
    RandomEngine engine(Stream("ties of the pooled tree"), 0);
    shuffle(rows, engine);
  }
  return rows;
}

void join_in_order(std::span<const double> values, std::vector<Edge>& edges) {
  const std::vector<std::uint32_t> order = ascending_order(values);
  edges.clear();
  for (std::size_t i = 1; i < order.size(); ++i)
    edges.push_back({order[i - 1], order[i], values[order[i]] - values[order[i - 1]]});
}

}  // namespace

// Ties are settled by the order of the rows. With P's all first, tied points would mostly be joined
// within their own sample, and equal laws would seem to differ.
std::span<const Edge> HenzePenrose::pooled_tree(const Sample& p, const Sample& q) const {
  thread_local Sample mixed;
  thread_local std::vector<Edge> edges;
  const std::span<const std::uint32_t> rows = mixed_rows(p.size() + q.size());
  mixed.assign(pooled(p, q), rows);
  if (mixed.dimension() == 1) {
    join_in_order(mixed.points().coordinates, edges);
  } else {
    const std::span<const Edge> tree = mixed.spanning_tree();
    edges.assign(tree.begin(), tree.end());
  }
  if (std::ranges::all_of(edges, [](const Edge& edge) { return edge.length == 0; }))
    throw TieError("all points of both samples are tied; use distinct points");
  for (Edge& edge : edges) edge = {rows[edge.from], rows[edge.to], edge.length};
  return edges;
}

double HenzePenrose::estimate(Sample& p, Sample& q) const {
  require_comparable(p, q);
  if (p.dimension() == 1) {
    if (const auto changes = changes_in_merge(p.sorted(), q.sorted()))
      return from_cross_edges(*changes, p.n(), q.n());
  }
  const auto joins = [n = p.size()](const Edge& edge) { return (edge.from < n) != (edge.to < n); };
  return from_cross_edges(std::ranges::count_if(pooled_tree(p, q), joins), p.n(), q.n());
}

Estimator::Shuffled HenzePenrose::shuffled(Observation& observation) const {
  const Sample &p = observation.sample(), &q = observation.second();
  require_comparable(p, q);
  const std::span<const Edge> tree = pooled_tree(p, q);
  return [edges = std::vector(tree.begin(), tree.end()), n = p.size(), m = q.size(),
          is_p = std::vector<std::uint8_t>()](std::span<const std::uint32_t> order) mutable {
    is_p.assign(n + m, 0);
    for (const std::uint32_t row : order.first(n)) is_p[row] = 1;
    std::int64_t count = 0;
    for (const Edge& edge : edges) count += is_p[edge.from] ^ is_p[edge.to];
    return from_cross_edges(count, as_real(n), as_real(m));
  };
}

Buffers HenzePenrose::buffers(std::size_t dimension) const {
  if (dimension == 1) return {{"line", 8}};
  Buffers all = pooled_buffers(dimension);
  all["pooled tree"] =
      8 * as_real(dimension) + sizeof(Edge) + Graph().buffers(dimension).at("spanning tree");
  return all;
}

Interval bayes_error_bounds(double divergence, double weight) {
  const double u = 4 * weight * (1 - weight) * std::max(divergence, 0.0) + square(2 * weight - 1);
  return {(1 - std::sqrt(u)) / 2, std::min({(1 - u) / 2, weight, 1 - weight})};
}

}  // namespace entrosim
