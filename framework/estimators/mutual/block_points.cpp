#include "estimators/mutual/block_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/interruption.hpp"

namespace entrosim {
namespace {

/// Σ term(x), in four sums so that none waits for the last addition.
double sum_in_fours(std::span<const double> values, const auto& term) {
  std::array<double, 4> sums{};
  for (; values.size() >= sums.size(); values = values.subspan(sums.size())) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += term(values[i]);
  }
  for (const double x : values) sums[0] += term(x);
  return sums[0] + sums[1] + (sums[2] + sums[3]);
}

// Rounding must not break ties between distances, since the counts turn on them. So the factor
// keeps only 40 bits, which leaves the products of small integers exact, and the values lose only
// an offset that they all share. The sums go in the order of size, so that of the rows has no say.
void divide_by_deviation(RankedAxis& axis) {
  constexpr std::uint64_t dropped_bits = (1 << 13) - 1;
  const double width = axis.sorted.back() - axis.sorted.front();
  if (!std::isnormal(width)) return;
  const double offset = std::clamp(0.0, axis.sorted.front(), axis.sorted.back());
  const double unit = std::ldexp(1.0, -std::ilogb(width));  // which keeps the squares in range
  const auto plain = [&](double x) { return (x - offset) * unit; };
  const double n = as_real(axis.size());
  const double mean = sum_in_fours(axis.sorted, plain) / n;
  const double squares =
      sum_in_fours(axis.sorted, [&](double x) { return square(plain(x) - mean); });
  const auto factor =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(std::sqrt(n / squares)) & ~dropped_bits);
  for (double& x : axis.values) x = plain(x) * factor;
  for (double& x : axis.sorted) x = plain(x) * factor;
}

}  // namespace

void BlockPoints::start(std::size_t n, std::size_t columns) {
  size_ = n;
  columns_.resize(columns);
  counts_.resize(n);
  std::erase_if(ranks_, [](const Rank& own) { return !own.is_asked; });
  for (Rank& own : ranks_) own = {.k = own.k, .radii = std::move(own.radii)};
}

void BlockPoints::assign(const PointSet& points, const AxisBlocks& blocks,
                         const std::vector<bool>& labels, bool standardise) {
  start(points.size(), blocks.x.size() + blocks.y.size() + blocks.given.size());
  auto column = columns_.begin();
  for (const auto& [block, axes] :
       {std::pair(x, &blocks.x), std::pair(y, &blocks.y), std::pair(z, &blocks.given)}) {
    for (const std::size_t index : *axes) {
      check_interruption();
      auto& [own_block, is_label, axis] = *column++;
      own_block = block;
      is_label = index < labels.size() && labels[index];
      axis.values.resize(size_);
      gather(&points.coordinates[index], points.dimension, axis.values);
      if (is_label) {
        axis.rank_codes();
        continue;
      }
      axis.rank();
      if (!std::isfinite(axis.sorted.back() - axis.sorted.front()))
        throw ValueError("the differences between values overflow; divide the data by 10");
      if (standardise) divide_by_deviation(axis);
    }
  }
}

void BlockPoints::assign_shuffled(const BlockPoints& other, std::span<const std::uint32_t> order) {
  start(other.size_, other.columns_.size());
  const std::span<std::uint32_t> moved_to = counts_;
  for (std::uint32_t row = 0; row < size_; ++row) moved_to[order[row]] = row;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Column& given = other.columns_[i];
    columns_[i].block = given.block;
    columns_[i].is_label = given.is_label;
    if (given.block == y) {
      columns_[i].axis.assign_moved(given.axis, moved_to);
    } else {
      columns_[i].axis = given.axis;
    }
  }
}

const MixedSpace& BlockPoints::space(Blocks blocks) {
  MixedSpace& space = spaces_[blocks];
  space.numbers.clear();
  space.labels.clear();
  for (const Column& column : columns_) {
    if ((column.block & blocks) != 0)
      (column.is_label ? space.labels : space.numbers).push_back(&column.axis);
  }
  return space;
}

BlockPoints::Rank& BlockPoints::rank(std::size_t k) {
  const auto place = std::ranges::lower_bound(ranks_, k, {}, &Rank::k);
  return place != ranks_.end() && place->k == k ? *place : *ranks_.insert(place, {k});
}

std::span<const double> BlockPoints::radii(std::size_t k) {
  Rank& asked = rank(k);
  asked.is_asked = true;
  if (asked.is_found) return asked.radii;
  sought_.clear();
  for (Rank& own : ranks_) {
    if (own.is_found) continue;
    own.radii.resize(size_);
    sought_.push_back({own.k, own.radii.data()});
  }
  search_.find_radii(space(all), sought_);
  for (Rank& own : ranks_) own.is_found = true;
  return asked.radii;
}

std::span<const std::uint32_t> BlockPoints::counts(const MixedSpace& space,
                                                   std::span<const double> radii) {
  search_.count(space, radii, counts_);
  return counts_;
}

std::span<const std::uint32_t> BlockPoints::class_sizes() {
  labels_alone_.labels = space(all).labels;
  return counts(labels_alone_, {});
}

std::span<const std::uint32_t> BlockPoints::copies() {
  labels_alone_.labels.clear();
  for (const Column& column : columns_) labels_alone_.labels.push_back(&column.axis);
  return counts(labels_alone_, {});
}

std::array<std::span<double>, 2> BlockPoints::extents(std::span<const double> radii) {
  const std::array found{scratch(0), scratch(1)};
  search_.cubes.find_extents(space(all).numbers, space(x).numbers.size(), radii, found[0],
                             found[1]);
  return found;
}

std::span<double> BlockPoints::scratch(std::size_t list) {
  scratch_[list].resize(size_);
  return scratch_[list];
}

Buffers BlockPoints::buffers(std::size_t axes, bool has_labels, std::size_t k) {
  constexpr double of_lists = 36;  // the counts, the scratch, a sort's keys and the table of ψ
  const double columns = as_real(axes) * RankedAxis::bytes_a_point;
  return {{"blocks", columns + of_lists + CubeSearch::bytes_a_point(axes)},
          {"classes of labels", LabelClasses::bytes_a_point + (has_labels ? columns + 20 : 0)},
          {fmt::format("radii of blocks {}", k), 16}};
}

}  // namespace entrosim
