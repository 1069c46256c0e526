#include "binning/binning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "binning/law_bins.hpp"
#include "core/limits.hpp"

namespace entrosim {
namespace {

const std::vector<std::string> rule_names{"sturges", "scott", "freedman_diaconis", "sqrt"};

/// With linear interpolation, as NumPy's default.
double sample_quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - static_cast<double>(below));
}

/// Renumbers the cells from 0, in order. Returns how many there are.
std::uint64_t compact(std::vector<std::uint64_t>& cells, std::vector<std::uint64_t>& ranks) {
  ranks = cells;
  sort_ascending(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  for (std::uint64_t& cell : cells)
    cell = static_cast<std::uint64_t>(std::ranges::lower_bound(ranks, cell) - ranks.begin());
  return ranks.size();
}

}  // namespace

bool follows_sample(const Node& partition) {
  if (partition.is_scalar())
    return partition.text == "sample" ||
           std::ranges::find(rule_names, partition.text) != rule_names.end();
  return std::ranges::any_of(partition.children, follows_sample);
}

Binner::Binner(const Node* partition, const Distribution* law, std::int64_t n,
               std::size_t dimension)
    : axes_(dimension), has_widths_(partition && !(law && law->atoms())) {
  if (!partition) {
    if (law) alphabet_ = static_cast<double>(law->atoms()->probabilities.size());
    return;
  }
  if (law && law->atoms() && follows_sample(*partition))
    partition->fail("a bin rule is for a density; give a discrete law fixed bins, or none");
  std::vector<std::string> identities;
  Box covered(dimension, {-infinity, infinity});
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const Node settings = partition_axis(*partition, axis, dimension);
    Arguments arguments(settings, "partition", partition_parameters(),
                        size_variables(n, dimension));
    const AxisRule& rule = axes_[axis] =
        partition->locate([&] { return read_axis(arguments, law, axis); });
    identities.push_back(arguments.identity());
    covered[axis] = rule.rule == Rule::fixed ? Interval{rule.edges.front(), rule.edges.back()}
                                             : rule.range.value_or(covered[axis]);
  }
  identity_ = join(identities, " x ");
  if (law) partition->locate([&] { require_cover(*law, covered); });
}

bool Binner::moves() const {
  return std::ranges::any_of(axes_, [](const AxisRule& axis) {
    return axis.rule != Rule::distinct && axis.rule != Rule::fixed;
  });
}

Binner::AxisRule Binner::read_axis(Arguments& arguments, const Distribution* law,
                                   std::size_t axis) {
  const std::string given = partition_rule(arguments);
  const bool ranged = arguments.has("range") && !follows_sample(arguments.node("range"));
  const bool named = given == "bins" && follows_sample(arguments.node("bins"));
  const bool own_range = given == "bins" && !ranged && (!law || arguments.has("range"));
  if (!named && !own_range && (law || given != "quantiles"))
    return {Rule::fixed, axis_edges(arguments, law, axis), 0, {}};

  AxisRule rule{given == "bins" ? Rule::equal : Rule::quantiles, {}, 0, {}};
  if (named) {
    const auto index =
        std::ranges::find(rule_names, arguments.choice("bins", rule_names)) - rule_names.begin();
    rule.rule = static_cast<Rule>(static_cast<int>(Rule::sturges) + index);
  } else {
    rule.bins = arguments.integer(given, 1, limit::bins);
  }
  if (ranged) rule.range = read_box(arguments.node("range"), 1, {})[0];
  arguments.remember("range",
                     ranged ? list_text(std::array{rule.range->low, rule.range->high}) : "sample");
  return rule;
}

// As numpy.histogram_bin_edges.
double Binner::rule_width(Rule rule, std::span<const double> sorted) {
  const auto n = static_cast<double>(sorted.size());
  const double range = sorted.back() - sorted.front();
  if (rule == Rule::sturges) return range / (std::log2(n) + 1);
  if (rule == Rule::sqrt) return range / std::sqrt(n);
  if (rule == Rule::freedman_diaconis)
    return 2 * (sample_quantile(sorted, 0.75) - sample_quantile(sorted, 0.25)) *
           std::pow(n, -1.0 / 3);
  const double mean = sum_of(sorted) / n;
  long double squares = 0;
  for (const double x : sorted) squares += static_cast<long double>(x - mean) * (x - mean);
  return std::cbrt(24 / std::numbers::inv_sqrtpi / n) * static_cast<double>(std::sqrt(squares / n));
}

