#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "geometry/line_kernels.hpp"
#include "geometry/sorting.hpp"
#include "geometry/tiles.hpp"
#include "random/shuffle.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// Points of an awkward kind: tied, clustered, collinear, heavy-tailed, or beside a far outlier.
void awkward_points(Sample& sample, int most) {
  const auto pick = [](int low, int high) {
    return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
  };
  const int kind = pick(0, 6);
  const std::size_t d = pick(0, 3) == 0 ? pick(6, 27) : pick(1, 5);
  const bool torus = kind < 2 && pick(0, 1) == 1;
  const double scale = torus ? 1 : std::ldexp(1.0, 250 * pick(-3, 3));
  RandomEngine engine(Stream("awkward"), pick(0, 1 << 30));
  const std::span<double> points = sample.reset(pick(2, pick(0, 2) == 0 ? most : 60), d, torus);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double u = engine.uniform();
    const double x = kind == 1   ? std::floor(5 * u) / 4
                     : kind == 2 ? std::floor(3 * u) + 1e-9 * engine.uniform()
                     : kind == 3 ? 1e9 + u
                     : kind == 6 ? std::pow(u + 0.001, -10)
                                 : u;
    points[i] = kind == 4 && i % d > 0 ? points[i - 1] : scale * x;
  }
  if (kind == 5) points[engine() % points.size()] = scale * 1e70;
}

double plain_distance(Point x, Point y, bool torus, Norm norm) {
  long double sum = 0, greatest = 0;
  for (std::size_t axis = 0; axis < x.size(); ++axis) {
    const long double gap = std::abs(x[axis] - y[axis]);
    const long double around =
        torus ? std::min<long double>(gap, 1 - static_cast<double>(gap)) : gap;
    sum += around * around;
    greatest = std::max(greatest, around);
  }
  return static_cast<double>(norm == Norm::max ? greatest : std::sqrt(sum));
}

double plain_distance(const PointSet& points, std::size_t i, std::size_t j) {
  return plain_distance(points[i], points[j], points.torus, Norm::euclidean);
}

bool same_values(std::vector<double> found, std::vector<double> expected) {
  std::ranges::sort(found);
  std::ranges::sort(expected);
  return std::ranges::equal(found, expected,
                            [](double a, double b) { return std::abs(a - b) <= 1e-14 * b; });
}

/// By row, the distance to the k-th nearest of the others.
std::vector<double> plain_across(const PointSet& points, const PointSet& others, std::size_t k,
                                 Norm norm = Norm::euclidean) {
  std::vector<double> distances;
  std::vector<double> row(others.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < row.size(); ++j)
      row[j] = plain_distance(points[i], others[j], points.torus, norm);
    std::ranges::nth_element(row, row.begin() + static_cast<std::ptrdiff_t>(k - 1));
    distances.push_back(row[k - 1]);
  }
  return distances;
}

std::vector<double> plain_neighbours(const PointSet& points, std::size_t k,
                                     Norm norm = Norm::euclidean) {
  return plain_across(points, points, k + 1, norm);
}

bool same_by_row(std::span<const double> found, std::span<const std::uint32_t> rows,
                 std::span<const double> expected, double tolerance = 1e-14) {
  return std::ranges::is_permutation(rows, indices_below(expected.size())) &&
         std::ranges::equal(found, rows, [&](double own, std::uint32_t row) {
           return std::abs(own - expected[row]) <= tolerance * expected[row];
         });
}

/// The row that each of a sample's `neighbour_distances` is from.
std::vector<std::uint32_t> neighbour_rows(const PointSet& points, std::size_t k,
                                          Norm norm = Norm::euclidean) {
  if (points.dimension == 1 && !points.torus) return ascending_order(points.coordinates);
  NeighbourSearch search(norm);
  const std::span<const std::uint32_t> rows = search.rows(points, k);
  return {rows.begin(), rows.end()};
}

