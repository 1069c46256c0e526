#include "data/standard_error.hpp"

#include <algorithm>
#include <boost/random/uniform_int_distribution.hpp>
#include <numeric>

#include "estimators/counts.hpp"

namespace entrosim {
namespace {

constexpr std::int64_t fewest_points = 30;
/// A variance with ν degrees of freedom gives a standard error to a share 1/√(2ν), which is 5%
/// here.
constexpr std::int64_t degrees_sought = 199;
/// Passes beyond `least_passes` are made only while they handle no more than so many points in all.
constexpr std::int64_t least_passes = 20;
constexpr std::int64_t points_to_spend = 10'000'000;
/// A group of this many points behaves as a larger sample does.
constexpr std::int64_t group_size = 1000;

/// Leaving out any of the k_j points of bin j gives one estimate H_j, so the jackknife's variance
/// ((n − 1)/n)·Σ_i (H_(i) − H̄)² is (n − 1)·Σ_j (k_j/n)·(H_j − H̄)², a sum over bins. It tends to
/// Var(ln p)/n, which vanishes if the m bins are equally likely. There 2n·(ln m − Ĥ) tends to χ²
/// with m − 1 degrees of freedom, whose variance gives the floor (m − 1)/(2n²).
double jackknife_error(const CountEstimator& estimator, const Counts& counts) {
  const double bins = counts.seen();
  if (bins < 2 || counts.n < 2 * bins)
    return missing;  // with most bins unseen, so is most of the spread
  std::vector<Occupied> fewer(counts.occupied.begin(), counts.occupied.end());
  Counts less_one = counts;
  --less_one.n;
  std::map<std::pair<std::int64_t, float>, double> known;  // bins of one count and width are alike
  std::vector<std::pair<double, double>> weighted;
  double mean = 0;
  for (Occupied& bin : fewer) {
    const auto [found, fresh] =
        known.try_emplace({bin.count, static_cast<float>(counts.log_widths[bin.bin])});
    if (fresh) {
      --bin.count;
      std::swap(bin, fewer.back());
      less_one.occupied = std::span(fewer).first(fewer.size() - (fewer.back().count == 0 ? 1 : 0));
      found->second = estimator.estimate(less_one);
      std::swap(bin, fewer.back());
      ++bin.count;
    }
    weighted.emplace_back(as_real(bin.count) / counts.n, found->second);
    mean += weighted.back().first * found->second;
  }
  double spread = 0;
  for (const auto& [share, value] : weighted) spread += share * square(value - mean);
  return std::sqrt(std::max((counts.n - 1) * spread, (bins - 1) / (2 * square(counts.n))));
}

/// A bootstrap would make ties, so the points are split at random into g groups of n/g. Their
/// estimates are independent, and their sample variance s², with g − 1 degrees of freedom,
/// estimates the variance at that size. If a variance falls like 1/n, that of the whole is s²/g; it
/// is averaged over several passes. Holmes and Nemenman, "Estimation of Mutual Information for
/// Real-Valued Data with Error Bars and Controlled Bias", 2019.
double split_error(const EstimatorForSize& for_size, const PointSet& points, std::int64_t groups,
                   Stream stream) {
  const std::int64_t n = std::ssize(points);
  const std::int64_t passes =
      std::min(degrees_sought / (groups - 1), least_passes + points_to_spend / n);
  const EstimatorPtr estimator = for_size(n / groups);
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  Observation group;
  long double variance = 0;  // whose range holds the square of any double
  for (std::int64_t pass = 0; pass < passes; ++pass) {
    RandomEngine engine(stream, pass);
    for (std::size_t i = order.size(); i > 1; --i) {
      std::swap(order[i - 1],
                order[boost::random::uniform_int_distribution<std::size_t>(0, i - 1)(engine)]);
    }
    std::vector<double> estimates;
    for (auto next = order.begin(); std::ssize(estimates) < groups;) {
      const std::span<double> room =
          group.reset(static_cast<std::size_t>(n / groups), points.dimension);
      for (auto out = room.begin(); out != room.end();)
        out = std::ranges::copy(points[*next++], out).out;
      estimates.push_back(estimator->apply(group));
    }
    const long double mean = sum_of(estimates) / as_real(groups);
    for (const double value : estimates) variance += (value - mean) * (value - mean) / (groups - 1);
  }
  const std::int64_t size = n / groups;
  return static_cast<double>(std::sqrt(variance / (passes * n) * size));
}

}  // namespace

double standard_error(const Estimator& estimator, const EstimatorForSize& for_size,
                      Observation& observation, Stream stream) {
  const PointSet& points = observation.sample().points();
  if (std::ssize(points) < fewest_points) return missing;
  try {
    if (!estimator.of_counts()) {
      // Halves suit a small sample; a large one gets its degrees of freedom from one pass.
      const std::int64_t groups =
          std::clamp<std::int64_t>(std::ssize(points) / group_size, 2, degrees_sought + 1);
      return std::hypot(split_error(for_size, points, groups, stream), estimator.constant_error());
    }
    const double fixed =
        jackknife_error(*estimator.of_counts(), observation.counts(estimator.binning()));
    if (std::isnan(fixed) || !estimator.binning()->depends_on_sample()) return fixed;
    // What halves with bins of their own show beyond that is the edges' share. It comes from the
    // extremes, which do not steady as n grows, so it is not halved as the rest is.
    const double halves = split_error(for_size, points, 2, stream);
    return std::sqrt(square(fixed) + 2 * std::max(0.0, square(halves) - square(fixed)));
  } catch (const InputError&) {
    return missing;  // the estimator is undefined on a part
  }
}

}  // namespace entrosim
