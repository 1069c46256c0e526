#include "estimators/mutual/mixed_space.hpp"

#include <algorithm>
#include <numeric>

#include "core/interruption.hpp"
#include "core/numbers.hpp"

namespace entrosim {

void LabelClasses::assign(RankedAxes labels) {
  class_of_.assign(labels[0]->size(), 0);
  sizes_.assign(1, 0);
  for (const RankedAxis* const label : labels) split(*label);
}

void LabelClasses::split(const RankedAxis& label) {
  parts_.assign(sizes_.size(), {});
  sizes_.clear();
  for (std::uint32_t level = 0, rank = 0; rank < label.size(); ++rank) {
    if (rank == 0 || label.sorted[rank] != label.sorted[rank - 1]) ++level;
    std::uint32_t& own = class_of_[label.order[rank]];
    if (parts_[own].level != level) {
      parts_[own] = {level, static_cast<std::uint32_t>(sizes_.size())};
      sizes_.push_back(0);
    }
    own = parts_[own].index;
    ++sizes_[own];
  }
}

void LabelClasses::list_points(std::span<const std::uint32_t> order) {
  starts_.resize(size());
  std::partial_sum(sizes_.begin(), sizes_.end(), starts_.begin());
  points_.resize(order.size());
  for (std::size_t i = order.size(); i-- > 0;) points_[--starts_[class_of_[order[i]]]] = order[i];
}

// Each class comes in the order of its first axis, which then needs no sort.
const LabelClasses& MixedSearch::classify(const MixedSpace& space) {
  classes_.assign(space.labels);
  classes_.list_points((space.numbers.empty() ? space.labels : space.numbers)[0]->order);
  return classes_;
}

RankedAxes MixedSearch::numbers_of(const MixedSpace& space, std::span<const std::uint32_t> points) {
  check_interruption();
  axes_.resize(std::max(axes_.size(), space.numbers.size()));
  addresses_.clear();
  for (const RankedAxis* const whole : space.numbers) {
    RankedAxis& own = axes_[addresses_.size()];
    own.values.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) own.values[i] = whole->values[points[i]];
    own.rank();
    addresses_.push_back(&own);
  }
  return addresses_;
}

void MixedSearch::find_radii(const MixedSpace& space, std::span<const RankedDistances> ranks) {
  if (space.labels.empty()) return cubes.find_radii(space.numbers, ranks);
  const LabelClasses& classes = classify(space);
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const std::span<const std::uint32_t> points = classes[c];
    const std::size_t size = points.size();
    if (size == 1 || space.numbers.empty()) {
      for (const auto& [k, by_point] : ranks) {
        for (const std::uint32_t point : points) by_point[point] = k < size ? 0 : infinity;
      }
      continue;
    }
    radii_.resize(ranks.size() * size);
    ranks_.clear();
    for (const RankedDistances& rank : ranks)
      ranks_.push_back({rank.k, &radii_[ranks_.size() * size]});
    cubes.find_radii(numbers_of(space, points), ranks_);
    for (std::size_t j = 0; j < ranks.size(); ++j) {
      for (std::size_t i = 0; i < size; ++i) ranks[j].by_slot[points[i]] = ranks_[j].by_slot[i];
    }
  }
}

void MixedSearch::count(const MixedSpace& space, std::span<const double> radii,
                        std::span<std::uint32_t> counts) {
  if (space.labels.empty()) {
    if (!space.numbers.empty()) return cubes.count(space.numbers, radii, counts);
    std::ranges::fill(counts, static_cast<std::uint32_t>(counts.size()));
    return;
  }
  if (space.numbers.empty()) {
    classes_.assign(space.labels);
    for (std::size_t i = 0; i < counts.size(); ++i) counts[i] = classes_.size_of_class(i);
    return;
  }
  const LabelClasses& classes = classify(space);
  for (std::size_t c = 0; c < classes.size(); ++c) {
    const std::span<const std::uint32_t> points = classes[c];
    const std::size_t size = points.size();
    if (size == 1) {
      counts[points[0]] = 1;
      continue;
    }
    radii_.resize(size);
    counts_.resize(size);
    for (std::size_t i = 0; i < size; ++i) radii_[i] = radii[points[i]];
    cubes.count(numbers_of(space, points), radii_, counts_);
    for (std::size_t i = 0; i < size; ++i) counts[points[i]] = counts_[i];
  }
}

}  // namespace entrosim
