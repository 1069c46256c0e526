#include "geometry/cube_search.hpp"

#include <numeric>
#include <random>

#include "support/support.hpp"

namespace entrosim::test::cubes {
namespace {

enum class Shape : std::uint8_t { normal, heavy, rounded, atoms, offset, flat, tall, line, tiny };
constexpr int shapes = 9;

std::vector<RankedAxis> axes_of(Shape shape, std::size_t n, std::size_t dimension) {
  std::mt19937_64 engine(n + dimension);
  std::normal_distribution<double> normal;
  std::vector<RankedAxis> axes(dimension);
  for (std::size_t j = 0; j < dimension; ++j) {
    for (std::size_t i = 0; i < n; ++i) {
      double x = normal(engine);
      if (shape == Shape::heavy) x = std::pow(x / normal(engine), 3);
      if (shape == Shape::rounded) x = std::round(x * 10) / 10;
      if (shape == Shape::atoms && normal(engine) < 0) x = 0;
      if (shape == Shape::offset) x += j % 2 == 0 ? 1e13 : -1e9;
      if (shape == Shape::flat && j == 0) x *= 1e6;
      if (shape == Shape::tall && j > 0) x *= 1e200;
      if (shape == Shape::line && j > 0) x = axes[0].values[i];
      if (shape == Shape::tiny) x *= 1e-300;
      axes[j].values.push_back(x);
    }
    axes[j].rank();
  }
  return axes;
}

std::vector<double> gaps_from(std::size_t point, RankedAxes axes) {
  std::vector<double> gaps(axes[0]->size());
  for (const RankedAxis* const axis : axes) {
    for (std::size_t i = 0; i < gaps.size(); ++i)
      gaps[i] = std::max(gaps[i], std::abs(axis->values[i] - axis->values[point]));
  }
  return gaps;
}

/// What a search finds for one rank. The counts are in the first half of the axes, and in all.
struct Found {
  explicit Found(std::size_t n) : radii(n), before(n), after(n), in_half(n), in_all(n) {}
  bool operator==(const Found&) const = default;

  std::vector<double> radii, before, after;
  std::vector<std::uint32_t> in_half, in_all;
};

double made_positive(double radius) {
  return std::max(radius, std::numeric_limits<double>::denorm_min());
}

Found by_all_pairs(RankedAxes axes, std::size_t split, std::size_t k) {
  const std::size_t n = axes[0]->size();
  Found found(n);
  for (std::size_t i = 0; i < n; ++i) {
    const std::vector<double> all = gaps_from(i, axes), first = gaps_from(i, axes.first(split));
    const std::vector<double> second =
        split < axes.size() ? gaps_from(i, axes.subspan(split)) : std::vector<double>(n);
    std::vector<double> ranked = all;
    const auto place = ranked.begin() + static_cast<std::ptrdiff_t>(std::min(k, n - 1));
    std::ranges::nth_element(ranked, place);
    const double radius = found.radii[i] = *place;
    for (std::size_t j = 0; j < n; ++j) {
      found.in_half[i] += first[j] < made_positive(radius) ? 1U : 0U;
      found.in_all[i] += all[j] < made_positive(radius) ? 1U : 0U;
      if (all[j] > radius) continue;
      found.before[i] = std::max(found.before[i], first[j]);
      found.after[i] = std::max(found.after[i], second[j]);
    }
  }
  return found;
}

void expect_all_pairs(Shape shape, std::size_t n, std::size_t dimension,
                      const std::vector<std::size_t>& ks) {
  SCOPED_TRACE(testing::Message() << "shape " << static_cast<int>(shape) << ", n " << n << ", d "
                                  << dimension << ", k to " << ks.back());
  const std::vector<RankedAxis> own = axes_of(shape, n, dimension);
  const auto axes = mapped(own, [](const RankedAxis& axis) { return &axis; });
  const std::size_t split = (dimension + 1) / 2;
  const auto expected = mapped(ks, [&](std::size_t k) { return by_all_pairs(axes, split, k); });
  static CubeSearch search;  // whose buffers hold what earlier points left
  on_every_instruction_set([&] {
    std::vector<Found> found(ks.size(), Found(n));
    std::vector<RankedDistances> ranks;
    for (std::size_t j = 0; j < ks.size(); ++j) ranks.push_back({ks[j], found[j].radii.data()});
    search.find_radii(axes, ranks);
    for (Found& one : found) {
      const std::vector<double> radii = mapped(one.radii, made_positive);
      search.count(RankedAxes(axes).first(split), radii, one.in_half);
      search.count(axes, radii, one.in_all);
      search.find_extents(axes, split, one.radii, one.before, one.after);
    }
    EXPECT_TRUE(found == expected);
  });
}

TEST(CubeSearch, EveryRouteAgreesExactlyWithAllPairs) {
  for (int shape = 0; shape < shapes; ++shape) {
    for (const std::size_t dimension : {1U, 2U, 3U, 4U, 7U}) {
      for (const std::size_t n : {2U, 7U, 8U, 9U, 21U, 130U, 531U})
        expect_all_pairs(Shape(shape), n, dimension, {1, 4, 7});
      expect_all_pairs(Shape(shape), 301, dimension, {3, 30});
      expect_all_pairs(Shape(shape), 301, dimension, {2, 200, 300});
    }
    expect_all_pairs(Shape(shape), 2003, 2, {4});
  }
}

TEST(CubeSearch, GivesUpOnSlabsThatMisjudgeTwoThinClusters) {
  constexpr std::size_t n = 3000;
  std::vector<RankedAxis> own = axes_of(Shape::normal, n, 2);
  for (std::size_t i = 0; i < n; ++i)
    own[1].values[i] = 1e-6 * own[1].values[i] + 1e6 * as_real(i % 2);
  own[1].rank();
  const std::vector<const RankedAxis*> axes{&own[0], &own[1]};
  std::vector<double> radii(n);
  const std::vector<RankedDistances> ranks{{4, radii.data()}};
  EXPECT_FALSE(Slabs().search(own[0], own[1], ranks));
  CubeSearch().find_radii(axes, ranks);
  EXPECT_EQ(radii, by_all_pairs(axes, 1, 4).radii);
}

TEST(RankedAxis, SortsValuesThatDifferInTheirLastBitsAlone) {
  for (const std::size_t n : {5U, 100U, 20'000U}) {
    std::mt19937_64 engine(n);
    RankedAxis axis;
    for (std::size_t i = 0; i < n; ++i)
      axis.values.push_back((as_real(engine() % 5) - 2) * (1 + 0x1p-52 * as_real(engine() % 99)));
    on_every_instruction_set([&] {
      axis.rank();
      std::vector<std::uint32_t> order(n);
      std::iota(order.begin(), order.end(), 0);
      std::ranges::sort(order, {}, [&](std::uint32_t i) { return std::pair(axis.values[i], i); });
      EXPECT_TRUE(std::ranges::equal(axis.sorted, order, {}, {},
                                     [&](std::uint32_t i) { return axis.values[i]; }));
      EXPECT_TRUE(std::ranges::equal(axis.sorted, axis.order, {}, {},
                                     [&](std::uint32_t i) { return axis.values[i]; }));
    });
  }
}

}  // namespace
}  // namespace entrosim::test::cubes
