#include "estimators/observation.hpp"

#include <algorithm>
#include <utility>

#include "core/interruption.hpp"
#include "geometry/line_kernels.hpp"

namespace entrosim {

std::span<double> Sample::reset(std::size_t n, std::size_t dimension, bool torus) {
  check_interruption();
  coordinates_.resize(n * dimension);
  points_ = {coordinates_, dimension, torus};
  size_ = n;
  is_sorted_ = has_tree_ = has_pairs_ = false;
  searched_ = 0;
  for (AlignedVector<double>& distances : alone_) distances.clear();
  edges_.reset();
  return coordinates_;
}

void Sample::assign(const PointSet& points) {
  std::ranges::copy(points.coordinates,
                    reset(points.size(), points.dimension, points.torus).begin());
}

void Sample::assign(const PointSet& points, std::span<const std::uint32_t> chosen) {
  auto out = reset(chosen.size(), points.dimension, points.torus).begin();
  for (const std::uint32_t i : chosen) out = std::ranges::copy(points[i], out).out;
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
  ranked_.resize(std::max({ranked_.size(), k + 1, expected_ + 1}));
  alone_.resize(ranked_.size());
  if (!alone_[k].empty()) return std::span(alone_[k]).first(size_);
  if (dimension() == 1 && !points_.torus) {
    const std::span<double> values = line(k);
    std::fill_n(values.data() - k, k, -infinity);
    std::fill_n(values.data() + size_, k, infinity);
    alone_[k].resize(size_);
    neighbours_on_line(values.data(), k, alone_[k]);
    return alone_[k];
  }
  if (!std::exchange(has_tree_, true)) tree_.build(points_);
  const std::size_t slots = tree_.slots();
  if (expected_ == 0) {
    alone_[k].resize(slots);
    search_neighbours(tree_, k, alone_[k]);
    return std::span(alone_[k]).first(size_);
  }
  if (searched_ < k) {
    searched_ = std::min(std::max(k, expected_), size_ - 1);
    ranked_[searched_].resize(searched_ * slots);
    search_neighbours(tree_, searched_, ranked_[searched_]);
  }
  return std::span(ranked_[searched_]).subspan((k - 1) * slots, size_);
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

void Observation::forget_counts() {
  for (Counted& counted : counted_) counted.counts.reset();
}

std::span<double> Observation::reset(std::size_t n, std::size_t dimension, bool torus) {
  forget_counts();
  return sample_.reset(n, dimension, torus);
}

void Observation::assign(const PointSet& points) {
  forget_counts();
  sample_.assign(points);
}

void Observation::assign(const PointSet& points, std::span<const std::uint32_t> chosen) {
  forget_counts();
  sample_.assign(points, chosen);
}

const Counts& Observation::counts(const BinningPtr& binning) {
  const auto found = std::ranges::find(counted_, binning, &Counted::binning);
  Counted& counted = found == counted_.end() ? counted_.emplace_back(Counted{binning}) : *found;
  if (!counted.counts) counted.counts = binning->count(sample_.points(), counted.work);
  return *counted.counts;
}

}  // namespace entrosim
