#include <fmt/format.h>

#include <algorithm>
#include <valarray>

#include "core/remembered.hpp"
#include "estimators/points/knn.hpp"
#include "estimators/points/rescaled.hpp"
#include "geometry/line_kernels.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

constexpr Account knn_weighted_account{
    .formula = R"(With r_ij the Euclidean distance from point i to its j-th nearest other point,

    Ĥ = Σ_{j=1..k} w_j (ψ(n) − ψ(j) + ln V_d + (d/n) Σ_i ln r_ij).

This is a weighted sum of the estimates of `knn` from the first k neighbours. For d < 4, w_k = 1 and
it is `knn`. Otherwise the weights cancel the leading terms of the bias: they form the shortest
vector with

    Σ w_j = 1,   Σ w_j Γ(j + 2l/d)/Γ(j) = 0 for l = 1, …, ⌊d/4⌋.

The default k is this project's own choice: 4 for d < 4, and otherwise the lesser of 10⌊d/4⌋ and
n − 1. `rescale` is as for `knn`, and `auto` takes the map that gives the least `knn` estimate with
k = 4. The authors' IndepTest has ln(n − 1) in place of ψ(n). Their interval ignores the bias, so
`estimate` gives the same limits as for `knn`.)",
    .source = R"(Berrett, Samworth and Yuan, "Efficient Multivariate Entropy Estimation via
k-Nearest Neighbour Distances", 2019.)",
    .assumes = R"(Independent points from a smooth density, no two of them equal, and
⌊d/4⌋ < k < n.)",
    .fails = R"(The weights trade variance for bias. At the default k their vector has the length 6
for d = 10, and 300 for d = 16. One longer than 1,000 is refused, as the default one is from d = 20
on. Under about 100 points, or from d = 12 on, the error can be many times that of `knn`. With
n = 1,000 and d = 10, the root mean square error is 0.6 nats on a uniform cube, where that of `knn`
is 1.8; but on a normal law it is 0.25, where that of `knn` is 0.15. It also fails where a
cluster has k points or fewer, whose far neighbours then lie in another: on 0.9·N(0, I) + 0.1·N(7, I)
with d = 10 and n = 200 the error is 3.5 nats, where that of `knn` is 0.46.)"};

const Registry<Method>::Add knn_weighted_method(
    {{.name = "knn_weighted",
      .help = "Berrett, Samworth and Yuan's, from several neighbours, with less bias from d = 4 on",
      .parameters = {{"k", "auto", "the number of neighbours; auto chooses it from d and n"},
                     rescale_parameter()},
      .account = knn_weighted_account},
     [](Arguments& arguments) {
       const SampleShape shape{std::llround(arguments.variable("n")),
                               static_cast<std::size_t>(arguments.variable("d"))};
       const Node& given = arguments.node("k");
       const bool is_auto = given.is_scalar() && given.text == "auto";
       const std::size_t k =
           is_auto ? KnnWeighted::default_k(shape) : read_neighbour_count(arguments);
       arguments.remember("k", std::to_string(k));
       require_neighbours(k, shape);
       return with_rescale(std::make_shared<KnnWeighted>(k, shape.dimension), arguments);
     }});

std::size_t cancelled_terms(std::size_t dimension) { return dimension / 4; }

