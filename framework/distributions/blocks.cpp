#include <fmt/format.h>

#include <cmath>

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

  double least_density(BoxView box) const override {
    double least = std::ranges::equal(intersection(box, support()), box) ? infinity : 0;
    overlaps(box,
             [&](std::size_t cell, double /*share*/) { least = std::min(least, height(cell)); });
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
  double height(std::size_t cell) const {
    return probabilities_[cell] * std::exp(-log_volumes_[cell]);
  }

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

/// Reads nested lists whose lengths are `shape`, the last varying fastest.
void flatten(const Node& node, std::span<const std::size_t> shape, std::vector<double>& values) {
  if (shape.empty()) return values.push_back(read_number(node, Allowed::at_least(0)));
  if (!node.is_list() || node.children.size() != shape[0]) {
    node.fail(fmt::format("'{}' is ragged here; give a list of {}", node.key, shape[0]));
  }
  for (const Node& item : node.children) flatten(item, shape.subspan(1), values);
}

Partition read_cells(Arguments& arguments, std::span<const std::size_t> shape) {
  std::vector<std::vector<double>> edges;
  for (const std::size_t blocks : shape) {
    if (!arguments.has("edges")) {
      edges.push_back(equal_edges({0, 1}, static_cast<std::int64_t>(blocks)));
    } else {
      const Node& given = arguments.node("edges");
      const bool per_axis = given.items().front().is_list();
      if (per_axis && given.children.size() != shape.size()) {
        given.fail(
            fmt::format("there are edges for {} axes, but the blocks have {}; nest the blocks' "
                        "list once for each axis",
                        given.children.size(), shape.size()));
      }
      const Node& axis = per_axis ? given.children[edges.size()] : given;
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
  const Node& table = arguments.node(given);
  if (!table.is_list())
    table.fail(fmt::format("'{}' has a number for each block; give a list", given));
  std::vector<std::size_t> shape;
  for (const Node* row = &table; row->is_list(); row = &row->items().front())
    shape.push_back(row->children.size());
  std::vector<double> masses;
  flatten(table, shape, masses);
  arguments.remember(given, list_text(masses));

  Partition cells = read_cells(arguments, shape);
  Box cell(shape.size());
  for (std::size_t i = 0; given == "heights" && i < masses.size(); ++i) {
    cells.bounds(i, cell);
    for (const Interval side : cell) masses[i] *= side.width();
  }
  const double total = sum_of(masses);
  if (!std::isnormal(total)) table.fail("the blocks have no mass; make some of them positive");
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