std::vector<double> neighbours_by(NeighbourMethod method, const PointSet& points, std::size_t k,
                                  Norm norm = Norm::euclidean) {
  KdTree tree;
  tree.build(points, method.leaf_size);
  AlignedVector<double> distances(tree.slots());
  const RankedDistances rank{k, distances.data()};
  method.search(tree, {.k = k, .ranks = {&rank, 1}, .norm = norm});
  return {distances.begin(), distances.begin() + tree.size};
}

std::vector<double> neighbours_by_table(const PointSet& points, std::size_t k,
                                        decltype(search_by_table) search = search_by_table,
                                        Norm norm = Norm::euclidean,
                                        const PointSet* others = nullptr) {
  std::vector<double> distances(points.size());
  const RankedDistances rank{k, distances.data()};
  search(points, {.k = k, .ranks = {&rank, 1}, .norm = norm}, others);
  return distances;
}

/// Mostly a low one.
std::size_t rank_up_to(std::size_t highest) {
  const std::size_t most = std::min(highest + 1, *rc::gen::element<std::size_t>(6, 14, 90));
  return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, most));
}

TEST(Neighbours, AgreeWithBruteForce) {
  on_every_instruction_set([] {
    EXPECT_TRUE(rc::check([] {
      Sample sample;
      awkward_points(sample, 300);
      const PointSet& points = sample.points();
      const std::size_t k = rank_up_to(sample.size() - 1);
      for (const Norm norm : {Norm::euclidean, Norm::max}) {
        sample.expect_neighbours(*rc::gen::element<std::size_t>(0, 9), norm);
        const std::vector<double> expected = plain_neighbours(points, k, norm);
        const std::span<const double> found = sample.neighbour_distances(k, norm);
        RC_ASSERT(same_by_row(found, neighbour_rows(points, k, norm), expected,
                              norm == Norm::max ? 0 : 1e-14));
        RC_ASSERT(same_values(neighbours_by(NeighbourMethod::walks(), points, k, norm), expected));
        if (sample.on_torus()) continue;
        for (const auto search : {search_by_table, search_by_bisection})
          RC_ASSERT(same_values(neighbours_by_table(points, k, search, norm), expected));
        if (norm == Norm::max) continue;
        RC_ASSERT(same_values(neighbours_by(NeighbourMethod::tiles(), points, k), expected));
      }
    }));
  });
}

TEST(Neighbours, OfEveryRankAgreeWithBruteForce) {
  on_every_instruction_set([] {
    EXPECT_TRUE(rc::check([] {
      Sample sample;
      awkward_points(sample, 450);
      const std::size_t k = *rc::gen::element(rank_up_to(sample.size() - 1), sample.size() - 1);
      const std::span<const RankedDistances> ranks = sample.every_neighbour_distance(k);
      RC_ASSERT(ranks.size() == k);
      const auto [j, found] = ranks[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, k))];
      RC_ASSERT(same_values({found, found + sample.size()}, plain_neighbours(sample.points(), j)));
    }));
  });
}

// A table then takes its keys by fours, and rounding ties many of them.
TEST(Neighbours, InLongListsAgreeWithBruteForce) {
  constexpr std::size_t n = 603, d = 8, k = 21;
  for (const double steps : {2.0, 1e9}) {
    std::vector<double> x = draw(*law_of("normal"), n * d);
    for (double& value : x) value = std::round(value * steps);
    on_every_instruction_set([&] {
      Sample sample;
      sample.assign({x, d});
      for (const auto [j, found] : sample.every_neighbour_distance(k))
        EXPECT_TRUE(same_values({found, found + n}, plain_neighbours(sample.points(), j))) << j;
    });
  }
}

