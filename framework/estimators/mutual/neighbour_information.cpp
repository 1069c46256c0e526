#include "estimators/mutual/neighbour_information.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "estimators/points/neighbours.hpp"

namespace entrosim {
namespace {

/// ⟨ψ(c_Z)⟩.
double term_of_z(BlockPoints& points, std::size_t k, std::span<const double> radii) {
  const MixedSpace& z = points.space(BlockPoints::z);
  if (z.numbers.empty() && z.labels.empty()) return digammas_up_to(points.size())[points.size()];
  double& term = points.term_of_z(k);
  if (std::isnan(term)) term = mean_digamma(points.counts(z, radii));
  return term;
}

}  // namespace

std::vector<Parameter> neighbour_parameters(std::vector<Parameter> more) {
  more.insert(more.begin(),
              {{"k", "4", "which neighbour"},
               {"rescale", "standardise",
                "standardise, to divide each axis by its standard deviation, or none"}});
  return more;
}

NeighbourSettings read_neighbour_settings(Arguments& arguments, const Question& question) {
  return {read_neighbour_count(arguments),
          arguments.choice("rescale", {"standardise", "none"}) == "standardise", question.labels};
}

// ψ(c + 1) = ψ(c) + 1/c, summed with Kahan's compensation.
std::span<const double> digammas_up_to(std::size_t n) {
  thread_local AlignedVector<double> table{0, -std::numbers::egamma};
  thread_local double excess = 0;
  table.reserve(n + 1);
  while (table.size() <= n) {
    const double last = table.back(), step = 1 / as_real(table.size() - 1) - excess;
    table.push_back(last + step);
    excess = table.back() - last - step;
  }
  return table;
}

// Sums by blocks keep the rounding far below the margin of a permutation test.
double mean_digamma(std::span<const std::uint32_t> counts, std::uint32_t left_out) {
  constexpr std::size_t block = 32;
  const std::size_t n = counts.size();
  const std::span<const double> psi = digammas_up_to(n);
  long double total = 0;
  for (std::size_t first = 0; first < n; first += block) {
    double sum = 0;
    for (std::size_t i = first; i < std::min(first + block, n); ++i)
      sum += psi[counts[i] - left_out];
    total += sum;
  }
  return static_cast<double>(total) / as_real(n);
}

double mean_digamma_of_ranks(BlockPoints& points, std::size_t k) {
  const MixedSpace& space = points.space(BlockPoints::all);
  const std::span<const double> psi = digammas_up_to(std::max(k, points.size()));
  if (space.labels.empty() || space.numbers.empty()) return psi[k];
  double shortfall = 0;
  for (const std::uint32_t size : points.class_sizes()) {
    if (size <= k) shortfall += psi[k] - psi[std::max(size - 1, 1U)];
  }
  return psi[k] - shortfall / as_real(points.size());
}

double marginal_terms(BlockPoints& points, std::size_t k, std::span<const double> radii) {
  const auto mean_in = [&](BlockPoints::Blocks blocks) {
    return mean_digamma(points.counts(points.space(blocks), radii));
  };
  return term_of_z(points, k, radii) - (mean_in(BlockPoints::xz) + mean_in(BlockPoints::yz));
}

// No count in (X, Z) or (Y, Z) is below k_i, unless distances tie.
double first_ceiling(BlockPoints& points, std::size_t k) {
  return term_of_z(points, k, points.radii(k)) - mean_digamma_of_ranks(points, k);
}

void warn_near(double ceiling, double value, std::size_t k, std::vector<std::string>& cautions) {
  // Within a nat of it, a typical count is below √e·k, and says little.
  constexpr double near_in_nats = 1, near_in_share = 1.0 / 3;
  if (ceiling - value > std::min(near_in_nats, near_in_share * ceiling)) return;
  cautions.push_back(fmt::format(
      "the estimate is near its ceiling of {:.3g} nats for k = {} and these points, so the truth "
      "may be far higher, and is infinite if y is a function of x; use more points or a smaller k",
      ceiling, k));
}

void warn_of_rare_labels(BlockPoints& points, std::size_t k, std::string_view rest,
                         std::vector<std::string>& cautions) {
  if (const std::size_t few = points_with_few_others(points, k - 1); few > 0)
    cautions.push_back(fmt::format("for {}, fewer than k = {} others have the same labels{}",
                                   counted(few, "point"), k, rest));
}

std::span<const double> untied_radii(BlockPoints& points, std::size_t k) {
  constexpr std::string_view remedy =
      "spread rounded values over their steps, or use `mixed_ksg` if the ties are true atoms";
  for (const RankedAxis* const axis : points.space(BlockPoints::all).numbers) {
    const std::size_t repeats = axis->repeats();
    if (repeats * repeats <= points.size()) continue;
    throw TieError(fmt::format(
        "{} of a column's {} values are tied with an earlier one, and more than √n ties inflate "
        "the estimate; {}",
        repeats, points.size(), remedy));
  }
  const std::span<const double> radii = points.radii(k);
  if (const auto tied = std::ranges::count(radii, 0.0); tied > 0) {
    throw TieError(fmt::format("{} are each tied with their k = {} nearest; {}",
                               counted(tied, "point"), k, remedy));
  }
  return radii;
}

std::size_t points_with_few_others(BlockPoints& points, std::size_t others) {
  if (points.space(BlockPoints::all).labels.empty()) return 0;
  return static_cast<std::size_t>(std::ranges::count_if(
      points.class_sizes(), [&](std::size_t size) { return size <= others + 1; }));
}

std::size_t NeighbourInformation::labels_among(const AxisBlocks::Axes& axes) const {
  return static_cast<std::size_t>(std::ranges::count_if(axes, [&](std::size_t axis) {
    return axis < settings.labels.size() && settings.labels[axis];
  }));
}

BlockPoints& NeighbourInformation::points_of(Sample& sample) const {
  struct Kept {
    std::uint64_t serial = 0;  // of the sample, or 0 while the points are not ready
    AxisBlocks blocks{};
    NeighbourSettings settings{};
    BlockPoints points{};
  };
  thread_local Kept kept;
  if (kept.serial == sample.serial() && kept.blocks.x == blocks.x && kept.blocks.y == blocks.y &&
      kept.blocks.given == blocks.given && kept.settings.labels == settings.labels &&
      kept.settings.standardise == settings.standardise)
    return kept.points;
  if (sample.on_torus())
    throw ValueError(
        "neighbours give no mutual information on a torus; use an estimator of counts");
  kept.serial = 0;
  kept.blocks = blocks;
  kept.settings = settings;
  kept.points.assign(sample.points(), blocks, settings.labels, settings.standardise);
  kept.serial = sample.serial();
  return kept.points;
}

double NeighbourInformation::estimate(Sample& sample) const { return of_points(points_of(sample)); }

Estimator::Shuffled NeighbourInformation::shuffled(Observation& observation) const {
  return [this, &sample = observation.sample()](std::span<const std::uint32_t> order) {
    thread_local BlockPoints moved;
    moved.assign_shuffled(points_of(sample), order);
    return of_points(moved);
  };
}

void NeighbourInformation::check(SampleShape shape) const {
  blocks.check(shape.dimension);
  require_neighbours(settings.k, shape);
}

Needs NeighbourInformation::needs() const {
  return {.density = true, .distinct_points = true, .neighbours = settings.k};
}

Buffers NeighbourInformation::buffers(std::size_t /*dimension*/) const {
  const AxisBlocks::Axes axes = blocks.all();
  return BlockPoints::buffers(axes.size(), labels_among(axes) > 0, settings.k);
}

}  // namespace entrosim
