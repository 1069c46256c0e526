#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/yaml.hpp"
#include "core/limits.hpp"
#include "distributions/numerical.hpp"
#include "entropic_graphs/cell.hpp"
#include "entropic_graphs/lengths.hpp"
#include "geometry/partition.hpp"
#include "scoring/truth.hpp"

namespace entrosim::entropic_graphs {
namespace {

/// The first two coordinates of each edge, by brute force, for a small sample.
FigureData edge_figure(const Settings& settings) {
  const PointDraws draws(settings.common, settings.law, 150);
  Sample whole;
  draws.draw(0, whole.reset(draws.n(), draws.dimension(), settings.torus));
  FigureData drawn{"graph", {{"x0", {}}, {"y0", {}}, {"x1", {}}, {"y1", {}}}};
  CellGraphs().for_each_cell(
      whole, std::min<std::int64_t>(GraphCell(settings, settings.sizes[0]).cells_an_axis(), 4),
      [&](Sample& sample) {
        const PointSet& points = sample.points();
        const auto add = [&](std::size_t from, std::size_t to) {
          for (std::size_t column = 0; column < 4; ++column) {
            drawn.columns[column].second.push_back(
                column % 2 < points.dimension ? points[column < 2 ? from : to][column % 2] : 0);
          }
        };
        for (std::size_t i = 0; i < sample.size(); ++i) {
          std::vector<std::pair<double, std::size_t>> others;
          for (std::size_t j = 0; j < sample.size(); ++j)
            others.emplace_back(points.squared_distance(i, j), j);
          std::ranges::sort(others);
          for (std::size_t rank = 0; rank <= settings.graph.k && rank < others.size(); ++rank)
            add(i, others[rank].second);
        }
        for (const Edge& edge :
             settings.graph.k == 0 ? sample.spanning_tree() : std::span<const Edge>{})
          add(edge.from, edge.to);
      });
  return drawn;
}

class GraphSeries final : public SeriesOf<Settings, GraphCell> {
 public:
  using SeriesOf::SeriesOf;

  std::vector<Axis> axes() const override {
    return {{"estimator", {settings().graph_name, "plugin"}},
            axis_of("n", settings().sizes),
            axis_of("gamma", settings().gammas)};
  }

  void conclude(std::span<const Outcomes> cells, const Recorder& out) const override {
    out.put({"dimensions", "d"}, static_cast<double>(settings().dimension()));
    out.put({"on_torus", "1 if opposite faces of the cube are joined"}, settings().torus ? 1 : 0);
    for (std::size_t i = 0; i < settings().gammas.size(); ++i) {
      put_theory(i, out.at("gamma", settings().gammas[i]));
      put_rates(i, cells, out.at("gamma", settings().gammas[i]));
    }
    if (out.keeps_figure_data()) out.put_figure_data(edge_figure(settings()));
  }

 private:
  Rates rates(std::size_t index) const {
    return {static_cast<double>(settings().dimension()), settings().gammas[index]};
  }

  void put_theory(std::size_t index, const Recorder& out) const {
    const Rates theory = rates(index);
    const Estimate beta =
        settings().graph.constant(settings().dimension(), settings().gammas[index]);
    out.put({"alpha", "1 - gamma/d, the order of the entropy"}, theory.alpha);
    out.put({"truth", "Renyi's entropy of that order", 1}, settings().entropies[index]);
    out.put({"beta", "the limit of L/n^alpha for uniform points"}, beta);
    out.put({"normalized_length_limit", "its limit for this law"},
            beta.scaled(std::exp((1 - theory.alpha) * settings().entropies[index])));
    out.put({"r1", "the worst-case rate of the graph's error"}, theory.r1);
    if (approximates())
      out.put({"r2", "that of the partition approximation, with the best m"}, theory.r2);
    out.put({"r_plugin", "the rate claimed for estimating the density first"}, theory.plugin);
    out.put({"length_variance_rate_bound", "Rhee's exponent, alpha"}, theory.alpha);
  }

  bool approximates() const {
    return GraphCell(settings(), settings().sizes.back()).cells_an_axis() > 1;
  }

