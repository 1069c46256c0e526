#include "estimators/observation.hpp"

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
  distances_.resize(std::max({distances_.size(), k + 1, expected_ + 1}));
  if (dimension() == 1 && !points_.torus) {
    const std::span<double> values = line(k);
    std::fill_n(values.data() - k, k, -infinity);
    std::fill_n(values.data() + size_, k, infinity);
    distances_[k].resize(size_);
    neighbours_on_line(values.data(), k, distances_[k]);
    return distances_[k];
  }
  const std::size_t slots = (size_ + KdTree::leaf_size - 1) / KdTree::leaf_size * KdTree::leaf_size;
  if (searched_ < k) {
    if (searched_ == 0) tree_.build(points_);
    searched_ = std::min(std::max(k, expected_), size_ - 1);
    distances_[searched_].resize(searched_ * slots);
    search_neighbours(tree_, searched_, distances_[searched_]);
  }
  return std::span(distances_[searched_]).subspan((k - 1) * slots, size_);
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

std::span<double> Observation::reset(std::size_t n, std::size_t dimension, bool torus) {
  for (Counted& counted : counted_) counted.counts.reset();
  return sample_.reset(n, dimension, torus);
}

void Observation::assign(const PointSet& points) {
  std::ranges::copy(points.coordinates,
                    reset(points.size(), points.dimension, points.torus).begin());
}

const Counts& Observation::counts(const BinningPtr& binning) {
  const auto found = std::ranges::find(counted_, binning, &Counted::binning);
  Counted& counted = found == counted_.end() ? counted_.emplace_back(Counted{binning}) : *found;
  if (!counted.counts) counted.counts = binning->count(sample_.points(), counted.work);
  return *counted.counts;
}

}  // namespace entrosim
