#include "distributions/transformed.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "distributions/laws.hpp"
#include "distributions/marginals.hpp"
#include "distributions/numerical.hpp"
#include "distributions/own_law.hpp"
#include "distributions/quantiles.hpp"

namespace entrosim {
namespace {

/// Values of one axis of a law.
struct QuantileGrid {
  std::vector<double> bulk;   // whose images must differ
  std::vector<double> tails;  // so rare that theirs may round together
};

/// Every atom; or else every fourth order statistic of a fixed sample, which any law can give.
void add_bulk(const SamplerPtr& law, std::span<QuantileGrid> grids) {
  constexpr std::size_t drawn = 4097;
  const std::size_t d = law->dimension();
  const std::vector<double> points =
      law->atoms() ? law->atoms()->points : fixed_draws(*law, "transform", drawn);
  std::vector<double> column(points.size() / d);
  for (std::size_t axis = 0; axis < d; ++axis) {
    for (std::size_t i = 0; i < column.size(); ++i) column[i] = points[i * d + axis];
    std::ranges::sort(column);
    const std::size_t stride = law->is_discrete_on(axis) ? 1 : 4;
    for (std::size_t i = 0; i < column.size(); i += stride) grids[axis].bulk.push_back(column[i]);
  }
}

/// Quantiles beyond those of that sample, as far as a large study would go.
void add_tails(const SamplerPtr& law, std::span<QuantileGrid> grids) {
  if (!law->as_density()) return;
  for (std::size_t axis = 0; axis < grids.size(); ++axis) {
    const DistributionPtr own = marginal_of(distribution_of(law), {axis});
    for (const double tail : {1e-4, 1e-5, 1e-6, 1e-7, 1e-8}) {
      const Interval range = central_range(*own, tail);
      for (const double x : {range.low, range.high}) {
        if (x > own->support()[0].low && x < own->support()[0].high) grids[axis].tails.push_back(x);
      }
    }
  }
}

void require_monotone_on(const TabulatedFormula& formula, const std::string& text,
                         const std::vector<double>& points, bool strictly) {
  const std::vector<double> grid = sorted_distinct(points);
  const std::vector<double> images = mapped(grid, [&](double x) { return formula.exact(x); });
  const auto fail = [&](const std::string& message) {
    throw ValueError(fmt::format("the transform '{}' {}", text, message), "transform");
  };
  double direction = 0;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    if (!std::isfinite(images[i])) {
      fail(
          fmt::format("is {} at x = {:.4g}, which the law can draw; truncate the law, or change "
                      "the formula",
                      std::isnan(images[i]) ? "undefined" : "infinite", grid[i]));
    }
    const double step = i == 0 ? 0 : images[i] - images[i - 1];
    if (step * direction < 0) {
      fail(
          fmt::format("turns back near x = {:.3g}, which would change the mutual information; "
                      "give a formula that only rises or only falls",
                      grid[i - 1]));
    }
    if (step == 0 && i > 0 && strictly) {
      fail(
          fmt::format("gives {:.6g} at both x = {:.6g} and x = {:.6g}, which would change the "
                      "mutual information; give a formula that keeps the law's values apart",
                      images[i], grid[i - 1], grid[i]));
    }
    if (step != 0) direction = std::copysign(1, step);
  }
}

}  // namespace

Transformed::Transformed(SamplerPtr source, std::vector<std::string> formulas)
    : Sampler(source->dimension()), source_(std::move(source)), texts_(std::move(formulas)) {
  for (std::size_t axis = 0; axis < dimension(); ++axis) {
    const std::size_t first = index_in(texts_, texts_[axis]);
    formulas_.push_back(first < axis ? formulas_[first]
                        : texts_[axis] == "x"
                            ? nullptr
                            : std::make_shared<const TabulatedFormula>(texts_[axis]));
  }
}

void Transformed::require_monotone(std::span<const SamplerPtr> laws) const {
  std::vector<QuantileGrid> grids(dimension());
  for (const SamplerPtr& law : laws) {
    if (!can_be_drawn(*law)) continue;  // the program that could draw it has checked
    add_bulk(law, grids);
    add_tails(law, grids);
  }
  for (std::size_t axis = 0; axis < dimension(); ++axis) {
    if (!formulas_[axis]) continue;
    const auto& [bulk, tails] = grids[axis];
    require_monotone_on(*formulas_[axis], texts_[axis], joined(bulk, tails), false);
    require_monotone_on(*formulas_[axis], texts_[axis], bulk, true);
  }
}

bool Transformed::shares_map_with(const Transformed& other) const {
  if (!std::ranges::equal(texts_, other.texts_, {}, without_spaces, without_spaces)) return false;
  try {
    require_monotone(std::array{source_, other.source_});
  } catch (const ValueError&) {
    return false;
  }
  return true;
}

void Transformed::map(std::span<double> points) const {
  for (std::size_t axis = 0; axis < dimension() && !points.empty(); ++axis) {
    if (!formulas_[axis]) continue;
    if (is_discrete_on(axis)) {  // labels keep their exact values
      for (std::size_t i = axis; i < points.size(); i += dimension())
        points[i] = formulas_[axis]->exact(points[i]);
      continue;
    }
    const double fault = formulas_[axis]->apply(points.subspan(axis), dimension());
    if (std::isnan(fault)) continue;
    throw RunError(fmt::format(
        "the transform '{}' is not finite at x = {}, which the law drew; truncate the law",
        texts_[axis], fault));
  }
}

void Transformed::sample(RandomEngine& engine, std::span<double> points) const {
  draw_points(*source_, engine, points);
  map(points);
}

void Transformed::sample_many(RandomEngine& engine, std::size_t n, std::span<double> points) const {
  if (!is_supplied()) return sample(engine, points);
  source_->sample_many(engine, n, points);
  map(points);
}

SamplerPtr transformed_by(const SamplerPtr& law, std::vector<std::string> formulas) {
  if (formulas.size() == 1) formulas.resize(law->dimension(), formulas[0]);
  if (formulas.size() != law->dimension()) {
    throw ValueError(
        fmt::format("there are {} formulas for a law of {}; give one for each, or one for all",
                    formulas.size(), counted(law->dimension(), "dimension")),
        "transform");
  }
  if (std::ranges::count(formulas, "x") == std::ssize(formulas)) return law;
  const auto transformed = std::make_shared<const Transformed>(law, std::move(formulas));
  transformed->require_monotone({&law, 1});
  if (!law->atoms()) return transformed;
  Atoms atoms = *law->atoms();
  atoms.uncut = nullptr;
  transformed->map(atoms.points);
  return discrete_law(law->dimension(), atoms);
}

}  // namespace entrosim
