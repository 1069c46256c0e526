#include "estimators/observation.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/interruption.hpp"
#include "geometry/line_kernels.hpp"
#include "random/shuffle.hpp"

namespace entrosim {
namespace {

/// Never the same twice, nor 0. Each thread counts in a range of its own, so none waits.
std::uint64_t next_serial() {
  constexpr int bits_for_each = 40;
  static std::atomic<std::uint64_t> threads;
  thread_local std::uint64_t last = threads++ << bits_for_each;
  return ++last;
}

}  // namespace

void Sample::forget(std::size_t n, std::size_t dimension, bool torus) {
  check_interruption();
  points_ = {{}, dimension, torus};
  size_ = n;
  born_sorted_ = is_sorted_ = false;
  order_.reset();
  serial_ = next_serial();
  neighbours_.reset();
  max_neighbours_.reset();
  across_to_ = 0;
  edges_.reset();
  pairs_.reset();
}

std::span<double> Sample::reset(std::size_t n, std::size_t dimension, bool torus) {
  forget(n, dimension, torus);
  coordinates_.resize(n * dimension);
  points_.coordinates = coordinates_;
  return coordinates_;
}

std::span<double> Sample::reset_sorted(std::size_t n, Stream order, std::int64_t realization,
                                       bool torus) {
  forget(n, 1, torus);
  born_sorted_ = is_sorted_ = true;
  order_.emplace(order, realization);
  return line_.reset(n, 1);
}

void Sample::shuffle_line() const {
  const std::span<const double> values = line_.values();
  coordinates_.assign(values.begin(), values.end());
  RandomEngine engine(order_->first, order_->second);
  shuffle(coordinates_, engine);
  points_.coordinates = coordinates_;
  order_.reset();
}

PointSet Sample::points_in_any_order() {
  return born_sorted_ ? PointSet{line_.values(), 1, points_.torus} : points_;
}

void Sample::assign(const PointSet& points) {
  std::ranges::copy(points.coordinates,
                    reset(points.size(), points.dimension, points.torus).begin());
}

void Sample::assign(const PointSet& points, std::span<const std::uint32_t> chosen) {
  auto out = reset(chosen.size(), points.dimension, points.torus).begin();
  for (const std::uint32_t i : chosen) out = std::ranges::copy(points[i], out).out;
}

SortedBatch& Sample::line() {
  if (!std::exchange(is_sorted_, true)) sort_into(coordinates_, line_.reset(size_, 1));
  return line_;
}

void Sample::expect_neighbours(std::size_t k, Norm norm) {
  neighbours(norm).expect(k);
  if (norm == Norm::euclidean) across_.expect(k);
}

std::span<const double> Sample::neighbour_distances(std::size_t k, Norm norm) {
  if (is_on_line()) return line().neighbour_distances(k);
  return neighbours(norm).distances(points(), k);
}

std::span<double> Sample::distances_to(Sample& other, std::size_t k) {
  const std::span<double> distances = scratch(size_);
  if (is_on_line()) {
    neighbours_between_lines(sorted(), other.sorted(), k, distances);
    return distances;
  }
  if (std::exchange(across_to_, other.serial_) != other.serial_) across_.reset();
  const std::span<const std::uint32_t> rows = neighbours_.rows(points(), k);
  const std::span<const double> by_row = across_.distances(points(), rows, other.points(), k);
  std::ranges::transform(rows, distances.begin(), [&](std::uint32_t row) { return by_row[row]; });
  return distances;
}

std::span<const Edge> Sample::spanning_tree() {
  if (!edges_) edges_ = spanning_.edges(points());
  return *edges_;
}

PairSums& Sample::pair_sums() {
  return pairs_.of(dimension() == 1 ? PointSet{sorted(), 1} : points());
}

std::span<double> Sample::scratch(std::size_t size) {
  if (scratch_.size() < size) scratch_.resize(size);
  return std::span(scratch_).first(size);
}

const Counts& Observation::counts(const BinningPtr& binning) {
  const auto found = std::ranges::find(counted_, binning, &Counted::binning);
  Counted& counted = found == counted_.end() ? counted_.emplace_back(Counted{binning}) : *found;
  if (counted.serial == 0 || counted.serial != sample_.serial()) {
    counted.counts =
        binning->count(sample_.points_in_any_order(), counted.work, sample_.is_born_sorted());
    counted.serial = sample_.serial();
  }
  return counted.counts;
}

}  // namespace entrosim