  void put_rates(std::size_t index, std::span<const Outcomes> cells, const Recorder& out) const {
    std::vector<Estimate> graph(cells.size());
    std::vector<Estimate> plugin(cells.size());
    std::vector<Estimate> variances(cells.size());
    for (std::size_t c = 0; c < cells.size(); ++c) {
      const PointDraws draws(settings().common, settings().law, settings().sizes[c]);
      if (const Tally* tally = cells[c].tally("lengths", plugin_part(index)))
        plugin[c] = plugin_errors(settings(), index, draws.moments(*tally)).rmse;
      if (const Tally* tally = cells[c].tally("lengths", entropy_part(index)))
        graph[c] = graph_errors(settings(), index, draws.moments(*tally)).rmse;
      const Tally* tally = cells[c].tally("lengths", length_part(index));
      if (!tally) continue;
      variances[c] = draws.moments(*tally).variance().scaled(
          std::pow(static_cast<double>(settings().sizes[c]), 2 * settings().alpha(index)));
    }
    put_rate(out.at("estimator", "plugin"), rmse_rate, settings().sizes, plugin);
    const auto error =
        put_rate(out.at("estimator", settings().graph_name), rmse_rate, settings().sizes, graph);
    const auto growth =
        put_rate(out, {"length_variance_rate", "the slope of log length_variance in log n"},
                 settings().sizes, variances);

    const Rates theory = rates(index);
    const double gamma = settings().gammas[index];
    const auto d = static_cast<double>(settings().dimension());
    const bool regular = d >= 2 && gamma >= 1 && gamma <= d - 1 && settings().in_cube;
    if (!regular)
      out.note("the rates assume a law on the unit cube, d >= 2 and 1 <= gamma <= d - 1");
    if (growth) {
      out.judge({"rhee", "length_variance_rate <= alpha"},
                Comparison::at_most(*growth, {theory.alpha}).assuming(regular));
    }
    if (!error) return;
    // Nothing checks that the density is smooth, so a slope that falls short refutes neither bound.
    const auto at_most = [&](double rate) {
      return Comparison::at_most(*error, {-rate}).doubted_if(true);
    };
    if (!approximates())
      return out.judge({"rate_r1", "the graph's rmse_rate <= -r1"},
                       at_most(theory.r1).assuming(regular));
    const auto cells_at = [&](std::int64_t n) {
      return read_number(settings().cells, {}, size_variables(n, settings().dimension()));
    };
    const bool grows = cells_at(limit::points) > cells_at(settings().sizes.front());
    out.judge({"rate_r2",
               "the graph's rmse_rate <= -r2; it needs gamma < d - 1, and cells that grow with n"},
              at_most(theory.r2).assuming(regular && gamma < d - 1 && grows));
  }
};

Graph read_graph(const Node& node) {
  static const std::vector<std::string> kinds{"mst", "knn_graph", "knn"};
  static const std::vector<Parameter> of_tree{{"type", "", ""}};
  static const std::vector<Parameter> of_neighbours{{"type", "", ""},
                                                    {"k", "1", "the edges from each point"}};
  const std::string& kind = read_choice(type_of(node, "graph"), kinds);
  Arguments arguments(node, kind, kind == "mst" ? of_tree : of_neighbours);
  return {kind == "mst" ? 0 : static_cast<std::size_t>(arguments.integer("k", 1, 10'000))};
}

const Registry<Experiment>::Add entropic_graphs_experiment(
    {{"entropic_graphs",
      "Renyi's entropy from the lengths of graphs, after Hero",
      {{"distribution", "", "the law to sample"},
       {"n", "", "a grid of sample sizes"},
       {"graph", "mst", "mst, or {type: knn_graph, k: K}"},
       {"gamma", "1", "a grid of powers of the edges' lengths, between 0 and d"},
       {"cells", "1",
        "m, which may be a formula in n: sum the graphs on m^d cells of the unit cube"},
       {"torus", "false", "whether opposite faces of the unit cube are joined"},
       {"partition", "",
        "the bins of the plug-in to compare with; by default n^(1/(d+2)) an axis"}}},
     {"n", "gamma"},
     {{{"alpha", "truth", "beta", "normalized_length_limit", "r1", "r2", "length_variance_rate"},
       ""},
      {{"cells_per_axis", "normalized_length", "normalized_length_exact", "length_variance"}, ""},
      {{"bias", "rmse", "failures"}, ""},
      {{"rmse_rate"}, ""}},
     {"distribution: {type: beta, a: 2, b: 2, dimension: 2}", "n: {from: 128, to: 2048, factor: 2}",
      "graph: mst", "gamma: 1", "realizations: 200"},
     [](Arguments& arguments) { return std::make_unique<GraphSeries>(arguments); }});

}  // namespace

Settings::Settings(Arguments& arguments)
    : common(arguments, {"monte_carlo"}),
      law(read_distribution(arguments.node("distribution"))),
      gammas(read_grid(arguments.node("gamma"),
                       Allowed::between(0, static_cast<double>(dimension())))),
      graph(read_graph(arguments.node("graph"))),
      graph_name(graph.k == 0 ? "mst" : fmt::format("knn_graph(k={})", graph.k)),
      cells(arguments.node("cells")),
      torus(arguments.flag("torus")),
      in_cube(intersection(law.law->support(), Box(dimension(), {0, 1})) == law.law->support()) {
  const Node& given = arguments.node("distribution");
  sizes = read_sizes(arguments, std::max<std::int64_t>(2, static_cast<std::int64_t>(graph.k) + 1),
                     limit::points);
  if (law.law->atoms())
    given.fail(
        "graph lengths estimate the entropy of a density, and this law is discrete; use one with a "
        "density");
  if (torus && !in_cube)
    arguments.node("torus").fail(
        "the torus is the unit cube joined up; use a law on [0, 1] in each axis");
  arguments.node("graph").locate([&] { graph.require_constant(dimension()); });
  const std::string ties = Rounding::of(*law.law).ties_among(sizes.back(), dimension());
  if (!ties.empty()) refusal = given.where.prefix() + ties;
  for (std::size_t i = 0; i < gammas.size(); ++i) {
    const Truth truth = Truth::of(
        [&] { return law.law->renyi(alpha(i)); },
        "this law's entropy of order 1 - gamma/d is infinite; use a smaller gamma, or truncate it");
    entropies.push_back(truth.value);
    if (!truth.refusal.empty()) refusal = given.where.prefix() + truth.refusal;
  }
  uniform = in_cube && std::abs(entropies[0]) < 1e-13;  // no other law on the cube reaches 0
  const bool bounded = std::isfinite(log_volume(law.law->support()));
  partition = arguments.has("partition")
                  ? arguments.node("partition")
                  : parse_yaml_value(fmt::format("{{bins: ceil(n^(1/(d+2))){}}}",
                                                 bounded ? "" : ", range: sample"),
                                     "the default partition");
}

}  // namespace entrosim::entropic_graphs
