#include "distributions/marginals.hpp"

#include "distributions/laws.hpp"
#include "distributions/numerical.hpp"

namespace entrosim {
namespace {

class IntegratedMarginal final : public Density {
 public:
  IntegratedMarginal(DensityPtr whole, AxisBlocks::Axes axes)
      : Density(on_axes(whole->support(), axes)), whole_(std::move(whole)), axes_(std::move(axes)) {
    require_few_dimensions(*whole_);
  }

  double log_density(Point x) const override {
    std::vector<double> point = placed(x);
    return std::log(integral_from(0, point, 0));
  }

  double mass(BoxView box) const override { return whole_->mass(widened(box)); }
  bool has_mass_in(BoxView box) const override { return whole_->has_mass_in(widened(box)); }

  /// The whole's knots, with the earlier axes that are left out at each of theirs.
  std::vector<double> knots(Point earlier) const override {
    std::vector<std::vector<double>> starts{placed(earlier)};
    const std::size_t next = axes_[earlier.size()];
    for (std::size_t axis = 0; axis < next; ++axis) {
      if (contains(axes_, axis)) continue;
      for (std::vector<double>& start : std::exchange(starts, {})) {
        for (const double knot : knots_of_whole(axis, start)) {
          start[axis] = knot;
          if (std::isfinite(knot)) starts.push_back(start);
        }
      }
    }
    std::vector<double> all;
    for (const std::vector<double>& start : starts) all = joined(all, knots_of_whole(next, start));
    return all;
  }

  bool has_quantiles() const override { return false; }
  void sample(RandomEngine& engine, std::span<double> points) const override {
    const std::size_t d = whole_->dimension();
    std::vector<double> drawn(points.size() / dimension() * d);
    whole_->sample(engine, drawn);
    for (std::size_t i = 0; i < points.size(); ++i)
      points[i] = drawn[i / dimension() * d + axes_[i % dimension()]];
  }

 private:
  /// A point of the whole with these leading coordinates of the marginal.
  std::vector<double> placed(Point x) const {
    std::vector<double> point(whole_->dimension());
    for (std::size_t i = 0; i < x.size(); ++i) point[axes_[i]] = x[i];
    return point;
  }

  Box widened(BoxView box) const {
    Box wide = whole_->support();
    for (std::size_t i = 0; i < box.size(); ++i) wide[axes_[i]] = box[i];
    return wide;
  }

  std::vector<double> knots_of_whole(std::size_t axis, Point point) const {
    return knots_within(*whole_, whole_->support()[axis], point.first(axis));
  }

  /// Of the density, over the axes from `axis` on that are left out.
  double integral_from(std::size_t axis, std::vector<double>& point, double log_weight) const {
    constexpr double tolerance = 1e-11;
    if (axis == point.size()) return std::exp(whole_->log_density(point) + log_weight);
    if (contains(axes_, axis)) return integral_from(axis + 1, point, log_weight);
    const auto inner = [&](double t, double own_weight) {
      point[axis] = t;
      return integral_from(axis + 1, point, log_weight + own_weight);
    };
    return integrate_improper(inner, knots_of_whole(axis, point), tolerance).value;
  }

  DensityPtr whole_;
  AxisBlocks::Axes axes_;
};

}  // namespace

DistributionPtr marginal_of(const DistributionPtr& law, const AxisBlocks::Axes& axes) {
  if (axes.size() == law->dimension()) return law;
  std::vector<DistributionPtr> factors;
  for (std::size_t first = 0; const SamplerPtr& part : law->independent_parts()) {
    const AxisBlocks::Axes kept = axes_within(axes, first, part->dimension());
    if (!kept.empty()) factors.push_back(marginal_of(distribution_of(part), kept));
    first += part->dimension();
  }
  if (!factors.empty()) return product_of(factors);
  const DistributionPtr own = law->marginal(axes);
  return own ? own : std::make_shared<IntegratedMarginal>(density_of(law), axes);
}

Matrix on_both_axes(const Matrix& matrix, const AxisBlocks::Axes& axes) {
  return mapped(axes, [&](std::size_t row) { return on_axes(matrix[row], axes); });
}

AxisBlocks::Axes axes_within(const AxisBlocks::Axes& axes, std::size_t first, std::size_t count) {
  AxisBlocks::Axes own;
  for (const std::size_t axis : axes) {
    if (axis >= first && axis < first + count) own.push_back(axis - first);
  }
  return own;
}

AxisBlocks blocks_within(const AxisBlocks& blocks, std::size_t first, std::size_t count) {
  return {axes_within(blocks.x, first, count), axes_within(blocks.y, first, count),
          axes_within(blocks.given, first, count)};
}

std::optional<std::size_t> only_cut_axis(BoxView box, BoxView support) {
  std::optional<std::size_t> found;
  for (std::size_t axis = 0; axis < box.size(); ++axis) {
    if (box[axis].within(support[axis]) == support[axis]) continue;
    if (found) return std::nullopt;
    found = axis;
  }
  return found.value_or(0);
}

}  // namespace entrosim