TEST(Neighbours, InAnotherSampleAgreeWithBruteForce) {
  on_every_instruction_set([] {
    EXPECT_TRUE(rc::check([] {
      Sample both, first, second;
      awkward_points(both, 600);
      const std::size_t d = both.dimension();
      const auto n = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, both.size()));
      first.assign({both.points().coordinates.first(n * d), d});
      second.assign({both.points().coordinates.subspan(n * d), d});
      for (const double factor = *rc::gen::element(1.0, 1.0, -1.0, 1e3, 1e-3);
           double& x : second.reset(second.size(), d))
        x *= factor;
      const PointSet &points = first.points(), &others = second.points();
      const std::size_t k = rank_up_to(others.size());
      const std::vector<double> expected = plain_across(points, others, k);
      const std::vector<std::uint32_t> rows = indices_below(n);
      for (const auto search : {search_by_table, search_by_bisection}) {
        RC_ASSERT(same_by_row(neighbours_by_table(points, k, search, Norm::euclidean, &others),
                              rows, expected));
      }
      KdTree tree;
      tree.build(others, 32, std::min(points.safe_scale(), others.safe_scale()));
      std::vector<double> walked(n);
      const RankedDistances rank{k, walked.data()};
      search_from_outside(points, rows, tree, {k, {&rank, 1}});
      RC_ASSERT(same_by_row(walked, rows, expected));
      if (std::min(n, others.size()) > tile_side) {
        KdTree own;
        own.build(points, tile_side, tree.scale);
        tree.build(others, tile_side, tree.scale);
        std::ranges::fill(walked, missing);
        search_by_tiles_between(own, tree, {k, {&rank, 1}});
        RC_ASSERT(same_by_row(walked, rows, expected));
      }
      if (k >= n) return;
      first.distances_to(first, k);  // which must not be taken for the next
      const std::span<const double> found = first.distances_to(second, k);
      RC_ASSERT(same_by_row(found, neighbour_rows(first.points(), k), expected));
    }));
  });
}

// These sizes lead to walks, to one leaf for all the others, to tiles and to bisection.
TEST(Neighbours, InALargeOtherSampleAgreeWithBruteForce) {
  for (const auto& [n, d] : {std::pair<std::size_t, std::size_t>{200, 2}, {70, 7}, {200, 7}}) {
    Sample first, second;
    first.assign({draw(*law_of("{type: student_t, df: 1}"), n * d, 1), d});
    second.assign({draw(*law_of("normal"), 3000 * d, 2), d});
    for (const std::size_t k : {1, 4, 60}) first.expect_neighbours(k);
    for (const std::size_t k : {4, 60}) {
      const std::span<const double> found = first.distances_to(second, k);
      EXPECT_TRUE(same_by_row(found, neighbour_rows(first.points(), k),
                              plain_across(first.points(), second.points(), k)));
    }
  }
}

// Distances on a lattice, shaken by less than floats can tell, differ only in their last digits.
TEST(Neighbours, AreExactWhereFloatsCannotTellThemApart) {
  on_every_instruction_set([] {
    RandomEngine engine(Stream("lattice"), 0);
    for (const std::size_t d : {4, 30}) {
      std::vector<double> points(400 * d);
      for (double& x : points) x = std::floor(4 * engine.uniform()) / 3 + 1e-9 * engine.uniform();
      for (std::size_t i = 0; i < points.size(); i += 3 * d) points[i] += 300;
      const std::vector<double> expected = plain_neighbours({points, d}, 3);
      EXPECT_TRUE(same_values(neighbours_by(NeighbourMethod::tiles(), {points, d}, 3), expected));
      EXPECT_TRUE(same_values(neighbours_by_table({points, d}, 3), expected));
      for (const std::size_t k : {3, 150, 399}) {
        EXPECT_TRUE(same_values(neighbours_by_table({points, d}, k, search_by_bisection),
                                plain_neighbours({points, d}, k)));
        for (const auto search : {search_by_table, search_by_bisection}) {
          EXPECT_TRUE(same_values(neighbours_by_table({points, d}, k, search, Norm::max),
                                  plain_neighbours({points, d}, k, Norm::max)));
        }
      }
    }
  });
}

