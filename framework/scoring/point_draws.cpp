#include "scoring/point_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "binning/axis_kernels.hpp"
#include "distributions/quantiles.hpp"
#include "geometry/line_kernels.hpp"
#include "geometry/sorting.hpp"
#include "random/uniforms.hpp"
#include "scoring/images.hpp"

namespace entrosim {

namespace {

/// The values of a batch stay in the first cache, and a block's repay the cost of scheduling it.
constexpr std::size_t batch_values = 4096;
constexpr std::size_t block_values = 32768;
constexpr std::size_t largest_block = 512;
/// A call to Python takes some 20 µs, which is a tenth of the quickest sampling of so many values.
constexpr std::size_t supplied_block_values = 65536;
constexpr std::size_t largest_supplied_block = 4096;
/// Up to this n, a sorting network costs less than the logarithms of sorted draws.
constexpr std::size_t longest_network = 32;
/// Up to this n, drawing eight sorted samples side by side is worth leaving that cache.
constexpr std::size_t longest_side_by_side = 4096;

std::size_t batch_size_for(std::size_t values, bool born_sorted) {
  const std::size_t fitting = std::min(std::bit_floor(batch_values / values), most_interleaved);
  return fitting >= 8 ? fitting : born_sorted && values <= longest_side_by_side ? 8 : 1;
}

void require_finite(std::span<const double> values) {
  if (!all_finite(values))
    throw RunError(
        "a point of the distribution is beyond the range of doubles; rescale or truncate it");
}

Density::Moved as_moved(const Sampler& law) {
  const Distribution* known = law.as_distribution();
  return known && known->as_density() ? known->as_density()->as_moved() : Density::Moved{};
}

}  // namespace

PointDraws::PointDraws(const CommonSettings& settings, const Sampler& law,
                       const std::string& identity, std::int64_t n, bool torus)
    : law_(&law),
      n_(static_cast<std::size_t>(n)),
      torus_(torus),
      born_sorted_(law.has_quantiles()),
      batch_(batch_size_for(n_ * law.dimension(), born_sorted_)),
      together_(law.is_supplied() ? block_size() : batch_),
      stream_(fmt::format("{}; distribution={}; n={}; points", settings.seed, identity, n)),
      order_(fmt::format("{}; distribution={}; n={}; order", settings.seed, identity, n)) {}

std::size_t PointDraws::block_size() const {
  return std::bit_floor(
      law_->is_supplied()
          ? std::clamp<std::size_t>(supplied_block_values / values(), 1, largest_supplied_block)
          : std::clamp<std::size_t>(block_values / values(), 1, largest_block));
}

void PointDraws::Reader::draw_unsorted(std::int64_t first, std::span<double> points) const {
  RandomEngine engine(draws_->stream_, first);
  if (draws_->law_->is_supplied()) return draws_->law_->sample_many(engine, draws_->n_, points);
  draw_points(*draws_->law_, engine, points);
  const Distribution* const known = draws_->law_->as_distribution();
  const auto is_bounded = [](Interval side) { return std::isfinite(side.width()); };
  if (!known || !std::ranges::all_of(known->support(), is_bounded)) require_finite(points);
}

// A cell that ends early would never repay a table of its own. So its first values come from a
// standard law's table, or failing that its first batch comes from the general sampler.
void PointDraws::Reader::draw_sorted(std::int64_t first, std::span<double> values) {
  RandomEngine engine(draws_->stream_, first);
  const std::size_t count = draws_->batch_;
  const bool early = static_cast<std::size_t>(first) + count <= block_values / draws_->n_;
  const auto [standard, shift, scale] = early ? as_moved(*draws_->law_) : Density::Moved{};
  if (!standard && first == 0 && count > 1) {
    draws_->law_->sample(engine, values);
    require_finite(values);
    return sort_columns(values, count);
  }
  if (!standard && !quantiles_) quantiles_ = draws_->law_->quantiles();
  if (count > 1 && draws_->n_ <= longest_network) {
    draw_uniforms(engine, values);
    sort_columns(values, count);
  } else {
    draw_sorted_uniforms(engine, count, values);
  }
  (standard ? standard->quantiles() : quantiles_)->apply_to_sorted(values, count);
  if (standard) shift_and_scale(values, shift, scale);
  require_finite(values.first(count));
  require_finite(values.last(count));
}

void PointDraws::Reader::draw_together(std::int64_t first, std::span<double> values) {
  draws_->born_sorted_ ? draw_sorted(first, values) : draw_unsorted(first, values);
  if (images_) images_->replace(values, first, draws_->values(), draws_->born_sorted_);
}

std::size_t PointDraws::Reader::draw_around(std::int64_t realization) {
  const std::size_t place = static_cast<std::size_t>(realization) & (draws_->together_ - 1);
  const std::int64_t first = realization - static_cast<std::int64_t>(place);
  if (first == first_) return place;
  if (draws_->born_sorted_) {
    draw_together(first, sorted_.reset(draws_->n_, draws_->batch_));
  } else {
    unsorted_.resize(draws_->together_ * draws_->values());
    draw_together(first, unsorted_);
  }
  first_ = first;
  return place;
}

SortedBatch* PointDraws::Reader::sorted_batch(std::int64_t first) {
  const Sampler& law = *draws_->law_;
  const std::size_t n = draws_->n_;
  const std::size_t count = draws_->batch_;
  const bool to_sort = law.is_supplied() && law.dimension() == 1 && !law.is_discrete();
  if (count == 1 || !(draws_->born_sorted_ || to_sort)) return nullptr;
  const std::size_t place = draw_around(first);
  if (!to_sort) return &sorted_;
  const std::span<double> values = sorted_.reset(n, count);
  const double* const drawn = &unsorted_[place * n];
  for (std::size_t i = 0; i < n; ++i) {
    for (std::size_t r = 0; r < count; ++r) values[i * count + r] = drawn[r * n + i];
  }
  sort_columns(values, count);
  return &sorted_;
}

std::span<const double> PointDraws::Reader::supplied(Block block) {
  if (!draws_->law_->is_supplied() || draws_->together_ == 1) return {};
  const std::size_t place = draw_around(block.first);
  const auto size = static_cast<std::size_t>(block.size);
  if (place + size > draws_->together_) return {};
  return std::span(unsorted_).subspan(place * draws_->values(), size * draws_->values());
}

SampleGroup PointDraws::Reader::batch_around(std::int64_t realization) {
  const std::size_t count = draws_->batch_, size = count * draws_->values();
  if (count == 1) return {};
  const std::size_t index = draw_around(realization) / count;
  if (draws_->born_sorted_) return {{sorted_.values(), 1}, count, /*interleaved=*/true};
  return {{std::span(unsorted_).subspan(index * size, size), draws_->law_->dimension()}, count};
}

template <class Target>
void PointDraws::Reader::draw(std::int64_t realization, Target& target) {
  const PointDraws& draws = *draws_;
  const std::span<double> room =
      draws.born_sorted_ ? target.reset_sorted(draws.n_, draws.order_, realization, draws.torus_)
                         : target.reset(draws.n_, draws.law_->dimension(), draws.torus_);
  if (draws.together_ == 1) return draw_together(realization, room);

  const std::size_t r = draw_around(realization);
  if (draws.born_sorted_) {
    const std::span<const double> values = sorted_.values();
    for (std::size_t i = 0; i < room.size(); ++i) room[i] = values[i * draws.batch_ + r];
  } else {
    std::copy_n(&unsorted_[r * room.size()], room.size(), room.begin());
  }
}

template void PointDraws::Reader::draw(std::int64_t, Observation&);
template void PointDraws::Reader::draw(std::int64_t, Sample&);

Workload PointDraws::workload(std::span<const Buffers> needs) const {
  Buffers shared{{born_sorted_ ? "line" : "coordinates", 8 * d()}};
  if (law_->is_supplied()) shared["supplied"] = 16 * d();  // its result, and a step on the way
  for (const Buffers& own : needs) {
    for (const auto& [buffer, bytes] : own) shared[buffer] = std::max(shared[buffer], bytes);
  }
  Workload workload{n() * d()};
  for (const auto& entry : shared) workload.bytes += entry.second * n();
  workload.block_size = static_cast<int>(block_size());
  workload.rare_points = rare_points_among(n(), *law_);
  return workload;
}

Replay PointDraws::replay(std::int64_t realization) const {
  Observation observation;
  Reader(*this).draw(realization, observation);
  return replay_points(observation.sample().points());
}

double rare_points_among(double n, const Sampler& law) {
  constexpr double rare_weight = 0.01;
  const double weight = law.rarest_component();
  return weight < rare_weight ? weight * n : infinity;
}

Replay replay_points(const PointSet& points) {
  Replay replayed;
  for (std::size_t axis = 0; axis < points.dimension; ++axis) {
    std::vector<double>& column =
        replayed.sample.emplace_back(fmt::format("x{}", axis + 1), points.size()).second;
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = points[i][axis];
  }
  return replayed;
}

}  // namespace entrosim