// w is the part of (1, …, 1) that is orthogonal to each vector Γ(j + 2l/d)/Γ(j), over its sum. This
// is QR by Gram and Schmidt. Each vector can only lengthen w, so a refusal comes after a few.
std::vector<double> neighbour_weights(std::size_t k, std::size_t dimension) {
  using Vector = std::valarray<long double>;  // since the vectors are nearly parallel
  constexpr double longest = 1000;            // beyond it, noise swamps the estimate
  const auto dot = [](const Vector& a, const Vector& b) { return (a * b).sum(); };
  std::vector<Vector> basis;
  const auto orthogonalise = [&](Vector& x) {
    for (int pass = 0; pass < 2; ++pass) {
      for (const Vector& unit : basis) x -= dot(x, unit) * unit;
    }
  };
  Vector rest(1, k);
  for (std::size_t l = 1; l <= cancelled_terms(dimension); ++l) {
    Vector term(1, k);
    const long double power = 2.0L * as_real(l) / as_real(dimension);
    for (std::size_t j = 1; j < k; ++j) term[j] = term[j - 1] * (1 + power / as_real(j));
    orthogonalise(term);
    basis.emplace_back(term / std::sqrt(dot(term, term)));
    orthogonalise(rest);
    if (dot(rest, rest) * square(longest) >= 1) continue;
    throw ValueError(fmt::format("in {} dimensions the weights of k = {} neighbours have a length "
                                 "above {}, so noise would "
                                 "swamp the estimate; use knn",
                                 dimension, k, longest),
                     "k");
  }
  rest /= dot(rest, rest);
  return {std::begin(rest), std::end(rest)};
}

void require_distinct(std::span<const double> nearest) {
  const auto tied = std::ranges::count(nearest, 0.0);
  if (tied == 0) return;
  throw TieError(fmt::format(
      "{} are each tied with another, and knn_weighted takes no ties; use distinct points",
      counted(tied, "point")));
}

}  // namespace

std::size_t KnnWeighted::default_k(SampleShape shape) {
  const std::size_t terms = cancelled_terms(shape.dimension);
  if (terms == 0) return 4;
  return std::clamp(static_cast<std::size_t>(shape.n - 1), terms + 1, 10 * terms);
}

KnnWeighted::KnnWeighted(std::size_t k, std::size_t dimension)
    : NeighbourEstimator(k), dimension_(dimension) {
  const std::size_t terms = cancelled_terms(dimension);
  if (k <= terms) {
    throw ValueError(fmt::format("in {} the weights need at least {}; use a larger k, or knn",
                                 counted(dimension, "dimension"), counted(terms + 1, "neighbour")),
                     "k");
  }
  weights_ = terms > 0 ? neighbour_weights(k, dimension) : std::vector<double>(k);
  if (terms == 0) weights_.back() = 1;
  for (std::size_t j = 1; j <= k; ++j) mean_digamma_ += weights_[j - 1] * digamma(as_real(j));
}

void KnnWeighted::check(SampleShape shape) const {
  require_dimension(dimension_, shape);
  require_neighbours(k, shape);
}

// With weights it has a search of its own, for which the shared one need not look further.
Needs KnnWeighted::needs() const {
  Needs needs = NeighbourEstimator::needs();
  if (cancelled_terms(dimension_) > 0) needs.neighbours = 0;
  return needs;
}

Buffers KnnWeighted::buffers(std::size_t dimension) const {
  Buffers all = neighbour_buffers(dimension, k);
  all[fmt::format("every distance to {}", k)] =
      cancelled_terms(dimension) > 0 ? 16 * as_real(k) : 8;
  return all;
}

double KnnWeighted::estimate(Sample& sample) const {
  if (cancelled_terms(dimension_) == 0) {
    sample.expect_neighbours(k);
    require_distinct(sample.neighbour_distances(1));
    return Knn(k).estimate(sample);
  }
  double logs = 0;
  for (const auto& [j, distances] : sample.every_neighbour_distance(k)) {
    const double own = sum_of_logs({distances, sample.size()});
    if (!std::isfinite(own)) require_distinct({distances, sample.size()});
    logs += weights_[j - 1] * own;
  }
  const double added = remembered(
      [](double n, double d) { return digamma(n) + log_ball_volume(d); }, sample.n(), sample.d());
  return added - mean_digamma_ + sample.d() * logs / sample.n();
}

bool KnnWeighted::apply_to_batch(SortedBatch& samples, std::span<double> estimates) const {
  Knn(k).apply_to_batch(samples, estimates);
  const std::span<double> of_nearest = samples.scratch(1);
  sums_of_logs(samples.neighbour_distances(1), of_nearest);
  for (std::size_t r = 0; r < estimates.size(); ++r) {
    if (!std::isfinite(of_nearest[r])) estimates[r] = missing;
  }
  return true;
}

}  // namespace entrosim
