#include "binning/law_bins.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/fraction.hpp"
#include "core/limits.hpp"
#include "distributions/numerical.hpp"

namespace entrosim {
namespace {

std::vector<double> quantile_edges(const Distribution& law, std::size_t axis, std::int64_t bins) {
  if (law.atoms())
    throw ValueError("a discrete law cannot be cut into equal probabilities; give 'edges'");
  std::vector<double> edges{law.support()[axis].low};
  const auto total = static_cast<double>(bins);
  for (std::int64_t i = 1; i <= bins; ++i) {
    const auto below = static_cast<double>(i);
    edges.push_back(i == bins
                        ? law.support()[axis].high
                        : marginal_quantile(law, axis, {below / total, (total - below) / total}));
    if (!(edges.back() > edges[edges.size() - 2])) {
      throw ValueError("these quantiles are too close for doubles to tell apart; use fewer");
    }
  }
  return edges;
}

/// An outer edge that misses the end of the support only by rounding is that end.
void snap_to_support(std::vector<double>& edges, Interval support) {
  const double rounding = 4 * 0x1p-52 * std::max(std::abs(edges.front()), std::abs(edges.back()));
  if (std::abs(edges.front() - support.low) <= rounding && support.low < edges[1])
    edges.front() = support.low;
  if (std::abs(edges.back() - support.high) <= rounding && support.high > edges[edges.size() - 2]) {
    edges.back() = support.high;
  }
}

/// Rounded edges blur a bin's probability, by more when they are far from zero. One that is a
/// simple fraction up to that blur is taken to be that fraction, since a count exactly on a limit
/// tells.
double snap_to_fraction(double probability, BoxView bin) {
  double blur = 0;
  for (const Interval side : bin)
    blur += std::max(std::abs(side.low), std::abs(side.high)) / side.width();
  blur *= 4 * 0x1p-52 * probability;
  const auto simple =
      as_fraction(probability, std::max(std::sqrt(1e-3 / blur), 2.0 * limit::bins), blur);
  return simple && simple->numerator > 0 ? simple->numerator / simple->denominator : probability;
}

std::vector<double> atom_masses(const Atoms& atoms, const Partition& partition) {
  std::vector<double> masses(partition.size());
  const std::size_t d = partition.dimension();
  for (std::size_t i = 0; i < atoms.probabilities.size(); ++i) {
    if (const auto bin = partition.locate(Point(atoms.points).subspan(i * d, d)))
      masses[*bin] += atoms.probabilities[i];
  }
  return masses;
}

}  // namespace

const std::vector<Parameter>& partition_parameters() {
  static const std::vector<Parameter> parameters{
      {"edges", "", "the edges of the bins; or one list for each axis"},
      {"bins", "",
       "the number of equal bins, a formula in n or, for samples, sturges, scott, "
       "freedman_diaconis or sqrt; or one for each axis"},
      {"range", "",
       "[a, b] for 'bins' to cover, or one pair for each axis, or sample for the sample's own; by "
       "default the support"},
      {"quantiles", "", "the number of equally probable bins; or one for each axis"}};
  return parameters;
}

Node partition_axis(const Node& partition, std::size_t axis, std::size_t dimension) {
  const auto of_axis = [&](const Node& list) {
    if (list.children.size() != dimension) {
      list.fail(fmt::format(
          "'{}' lists {} axes, but there {}; give one entry for each, or one for all", list.key,
          list.children.size(), dimension == 1 ? "is one" : fmt::format("are {}", dimension)));
    }
    return list.children[axis];
  };
  const bool listed = partition.is_list() && partition.items().front().is_map();
  Node settings = listed ? of_axis(partition) : partition;
  if (!settings.is_map()) {
    settings.fail(
        "a partition is a map; write {bins: 10}, {edges: [0, 0.5, 1]} or {quantiles: 10}");
  }
  for (Node& entry : settings.children) {
    const bool takes_list = entry.key == "edges" || entry.key == "range";
    if (listed || !entry.is_list() || (takes_list && !entry.items().front().is_list())) continue;
    entry = of_axis(entry);
  }
  return settings;
}

std::string partition_rule(const Arguments& arguments) {
  std::string rule = arguments.one_of({"edges", "bins", "quantiles"});
  if (rule.empty()) arguments.fail("the partition is empty; give 'edges', 'bins' or 'quantiles'");
  if (rule != "bins" && arguments.has("range"))
    arguments.node("range").fail("'range' goes with 'bins' only; remove it");
  return rule;
}

std::vector<double> axis_edges(Arguments& arguments, const Distribution* law, std::size_t axis) {
  const std::string rule = partition_rule(arguments);
  const Interval support = law ? law->support()[axis] : Interval{-infinity, infinity};
  std::vector<double> edges;
  if (rule == "edges") {
    edges = read_edges(arguments.node("edges"), arguments.variables());
    arguments.remember("edges", list_text(edges));
  } else {
    const std::int64_t bins = arguments.integer(rule, 1, limit::bins);
    const Interval range =
        arguments.has("range") ? read_box(arguments.node("range"), 1, {})[0] : support;
    if (arguments.has("range"))
      arguments.remember("range", list_text(std::array{range.low, range.high}));
    if (std::isinf(range.width())) {
      throw ValueError(
          "the distribution is unbounded, so a bin would be infinitely wide; add "
          "'truncate: [a, b]' to the distribution");
    }
    edges = rule == "bins" ? equal_edges(range, bins) : quantile_edges(*law, axis, bins);
  }
  snap_to_support(edges, support);
  return edges;
}

void require_cover(const Distribution& law, BoxView range) {
  const auto outside = [&](double end, double direction) {
    return law.atoms() ? std::nextafter(end, direction) : end;
  };
  Box slab(range.size(), {-infinity, infinity});
  double mass = 0;
  bool charged = false;
  for (std::size_t axis = 0; axis < range.size(); ++axis) {
    for (const Interval side : {Interval{-infinity, outside(range[axis].low, -infinity)},
                                Interval{outside(range[axis].high, infinity), infinity}}) {
      slab[axis] = side;
      if (!law.has_mass_in(slab)) continue;
      charged = true;
      mass += law.mass(slab);
    }
    slab[axis] = range[axis];
  }
  if (!charged) return;
  throw ValueError(fmt::format(
      "the partition leaves out {} of the distribution's mass; widen it, or add "
      "'truncate: [{}, {}]' to the distribution",
      mass > 0 ? fmt::format("{:.3g}", mass) : "a little", range[0].low, range[0].high));
}

NamedPartition read_partition(const Node& node, const Distribution& law,
                              const Variables& variables) {
  return node.locate([&] {
    std::vector<std::vector<double>> edges;
    std::vector<std::string> identities;
    double bins = 1;
    for (std::size_t axis = 0; axis < law.dimension() && bins <= limit::bins; ++axis) {
      const Node settings = partition_axis(node, axis, law.dimension());
      Arguments arguments(settings, "partition", partition_parameters(), variables);
      edges.push_back(axis_edges(arguments, &law, axis));
      identities.push_back(arguments.identity().substr(std::string_view("partition").size()));
      bins *= static_cast<double>(edges.back().size() - 1);
    }
    NamedPartition named{Partition(std::move(edges)), join(identities, " x ")};
    require_cover(law, named.partition.range());
    return named;
  });
}

Bins bin_law(const Distribution& law, const Partition* partition) {
  Bins bins;
  if (const Atoms* atoms = law.atoms()) {
    bins.probabilities = partition ? atom_masses(*atoms, *partition) : atoms->probabilities;
    bins.total = bins.probabilities.size();
    std::erase(bins.probabilities, 0.0);
    bins.log_widths.resize(bins.probabilities.size());
  } else {
    bins.total = partition->size();
    bins.log_width_range = {infinity, -infinity};
    long double log_widths = 0;
    Box bin(law.dimension());
    for (std::size_t j = 0; j < bins.total; ++j) {
      partition->bounds(j, bin);
      const double log_width = log_volume(bin);
      log_widths += log_width;
      bins.log_width_range = {std::min(bins.log_width_range.low, log_width),
                              std::max(bins.log_width_range.high, log_width)};
      const double mass = law.mass(bin);
      if (mass >= 1e-290) {
        bins.probabilities.push_back(snap_to_fraction(mass, bin));
        bins.log_widths.push_back(log_width);
      } else if (law.has_mass_in(bin)) {
        std::vector<std::string> sides;
        for (const Interval side : bin)
          sides.push_back(fmt::format("[{}, {}]", side.low, side.high));
        throw ValueError(
            fmt::format("the bin {} has a positive probability below 1e-290, too small for "
                        "doubles; truncate the distribution closer to its bulk",
                        join(sides, " x ")));
      }
    }
    bins.mean_log_width = static_cast<double>(log_widths / static_cast<long double>(bins.total));
  }
  const double total = sum_of(bins.probabilities);
  if (!(std::abs(total - 1) < 1e-8)) {
    throw ValueError(
        fmt::format("the bins' probabilities sum to {}, so doubles cannot resolve this "
                    "law; shift it towards zero, or widen it",
                    total));
  }
  for (double& p : bins.probabilities) p /= total;
  return bins;
}

}  // namespace entrosim
