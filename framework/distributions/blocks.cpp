#include <fmt/format.h>

#include <cmath>

#include "distributions/marginals.hpp"
#include "distributions/nested_lists.hpp"
#include "distributions/registry.hpp"
#include "geometry/partition.hpp"
#include "information/entropy.hpp"
#include "random/alias.hpp"

namespace entrosim {
namespace {

class Blocks final : public Density {
 public:
  Blocks(Partition cells, std::vector<double> probabilities)
      : Density(cells.range()),
        cells_(std::move(cells)),
        probabilities_(std::move(probabilities)),
        choice_(probabilities_) {
    Box cell(dimension());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_.bounds(i, cell);
      log_volumes_.push_back(log_volume(cell));
    }
  }

  double log_density(Point x) const override {
    const auto cell = cells_.locate(x);
    return cell ? std::log(probabilities_[*cell]) - log_volumes_[*cell] : -infinity;
  }
  double renyi(double order) const override {
    return renyi_entropy(probabilities_, order, log_volumes_);
  }
  std::vector<double> knots(Point earlier) const override { return cells_.edges(earlier.size()); }
  bool has_mass_in(BoxView box) const override { return mass(box) > 0; }

  double mass(BoxView box) const override {
    double sum = 0;
    overlaps(box, [&](std::size_t cell, double share) { sum += share * probabilities_[cell]; });
    return sum;
  }

  DistributionPtr marginal(const AxisBlocks::Axes& axes) const override {
    Partition shadows(mapped(axes, [&](std::size_t axis) { return cells_.edges(axis); }));
    std::vector<double> masses(shadows.size());
    Box cell(dimension());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_.bounds(i, cell);
      masses[*shadows.locate(mapped(on_axes(cell, axes), &Interval::low))] += probabilities_[i];
    }
    return std::make_shared<Blocks>(std::move(shadows), std::move(masses));
  }

  double least_density(BoxView box) const override {
    double least = std::ranges::equal(intersection(box, support()), box) ? infinity : 0;
    overlaps(box, [&](std::size_t cell, double /*share*/) {
      least = std::min(least, probabilities_[cell] * std::exp(-log_volumes_[cell]));
    });
    return least;
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    thread_local Box cell;
    cell.resize(dimension());
    for (auto out = points.begin(); out != points.end();) {
      cells_.bounds(choice_.pick(engine()), cell);
      for (const Interval side : cell) *out++ = side.low + side.width() * engine.uniform();
    }
  }

 private:
  /// Calls `visit` with each cell that the box overlaps, and the share of the cell that it covers.
  void overlaps(BoxView box, const std::function<void(std::size_t, double)>& visit,
                std::size_t axis = 0, std::size_t cell = 0, double share = 1) const {
    if (axis == dimension()) return visit(cell, share);
    const std::vector<double>& edges = cells_.edges(axis);
    const Interval span = box[axis].within(support()[axis]);
    if (span.empty()) return;
    for (std::size_t i = locate_on_axis(edges, span.low); edges[i] < span.high; ++i) {
      const Interval side{edges[i], edges[i + 1]};
      overlaps(box, visit, axis + 1, cell * (edges.size() - 1) + i,
               share * side.within(span).width() / side.width());
    }
  }

  Partition cells_;
  std::vector<double> probabilities_;
  std::vector<double> log_volumes_;
  AliasTable choice_;
};

Partition read_cells(Arguments& arguments, const NestedList& table) {
  std::vector<std::vector<double>> edges;
  for (const std::size_t blocks : table.shape) {
    if (!arguments.has("edges")) {
      edges.push_back(equal_edges({0, 1}, static_cast<std::int64_t>(blocks)));
    } else {
      const Node axis = table.for_axis(arguments.node("edges"), edges.size());
      edges.push_back(read_edges(axis));
      if (edges.back().size() != blocks + 1) {
        axis.fail(fmt::format("there are {} edges for {} blocks; give {}", edges.back().size(),
                              blocks, blocks + 1));
      }
    }
    arguments.remember(fmt::format("edges{}", edges.size()), list_text(edges.back()));
  }
  return Partition(std::move(edges));
}

DistributionPtr make_blocks(Arguments& arguments) {
  const std::string given =
      arguments.one_of({"weights", "heights"}) == "heights" ? "heights" : "weights";
  const NestedList table(arguments, given);
  Partition cells = read_cells(arguments, table);
  std::vector<double> masses = table.values;
  Box cell(cells.dimension());
  for (std::size_t i = 0; given == "heights" && i < masses.size(); ++i) {
    cells.bounds(i, cell);
    for (const Interval side : cell) masses[i] *= side.width();
  }
  const double total = sum_of(masses);
  if (!std::isnormal(total))
    arguments.node(given).fail("the blocks' mass is beyond the range of doubles; rescale them");
  for (double& mass : masses) mass /= total;
  return std::make_shared<Blocks>(std::move(cells), std::move(masses));
}

const Registry<DistributionKind>::Add blocks_kind(
    {{"blocks",
      "a piecewise constant density, in any dimension",
      {{"weights", "", "each block's mass, up to a common factor; lists nest once for each axis"},
       {"heights", "", "each block's density, up to a common factor, in place of weights"},
       {"edges", "", "a list, or one for each axis; by default equal blocks of [0, 1]",
        InKey::never}},  // remembered axis by axis
      "weights: [1, 3, 2]"},
     make_blocks});

}  // namespace
}  // namespace entrosim
