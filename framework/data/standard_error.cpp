#include "data/standard_error.hpp"

#include <algorithm>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <numeric>

#include "core/numbers.hpp"

namespace entrosim {
namespace {

constexpr std::int64_t fewest_points = 30;

double jackknife_error(const CountEstimator& estimator, const Counts& counts) {
  const auto bins = static_cast<double>(counts.occupied.size());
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
    weighted.emplace_back(static_cast<double>(bin.count) / counts.n, found->second);
    mean += weighted.back().first * found->second;
  }
  double spread = 0;
  for (const auto& [share, value] : weighted) spread += share * square(value - mean);
  return std::sqrt(std::max((counts.n - 1) * spread, (bins - 1) / (2 * square(counts.n))));
}

double split_error(const Node& settings, const Source& source, const PointSet& points,
                   std::int64_t groups, Stream stream) {
  const std::int64_t passes = std::min(199 / (groups - 1), 20 + 10'000'000 / source.n);
  Source part = source;
  part.n = source.n / groups;
  const SampleEstimator estimator(settings, part);
  std::vector<std::uint32_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  Observation observation;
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
          observation.reset(static_cast<std::size_t>(part.n), source.dimension);
      for (auto out = room.begin(); out != room.end();)
        out = std::ranges::copy(points[*next++], out).out;
      estimates.push_back(estimator.estimate(observation));
    }
    const long double mean = sum_of(estimates) / static_cast<double>(groups);
    for (const double value : estimates) variance += (value - mean) * (value - mean) / (groups - 1);
  }
  return static_cast<double>(std::sqrt(variance / (passes * source.n) * part.n));
}

}  // namespace

double standard_error(const Node& settings, const Source& source, const SampleEstimator& estimator,
                      Observation& observation, Stream stream) {
  if (source.n < fewest_points) return missing;
  try {
    if (estimator.of_points()) {
      // Halves suit a small sample; a large one gets its degrees of freedom from one pass.
      const std::int64_t groups = std::clamp<std::int64_t>(source.n / 1000, 2, 200);
      return std::hypot(split_error(settings, source, observation.sample.points(), groups, stream),
                        estimator.of_points()->constant_error());
    }
    const double fixed =
        jackknife_error(*estimator.of_counts(), observation.counts(*estimator.binner()));
    if (std::isnan(fixed) || !estimator.binner()->moves()) return fixed;
    // What halves with bins of their own show beyond that is the edges' share. It comes from the
    // extremes, which do not steady as n grows, so it is not halved as the rest is.
    const double halves = split_error(settings, source, observation.sample.points(), 2, stream);
    return std::sqrt(square(fixed) + 2 * std::max(0.0, square(halves) - square(fixed)));
  } catch (const InputError&) {
    return missing;  // the estimator is undefined on a part
  }
}

}  // namespace entrosim
