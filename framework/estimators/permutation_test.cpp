#include "estimators/permutation_test.hpp"

#include <algorithm>

#include "binning/cell_table.hpp"
#include "core/interruption.hpp"
#include "random/shuffle.hpp"

namespace entrosim {

namespace {

using Order = std::span<const std::uint32_t>;

Estimator::Shuffled anew_on_pairings(const Estimator& estimator, const PointSet& points,
                                     const AxisBlocks::Axes& y) {
  return [&estimator, points, y, own = std::make_shared<Observation>()](Order order) {
    const std::span<double> rows = own->reset(points.size(), points.dimension);
    std::ranges::copy(points.coordinates, rows.begin());
    for (const std::size_t axis : y) {
      for (std::size_t i = 0; i < order.size(); ++i)
        rows[i * points.dimension + axis] = points[order[i]][axis];
    }
    return estimator.apply(*own);
  };
}

Estimator::Shuffled anew_on_splits(const Estimator& estimator, const PointSet& p,
                                   const PointSet& q) {
  return [&estimator, pooled = joined(p.coordinates, q.coordinates), n = p.size(), d = p.dimension,
          own = std::make_shared<Observation>()](Order order) {
    own->assign({pooled, d}, order.first(n));
    own->second().assign({pooled, d}, order.subspan(n));
    return estimator.apply(*own);
  };
}

std::vector<std::vector<std::uint32_t>> rows_by_label(const PointSet& points,
                                                      CellTable::Axes axes) {
  CellTable table;
  table.assign(points, axes, {});
  const std::span<const std::uint64_t> labels = table.number(axes, table.all_rows());
  std::vector<std::vector<std::uint32_t>> rows(table.seen());
  for (std::uint32_t row = 0; const std::uint64_t label : labels) rows[label].push_back(row++);
  return rows;
}

}  // namespace

void PermutationTest::require_testable(const Question& question) {
  if (question.subject == Subject::entropy)
    throw ValueError("permutations test a mutual information or a divergence, not an entropy");
  if (question.knows_reference())
    throw ValueError("permutations need a second sample to shuffle with, not a known law");
  if (!std::ranges::all_of(question.blocks.given,
                           [&](auto axis) { return question.is_label(axis); })) {
    throw ValueError(
        "permutations can condition only on labels: a plain shuffle would also cut y from what is "
        "given, and classes cut from a measurement leave part of its effect, so either would "
        "reject too often; leave out the test, and judge by the estimate's limits");
  }
}

PermutationTest::PermutationTest(const Estimator& estimator, Observation& observation,
                                 const Question& question) {
  require_testable(question);
  const bool pools = question.subject == Subject::divergence;
  estimate_ = estimator.shuffled(observation);
  const PointSet points = observation.sample().points();
  if (!estimate_) {
    estimate_ = pools ? anew_on_splits(estimator, points, observation.second().points())
                      : anew_on_pairings(estimator, points, question.blocks.y);
  }
  order_ = indices_below(points.size() + (pools ? observation.second().size() : 0));
  if (!question.blocks.given.empty()) strata_ = rows_by_label(points, question.blocks.given);
  observed_ = estimate_(order_);
}

std::int64_t PermutationTest::reaching(std::int64_t shuffles, RandomEngine& engine) {
  constexpr double rounding = 1e-12;           // by which equal estimates may differ
  std::iota(order_.begin(), order_.end(), 0);  // so that the engine alone decides the shuffles
  std::vector<std::uint32_t> moved;
  std::int64_t found = 0;
  for (std::int64_t b = 0; b < shuffles; ++b) {
    check_interruption();
    if (strata_.empty()) shuffle(order_, engine);
    for (const std::vector<std::uint32_t>& rows : strata_) {
      shuffle(moved = rows, engine);
      for (std::size_t i = 0; i < rows.size(); ++i) order_[rows[i]] = moved[i];
    }
    try {
      found += estimate_(order_) < observed_ - rounding ? 0 : 1;
    } catch (const ValueError&) {
      ++found;
    }
  }
  return found;
}

double permutation_p_value(const Estimator& estimator, Observation& observation,
                           const Question& question, std::int64_t shuffles, RandomEngine& engine) {
  return PermutationTest::p_value(
      PermutationTest(estimator, observation, question).reaching(shuffles, engine), shuffles);
}

}  // namespace entrosim