TEST(Neighbours, DoNotDependOnWhichOthersAreSought) {
  const std::vector<double> points = draw(*law_of("normal"), 60'000, 0);
  for (const std::size_t d : {2, 6, 100}) {
    Sample alone;
    Sample shared;
    alone.assign({points, d});
    shared.assign({points, d});
    for (const std::size_t k : {1, 20, 500}) shared.expect_neighbours(k);
    EXPECT_TRUE(std::ranges::equal(alone.neighbour_distances(4), shared.neighbour_distances(4)));
    if (d != 6) continue;  // there 500 is too many for tiles
    EXPECT_TRUE(
        std::ranges::equal(alone.neighbour_distances(500), shared.neighbour_distances(500)));
  }
}

// Both algorithms are tried at every size: they give the same lengths as a plain Prim, and span.
TEST(SpanningTrees, AgreeWithBruteForce) {
  on_every_instruction_set([] {
    EXPECT_TRUE(rc::check([] {
      Sample sample;
      awkward_points(sample, 400);
      const std::size_t n = sample.size();
      std::vector<double> nearest(n, infinity);
      std::vector<double> expected;
      for (std::size_t joined = 0; expected.size() + 1 < n;) {
        nearest[joined] = missing;
        std::size_t next = n;
        for (std::size_t j = 0; j < n; ++j) {
          if (std::isnan(nearest[j])) continue;
          nearest[j] = std::min(nearest[j], plain_distance(sample.points(), joined, j));
          if (next == n || nearest[j] < nearest[next]) next = j;
        }
        expected.push_back(nearest[joined = next]);
      }
      SpanningTree tree;
      for (const auto algorithm : {&SpanningTree::by_prim, &SpanningTree::by_boruvka}) {
        std::vector<double> lengths;
        std::vector<std::size_t> component(n);
        std::iota(component.begin(), component.end(), 0);
        for (const Edge& edge : (tree.*algorithm)(sample.points())) {
          RC_ASSERT(component[edge.from] != component[edge.to]);
          RC_ASSERT(static_cast<bool>(
              close(edge.length, plain_distance(sample.points(), edge.from, edge.to), 1e-14)));
          std::ranges::replace(component, std::size_t{component[edge.from]},
                               std::size_t{component[edge.to]});
          lengths.push_back(edge.length);
        }
        RC_ASSERT(same_values(lengths, expected));
      }
    }));
  });
}

TEST(PairSums, AgreeWithThePlainSum) {
  on_every_instruction_set([] {
    RandomEngine engine(Stream("pairs"), 0);
    for (const char* law :
         {"normal", "{type: student_t, df: 1}", "{type: uniform, low: 1e6, high: 1000001}",
          "{type: zipf, size: 30}", "{type: normal, dimension: 3}"}) {
      const DistributionPtr source = law_of(law);
      Sample sample;
      source->sample(engine, sample.reset(301, source->dimension()));
      const double half = static_cast<double>(source->dimension()) / 2;
      for (const double v : {1e-7, 1e-3, 0.0624, 0.0625, 1.0, 1e4}) {
        std::array<long double, 3> sums{};
        for (std::size_t i = 0; i < 301; ++i) {
          for (std::size_t j = 0; j < i; ++j) {
            const double u = sample.points().squared_distance(i, j) / (4 * v);
            const double weight = std::exp(-u) / (301 * 150);
            sums = {sums[0] + weight, sums[1] + weight * (half - u),
                    sums[2] + weight * (square(half - u) + half - 2 * u)};
          }
        }
        const Smoothed found = sample.pair_sums().at(v);
        const double tolerance = 1e-12 * static_cast<double>(sums[0]) + 1e-20;
        EXPECT_NEAR(found.overlap, sums[0], tolerance) << law << " " << v;
        EXPECT_NEAR(found.slope, sums[1], tolerance) << law << " " << v;
        EXPECT_NEAR(found.bend, sums[2], tolerance) << law << " " << v;
      }
    }
  });
}

TEST(SumOfLogs, HoldsForEveryKindOfDouble) {
  on_every_instruction_set([] {
    RandomEngine engine(Stream("logs"), 0);
    std::vector<double> values(5003);
    for (double& x : values) x = std::exp(1400 * engine.uniform() - 700);
    for (const double odd : {1.9999, 1e-320, 0.0, infinity}) {
      values[2000] = odd;
      long double expected = 0;
      for (const double x : values) expected += std::log(x);
      EXPECT_TRUE(close(sum_of_logs(values), static_cast<double>(expected), 0, 1e-9)) << odd;
    }
  });
}

}  // namespace
}  // namespace entrosim::test
