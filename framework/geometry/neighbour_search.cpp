#include "geometry/neighbour_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/numbers.hpp"
#include "geometry/shortlist.hpp"

namespace entrosim {
namespace {

/// So few points make one leaf: sorting them would cost more than it saves.
std::uint32_t most_unsorted(std::size_t dimension) { return dimension < 8 ? 176 : 256; }

/// Tiles hold the k nearest of all points at once. Beyond this k they do so only for small samples,
/// in dimensions where walks are slow.
constexpr std::size_t most_held = 32;

std::size_t highest_rank_by_tiles(const PointSet& points) {
  const std::size_t n = points.size();
  if (points.dimension < 6) return std::min(n - 1, most_held);
  return std::min(n - 1, std::max<std::size_t>(most_held, (1 << 22) / n));
}

bool takes_all_pairs(const PointSet& points) {
  return !points.torus && points.dimension <= Shortlist::most_dimensions;
}

/// A table of all pairs is level with a tree at 200 points in two dimensions, and later in more.
bool suits_table(const PointSet& points) {
  const std::size_t d = points.dimension;
  const std::size_t level = std::min(100 + 50 * d, 300 + 4 * d);
  return takes_all_pairs(points) && points.size() <= std::min(level, most_in_table);
}

/// Tiles put neighbours into their lists one at a time, so for long lists a table leads for longer.
bool suits_table_for_long_lists(const PointSet& points, std::size_t k) {
  constexpr std::size_t shortest = 20, fewest_dimensions = 8, level_with_tiles = 2000;
  return takes_all_pairs(points) && k >= shortest && points.dimension >= fewest_dimensions &&
         points.size() <= level_with_tiles;
}

/// The other searches keep a point's k nearest in order, in a time that grows like k², and
/// bisection takes a time in proportion to n. They are level at a few times √n in two dimensions,
/// where a tree prunes best, and at 0.6·√n in many.
std::size_t lowest_rank_bisected(const PointSet& points) {
  const std::size_t n = points.size();
  if (!takes_all_pairs(points) || n > most_bisected) return n;
  constexpr std::size_t level_with_table = 40;
  if (suits_table(points)) return level_with_table;
  const double roots = 0.6 + 8 / square(as_real(points.dimension));
  return static_cast<std::size_t>(5 + roots * std::sqrt(as_real(n)));
}

/// A table computes each distance that is sought a second time. With so few points for each rank,
/// that takes longer than computing all of them once.
constexpr std::size_t points_for_a_rank = 3;

/// Keeping k distances in order takes a time like k², and sorting them all a time like n.
bool suits_sorting(const PointSet& points, std::size_t k) {
  return k > tile_side && k * k > 8 * points.size();
}

/// So few points meet all the others sooner than those are sorted.
constexpr std::size_t most_without_tree = 96;

/// Between two sets, a table of so many others is level with a tree; in the maximum norm, half as
/// many. On round clouds that doubles with each dimension, but on flat ones a tree still prunes.
std::size_t level_with_tree(const PointSet& others) {
  constexpr double most_others = 1 << 15;  // beyond it, their indices blur the rough distances
  const double d = as_real(others.dimension);
  if (!takes_all_pairs(others)) return 0;
  return static_cast<std::size_t>(std::min({64 * std::exp2(d), 400 * d, most_others}));
}

/// Between two sets no pair serves twice, so tiles beat walks only from six dimensions on.
bool suits_tiles_between(const PointSet& points, const PointSet& others) {
  return takes_all_pairs(others) && others.dimension >= 6 &&
         std::min(points.size(), others.size()) > most_without_tree;
}

/// Leaves grow with the others' share, so that the points of a vector still meet the same leaves.
std::uint32_t leaf_size_between(std::size_t n, std::size_t m) {
  const std::size_t least = NeighbourMethod::walks().leaf_size;
  const std::size_t size = n <= most_without_tree ? m : std::clamp(2 * m / n, least, m + least);
  return static_cast<std::uint32_t>((size + least - 1) / least * least);
}

}  // namespace

// Walks prune more finely, and a pair in a tile costs a fifth as much. In three to five dimensions
// tiles are chosen while they fit the cache, and each further one multiplies that by five.
NeighbourMethod NeighbourMethod::best_for(const PointSet& points, Norm norm) {
  const std::size_t d = points.dimension;
  if (points.coordinates.size() <= most_unsorted(d) * d) return {search_by_walks, most_unsorted(d)};
  if (norm == Norm::max || points.torus || d < 3 || d > Shortlist::most_dimensions) return walks();
  return as_real(points.size()) <= 150'000 * std::pow(5, std::max<std::size_t>(d, 5) - 5) ? tiles()
                                                                                          : walks();
}

// Below six dimensions, a sample that is large enough to matter is searched by walks.
double search_bytes(std::size_t dimension, std::size_t k) {
  const std::size_t of_tiles = 12 * dimension + 8 * std::min(k, most_held) + 64;
  return as_real(9 * dimension + 16 + (dimension < 6 ? 0 : of_tiles));
}

SoughtRanks::Rank& SoughtRanks::at(std::size_t k) {
  const auto place = std::ranges::lower_bound(ranks_, k, {}, &Rank::k);
  return place != ranks_.end() && place->k == k ? *place : *ranks_.insert(place, {k});
}

void SoughtRanks::forget_distances() {
  for (Rank& own : ranks_) own.found = false;
}

NeighbourRequest SoughtRanks::seek(std::size_t lowest, std::size_t highest, std::size_t slots,
                                   std::uint32_t leaf_size) {
  sought_.clear();
  for (Rank& own : ranks_) {
    if (own.found || own.k < lowest || own.k > highest) continue;
    own.distances.resize(slots);
    own.found = true;
    own.leaf_size = leaf_size;
    sought_.push_back({own.k, own.distances.data()});
  }
  return {.k = sought_.back().k, .ranks = sought_, .norm = norm_};
}

void NeighbourSearch::reset() {
  leaf_size_ = 0;
  ranks_.forget_distances();
}

const KdTree& NeighbourSearch::tree(const PointSet& points, std::uint32_t leaf_size) {
  if (std::exchange(leaf_size_, leaf_size) != leaf_size) tree_.build(points, leaf_size);
  return tree_;
}

std::span<const double> NeighbourSearch::distances(const PointSet& points, std::size_t k) {
  const SoughtRanks::Rank& asked = ranks_.at(k);
  const std::size_t n = points.size();
  if (asked.found) return std::span(asked.distances).first(n);
  const std::size_t last = std::min(n, lowest_rank_bisected(points)) - 1;  // by the other searches
  if (k > last) {
    search_by_bisection(points, ranks_.seek(last + 1, n - 1, n));
  } else if (suits_table(points) ||
             (ranks_.norm() == Norm::max && 2 * n <= level_with_tree(points))) {
    search_by_table(points, ranks_.seek(1, last, n));
  } else {
    NeighbourMethod method = NeighbourMethod::best_for(points, ranks_.norm());
    const std::size_t highest =
        method.search == search_by_tiles ? std::min(last, highest_rank_by_tiles(points)) : last;
    if (k > highest) method = NeighbourMethod::walks();
    const std::size_t slots = tree(points, method.leaf_size).slots();
    method.search(tree_, k > highest ? ranks_.seek(highest + 1, last, slots, leaf_size_)
                                     : ranks_.seek(1, highest, slots, leaf_size_));
  }
  return std::span(asked.distances).first(n);
}

std::span<const std::uint32_t> NeighbourSearch::rows(const PointSet& points, std::size_t k) {
  const std::size_t n = distances(points, k).size();
  if (const std::uint32_t leaf_size = ranks_.at(k).leaf_size; leaf_size > 0)
    return tree(points, leaf_size).order;
  if (in_order_.size() != n) {
    in_order_.resize(n);
    std::iota(in_order_.begin(), in_order_.end(), 0);
  }
  return in_order_;
}

// Bisection would take each rank anew, and the results need as much room as the lists of tiles.
std::span<const RankedDistances> NeighbourSearch::every_rank(const PointSet& points,
                                                             std::size_t k) {
  const bool sorts = suits_sorting(points, k);
  const bool by_table = !sorts && points.size() > points_for_a_rank * k &&
                        (suits_table(points) || suits_table_for_long_lists(points, k));
  NeighbourMethod method = NeighbourMethod::best_for(points);
  if (sorts) method.search = search_by_sorting;
  const std::size_t slots = by_table ? points.size() : tree(points, method.leaf_size).slots();
  every_distance_.resize(k * slots);
  every_rank_.resize(k);
  for (std::size_t j = 0; j < k; ++j) every_rank_[j] = {j + 1, &every_distance_[j * slots]};
  const NeighbourRequest request{k, every_rank_};
  by_table ? search_by_table(points, request) : method.search(tree_, request);
  return request.ranks;
}

std::span<const double> CrossSearch::distances(const PointSet& points,
                                               std::span<const std::uint32_t> rows,
                                               const PointSet& others, std::size_t k) {
  const SoughtRanks::Rank& asked = ranks_.at(k);
  if (asked.found) return asked.distances;
  const std::size_t n = points.size();
  const std::size_t m = others.size();
  const std::size_t lowest_bisected = lowest_rank_bisected(others);
  const std::size_t last = lowest_bisected < m ? lowest_bisected - 1 : m;  // by the other searches
  const auto scale = [&] { return std::min(points.safe_scale(), others.safe_scale()); };
  if (k > last) {
    search_by_bisection(points, ranks_.seek(last + 1, m, n), &others);
  } else if (m <= level_with_tree(others)) {
    search_by_table(points, ranks_.seek(1, last, n), &others);
  } else if (suits_tiles_between(points, others)) {
    of_points_.build(points, tile_side, scale());
    of_others_.build(others, tile_side, scale());
    search_by_tiles_between(of_points_, of_others_, ranks_.seek(1, last, n));
  } else {
    of_others_.build(others, leaf_size_between(n, m), scale());
    search_from_outside(points, rows, of_others_, ranks_.seek(1, last, n));
  }
  return asked.distances;
}

}  // namespace entrosim