void Binner::find_edges(const AxisRule& rule, Workspace& work) {
  std::vector<double>& sorted = work.values;
  sort_ascending(sorted);
  work.edges.clear();
  if (rule.rule == Rule::distinct) {
    std::ranges::unique_copy(sorted, std::back_inserter(work.edges));
    return work.edges.push_back(infinity);
  }
  const Interval range = rule.range.value_or(Interval{sorted.front(), sorted.back()});
  if (range.empty())
    throw ValueError(
        "all values of a coordinate are equal, so its bins have no width; give 'edges' or a "
        "'range'");
  if (rule.rule == Rule::quantiles) {
    for (std::int64_t i = 0; i <= rule.bins; ++i) {
      work.edges.push_back(
          sample_quantile(sorted, static_cast<double>(i) / static_cast<double>(rule.bins)));
    }
    if (std::ranges::adjacent_find(work.edges) != work.edges.end())
      throw ValueError("tied values leave a quantile's bin no width; use fewer");
    return;
  }
  auto bins = static_cast<double>(rule.bins);
  if (rule.rule != Rule::equal) {
    const double width = rule_width(rule.rule, sorted);
    bins = width > 0 ? std::ceil(range.width() / width) : 1;
  }
  if (!(bins <= limit::bins))
    throw ValueError(fmt::format(
        "the rule asks for {:.3g} bins, as outliers can make it; use sturges or sqrt", bins));
  equal_edges(range, static_cast<std::int64_t>(bins), work.edges);
}

Counts Binner::count(const PointSet& points, Workspace& work) const {
  const std::size_t n = points.size();
  work.cells.assign(n, 0);
  work.log_widths.assign(n, 0);
  std::uint64_t numbers = 1;  // every cell's is below this
  Counts counts{static_cast<double>(n), {}, {}, 1, 0};
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    const AxisRule& rule = axes_[axis];
    if (rule.rule != Rule::fixed) {
      work.values.resize(n);
      for (std::size_t i = 0; i < n; ++i) work.values[i] = points[i][axis];
      find_edges(rule, work);
    }
    const std::vector<double>& edges = rule.rule == Rule::fixed ? rule.edges : work.edges;
    const std::size_t bins = edges.size() - 1;
    work.axis_log_widths.assign(bins, 0);
    for (std::size_t j = 0; has_widths_ && j < bins; ++j)
      work.axis_log_widths[j] = std::log(edges[j + 1] - edges[j]);
    counts.bins *= static_cast<double>(bins);
    counts.mean_log_width += sum_of(work.axis_log_widths) / static_cast<double>(bins);

    if (numbers > UINT64_MAX / bins) numbers = compact(work.cells, work.ranks);
    numbers *= bins;
    std::int64_t outside = 0;
    for (std::size_t i = 0; i < n; ++i) {
      const double x = points[i][axis];
      const bool inside = Interval{edges.front(), edges.back()}.holds(x);
      const std::size_t bin = inside ? locate_on_axis(edges, x) : 0;
      outside += inside ? 0 : 1;
      work.cells[i] = work.cells[i] * bins + bin;
      work.log_widths[i] += work.axis_log_widths[bin];
    }
    if (outside > 0) {
      throw ValueError(
          fmt::format("{} outside the partition, which runs from {} to {}; widen it",
                      outside == 1 ? "1 point lies" : counted(outside, "point") + " lie",
                      edges.front(), edges.back()));
    }
  }
  if (numbers > 8 * n + 1024) numbers = compact(work.cells, work.ranks);

  // A bin goes by the index of its first point, which is where its width is.
  work.places.assign(numbers, 0);
  work.occupied.clear();
  for (std::uint32_t i = 0; i < n; ++i) {
    std::uint32_t& place = work.places[work.cells[i]];
    if (place == 0) {
      work.occupied.push_back({i, 0});
      place = static_cast<std::uint32_t>(work.occupied.size());
    }
    ++work.occupied[place - 1].count;
  }
  counts.occupied = work.occupied;
  counts.log_widths = work.log_widths;
  if (axes_[0].rule == Rule::distinct)
    counts.bins = alphabet_ > 0 ? alphabet_ : static_cast<double>(work.occupied.size());
  return counts;
}

}  // namespace entrosim
