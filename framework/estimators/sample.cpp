#include "estimators/sample.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/interruption.hpp"
#include "geometry/line_kernels.hpp"

namespace entrosim {

std::span<double> Sample::reset(std::size_t n, std::size_t dimension, bool torus) {
  check_interruption();
  coordinates_.resize(n * dimension);
  points_ = {coordinates_, dimension, torus};
  size_ = n;
  is_sorted_ = has_pairs_ = false;
  searched_ = 0;
  edges_.reset();
  return coordinates_;
}

void Sample::assign(const PointSet& points) {
  std::ranges::copy(points.coordinates,
                    reset(points.size(), points.dimension, points.torus).begin());
}

std::span<double> Sample::line(std::size_t margin) {
  if (margin > margin_) {
    margin_ = (margin + 7) / 8 * 8;
    is_sorted_ = false;
  }
  line_.resize(size_ + 2 * margin_);
  const std::span<double> values = std::span(line_).subspan(margin_, size_);
  if (!is_sorted_) {
    std::ranges::copy(coordinates_, values.begin());
    sort_ascending(values);
    is_sorted_ = true;
  }
  return values;
}

std::span<const double> Sample::sorted(std::size_t margin) {
  const std::span<double> values = line(margin);
  std::fill_n(values.data() - margin, margin, values.front());
  std::fill_n(values.data() + size_, margin, values.back());
  return values;
}

std::span<const double> Sample::neighbour_distances(std::size_t k) {
  if (dimension() == 1 && !points_.torus) {
    const std::span<double> values = line(k);
    std::fill_n(values.data() - k, k, -infinity);
    std::fill_n(values.data() + size_, k, infinity);
    distances_.resize(size_);
    neighbours_on_line(values.data(), k, distances_);
    return distances_;
  }
  const std::size_t slots = (size_ + KdTree::leaf_size - 1) / KdTree::leaf_size * KdTree::leaf_size;
  if (searched_ < k) {
    if (searched_ == 0) tree_.build(points_);
    searched_ = std::min(std::max(k, expected_), size_ - 1);
    distances_.resize(searched_ * slots);
    search_neighbours(tree_, searched_, distances_);
  }
  return std::span(distances_).subspan((k - 1) * slots, size_);
}

std::span<const Edge> Sample::spanning_tree() {
  if (!edges_) edges_ = spanning_.edges(points_);
  return *edges_;
}

PairSums& Sample::pair_sums() {
  if (!has_pairs_) pairs_.assign(points_);
  has_pairs_ = true;
  return pairs_;
}

std::span<double> Sample::scratch(std::size_t size) {
  if (scratch_.size() < size) scratch_.resize(size);
  return std::span(scratch_).first(size);
}

Buffers neighbour_buffers(double dimension, std::size_t k) {
  if (dimension == 1) return {{"line", 8}, {"distances", 8}};
  return {{"tree", 12 * dimension + 20}, {"distances", 8 * static_cast<double>(k)}};
}

Buffers PointEstimator::buffers(double dimension) const {
  return neighbours() > 0 ? neighbour_buffers(dimension, neighbours())
                          : Buffers{{"line", 8}, {"scratch", 8}};
}

void require_line(const Arguments& arguments) {
  if (arguments.variable("d") == 1) return;
  arguments.fail(fmt::format(
      "this estimator is for one dimension, and there are {}; use knn, or a single coordinate",
      arguments.variable("d")));
}

}  // namespace entrosim
