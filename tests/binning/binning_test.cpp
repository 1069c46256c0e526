#include "binning/binning.hpp"
#include "binning/batch_counts.hpp"

#include <map>

#include "distributions/laws.hpp"
#include "geometry/partition.hpp"
#include "scoring/symbol_bins.hpp"
#include "support/support.hpp"

namespace entrosim::test {
namespace {

/// −Σ (k/n)·ln(k/(n·w)), by a search of the edges for each coordinate.
double plain_plugin(const PointSet& points, const std::vector<double>& edges) {
  std::map<std::vector<std::ptrdiff_t>, double> counts;
  double entropy = 0;
  const double n = as_real(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    std::vector<std::ptrdiff_t> cell;
    for (const double x : points[i]) {
      const auto above = std::upper_bound(edges.begin(), edges.end() - 1, x);
      cell.push_back(above - edges.begin());
      entropy += std::log(above[0] - above[-1]) / n;
    }
    ++counts[cell];
  }
  for (const auto& [cell, count] : counts) entropy -= x_log_x(count / n);
  return entropy;
}

/// Each edge and the doubles on either side of it, a different number of times.
std::vector<double> around(const std::vector<double>& edges, std::size_t n) {
  std::vector<double> values;
  for (const double u : draw(*uniform_law(0, 3 * as_real(edges.size())), n)) {
    const auto pick = static_cast<std::size_t>(u);
    const double edge = edges[pick / 3];
    values.push_back(std::nextafter(edge, std::array{edges.front(), edge, edges.back()}[pick % 3]));
  }
  return values;
}

TEST(Binning, AgreesWithItsEdgesInAnyOrderAndDimension) {
  on_every_instruction_set([] {
    Binning::Workspace work;
    for (const std::vector<double>& edges :
         {equal_edges({0, 1}, 10), equal_edges({-0.7, 3.1}, 1000), equal_edges({2, 3}, 1),
          equal_edges({1e12, 1e12 + 1}, 7), std::vector{-1.0, 0.0, 0.001, 5.0}}) {
      const Binning binning({{edges}});
      for (const std::size_t d : {1, 2, 30}) {
        for (const std::size_t n : {1, 7, 1100}) {
          std::vector<double> x = around(edges, n * d);
          const double expected = plain_plugin({x, d}, edges);
          EXPECT_NEAR(binning.count({x, d}, work).plugin(), expected, 1e-10);
          if (d > 1) continue;
          std::ranges::sort(x);
          EXPECT_NEAR(binning.count({x, d}, work).plugin(), expected, 1e-10);
        }
      }
    }
  });
}

TEST(Binning, PlacesTheSameEdgesAmongSortedAndUnsortedValues) {
  on_every_instruction_set([] {
    Binning::Workspace work;
    for (const auto& [name, kind] : Registry<BinRuleKind>::all()) {
      const std::vector<double> x = draw(*lognormal_law(), 333);
      std::vector<double> sorted = x, edges;
      std::ranges::sort(sorted);
      kind.rule->place(sorted, {sorted.front(), sorted.back()}, edges);
      EXPECT_NEAR(Binning({{.rule = kind.rule}}).count({x, 1}, work).plugin(),
                  plain_plugin({x, 1}, edges), 1e-12);
    }
  });
}

/// Checks the counts of ascending samples, taken as one batch, against the edges of each.
void expect_counts_of_batch(const Binning& binning, std::size_t n, std::size_t count) {
  std::vector<double> all = draw(*uniform_law(0, 1), n * count), batch(all.size());
  const auto sample = [&](std::size_t r) { return std::span(all).subspan(r * n, n); };
  for (std::size_t r = 0; r < count; ++r) {
    std::ranges::sort(sample(r));
    for (std::size_t i = 0; i < n; ++i) batch[i * count + r] = sample(r)[i];
  }
  BatchCounts counts;
  ASSERT_TRUE(counts.assign(binning, batch, count));
  for (std::size_t r = 0; r < count; ++r) {
    std::vector<double> edges = binning.axis(0).edges;
    if (edges.empty())
      binning.axis(0).rule->place(sample(r), {sample(r).front(), sample(r).back()}, edges);
    EXPECT_NEAR(counts.of(r).plugin(), plain_plugin({sample(r), 1}, edges), 1e-12);
    EXPECT_EQ(counts.of(r).bins, as_real(edges.size() - 1));
  }
}

TEST(BatchCounts, AgreeWithTheEdgesOfEachSample) {
  on_every_instruction_set([] {
    std::vector<Binning> binnings{Binning({{equal_edges({-0.5, 1}, 7)}}),
                                  Binning({{.rule = equal_bins(300)}})};
    for (const char* name : {"sturges", "sqrt", "scott", "freedman_diaconis"})
      binnings.push_back(Binning({{.rule = bin_rule(name)}}));
    for (const Binning& binning : binnings) {
      for (const std::size_t n : {20, 64, 65, 66, 200}) {
        for (const std::size_t count : {1, 8, 24}) expect_counts_of_batch(binning, n, count);
      }
    }
  });
}

TEST(BatchCounts, LeaveDoubtfulSamplesToBeCountedOneByOne) {
  on_every_instruction_set([] {
    const Binning tenths({{equal_edges({0, 1}, 10)}});
    BatchCounts counts;
    for (const std::size_t count : {1, 8}) {
      const auto takes = [&](const Binning& binning, double first, double last) {
        std::vector<double> batch(20 * count, 0.55);
        batch.front() = first;
        batch.back() = last;
        return counts.assign(binning, batch, count);
      };
      EXPECT_TRUE(takes(tenths, 0, 1));
      EXPECT_FALSE(takes(tenths, 0.3, 1));
      EXPECT_FALSE(takes(tenths, 0, 0.7));
      EXPECT_FALSE(takes(tenths, -0.05, 1));
      EXPECT_FALSE(takes(tenths, 0, 1.05));
      EXPECT_FALSE(takes(Binning({{std::vector{0.0, 0.1, 1.0}}}), 0, 1));
      EXPECT_FALSE(takes(Binning({{.rule = quantile_bins(2)}}), 0, 1));
      EXPECT_FALSE(takes(Binning({{.rule = equal_bins(2)}}), 0.55, 0.55));
    }
  });
}

TEST(Binning, AsksItsRuleOnceAlsoForSparseBins) {
  int calls = 0;
  const BinRulePtr rule = bins_of_width_among([&](AxisValues& /*values*/) {
    ++calls;
    return 1.0 / 64;
  });
  const Binning binning({{.rule = rule}});
  const std::vector values{1.0, 0.0, 0.3, 0.301};
  Binning::Workspace work;
  const Counts counts = binning.count({values, 1}, work);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(counts.bins, 64);
  EXPECT_NEAR(counts.plugin(), (1.5 - 6) * std::log(2), 1e-14);
}

TEST(Binning, CountsManySamplesAsItCountsEach) {
  RandomEngine engine(Stream("each"), 0);
  for (const std::vector<double>& edges :
       {std::vector{0.0, 0.5, 1.0}, std::vector{0.0, 0.1, 0.3, 0.9, 1.0}}) {
    for (const std::size_t d : {1, 2, 12}) {
      const Binning binning({{.edges = edges}});
      std::vector<double> points(8 * d * 20);
      for (double& x : points) x = engine.uniform();
      std::span<const double> left = points;
      Binning::Workspace work;
      for (const Counts& counts : binning.count_each({{points, d}, 8}, work)) {
        EXPECT_NEAR(counts.plugin(), plain_plugin({left.first(20 * d), d}, edges), 1e-12);
        left = left.subspan(20 * d);
      }
      EXPECT_TRUE(left.empty());
    }
  }
}

TEST(Binning, CountsABatchByAnyRuleAsItCountsEachSample) {
  RandomEngine engine(Stream("batch by rule"), 0);
  for (const BinRulePtr& rule :
       {equal_bins(3), equal_bins(40), bin_rule("scott"), quantile_bins(4)}) {
    for (const std::size_t d : {2, 3, 9}) {
      std::vector<AxisBins> axes(d, {.rule = rule});
      axes[1] = {.edges = {0, 0.25, 0.5, 0.75, 1}};
      const Binning binning(axes);
      std::vector<double> points(8 * d * 21);
      for (double& x : points) x = engine.uniform();
      points[1] = 0.5;  // on an inner edge
      Binning::Workspace work, alone;
      std::span<const double> left = points;
      for (const Counts& counts : binning.count_each({{points, d}, 8}, work)) {
        const Counts expected = binning.count({left.first(21 * d), d}, alone);
        EXPECT_NEAR(counts.plugin(), expected.plugin(), 1e-12);
        EXPECT_EQ(counts.bins, expected.bins);
        left = left.subspan(21 * d);
      }
    }
  }
}

TEST(Binning, GivesAnAtomAQuantileBinOfItsOwnWhereWidthsCancel) {
  for (const double atom : {0.0, 2.5, 5.0}) {
    std::vector<double> x{1, 2, 3, 4};
    x.insert(x.end(), 36, atom);
    Binning::Workspace work;
    const Binning binning({{.rule = quantile_bins(4)}}, /*has_widths=*/false);
    EXPECT_EQ(binning.locate(x, work), atom == 2.5 ? 3 : 2);
    EXPECT_EQ(std::ranges::count(work.bins, work.bins.back()), 36);
    EXPECT_THROW(Binning({{.rule = quantile_bins(4)}}).count({x, 1}, work), ValueError);
  }
}

TEST(SymbolBins, AgreeWithBinningThePoints) {
  const Binning binning({{.edges = {0, 1, 3, 4}}, {.edges = {0, 2, 4}}}, /*has_widths=*/false);
  Atoms atoms{{-7, -7}, {0}};  // impossible, and outside the bins
  for (int i = 0; i < 25; ++i) {
    atoms.points.insert(atoms.points.end(), {as_real(i / 5), as_real(i % 5)});
    atoms.probabilities.push_back(0.04);
  }
  SymbolBins bins(atoms, 2, binning);
  RandomEngine engine(Stream("symbols"), 0);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Occupied> symbols;
    std::vector<double> points;
    for (std::uint32_t symbol = 1 + trial % 3; symbol <= 25; symbol += 1 + engine() % 6) {
      symbols.push_back({symbol, static_cast<std::int64_t>(1 + engine() % 4)});
      for (std::size_t i = 0; i < 2 * static_cast<std::size_t>(symbols.back().count); ++i)
        points.push_back(atoms.points[2 * std::size_t{symbol} + i % 2]);
    }
    Binning::Workspace work;
    const Counts expected = binning.count({points, 2}, work);
    const Counts found = bins.count(expected.n, symbols);
    EXPECT_EQ(found.bins, 6);
    EXPECT_TRUE(std::ranges::is_permutation(found.occupied, expected.occupied, {}, &Occupied::count,
                                            &Occupied::count));
  }
}

TEST(Binning, TakesEachDistinctPointForASymbol) {
  std::vector<double> x{0.0, 1, -0.0, 1};
  for (int i = 1; i <= 5000; ++i) x.insert(x.end(), {i / 7.0, 1, i / 7.0, 2, i / 7.0, 1});
  Binning::Workspace work;
  const Counts counts = Binning().count({x, 2}, work);
  EXPECT_EQ(counts.seen_times(1), 5000);
  EXPECT_EQ(counts.seen_times(2), 5001);
  EXPECT_EQ(counts.bins, 10'001);
}

TEST(StandardDeviation, KeepsItsDigitsAtAnyScaleAndBesideAnOutlier) {
  on_every_instruction_set([] {
    for (const double scale : {0x1p-900, 1.0, 0x1p900}) {
      std::vector<double> x(100'000, 1e9 * scale);
      x[50'000] += scale;
      EXPECT_TRUE(
          close(standard_deviation(x, extremes_of(x)), scale * std::sqrt(99'999.0) / 1e5, 1e-10));
    }
  });
}

}  // namespace
}  // namespace entrosim::test
