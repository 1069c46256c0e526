#include <fmt/format.h>

#include "binning/read_partition.hpp"
#include "config/yaml.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "distributions/registry.hpp"
#include "distributions/ties.hpp"
#include "entropic_graphs/lengths.hpp"
#include "estimators/built_in.hpp"
#include "scoring/agreement.hpp"
#include "scoring/error_rates.hpp"
#include "scoring/scored_estimator.hpp"
#include "scoring/truth.hpp"
#include "scoring/user_bounds.hpp"
#include "statistics/special.hpp"
#include "statistics/stirling.hpp"

namespace entrosim::entropic_graphs {
namespace {

Graph read_graph(const Node& node) {
  static const std::vector<std::string> kinds{"mst", "knn_graph", "knn"};
  static const std::vector<Parameter> of_tree{{"type", "", ""}};
  static const std::vector<Parameter> of_neighbours{{"type", "", ""},
                                                    {"k", "1", "the edges from each point"}};
  const std::string& kind = read_choice(type_of(node, "graph"), kinds);
  Arguments arguments(node, kind, kind == "mst" ? of_tree : of_neighbours);
  return {kind == "mst" ? 0 : read_neighbour_count(arguments)};
}

/// On the torus the k-th neighbour's ball has a beta-distributed volume, unless it wraps around.
bool wraps_seldom(double n, double dimension, double k) {
  return beta_upper(k, n - k, std::exp(log_ball_volume(dimension)) * std::exp2(-dimension)) < 1e-9;
}

/// Of one cell and γ.
struct Summary {
  ErrorTrend graph;
  ErrorTrend plugin;
  Estimate length_variance;
};

std::span<const Boundable> boundable() {
  using enum Boundable::Range;
  static const std::vector<Boundable> all{
      {{"estimator", "n", "gamma"}, any, {"bias"}},
      {{"estimator", "n", "gamma"}, not_negative, {"variance", "mse", "rmse"}},
      {{"n", "gamma"}, not_negative, {"normalized_length", "length_variance"}},
      {{"estimator", "gamma"}, any, {"bias_rate", "variance_rate", "rmse_rate"}},
      {{"gamma"}, any, {"length_variance_rate"}}};
  return all;
}

struct Graphs : CommonSettings {
  explicit Graphs(Arguments& arguments)
      : CommonSettings(arguments, Methods::monte_carlo, 2, limit::points),
        law(read_distribution(arguments, "distribution")),
        gammas(read_grid(arguments.node("gamma"), Allowed::between(0, as_real(dimension())))),
        graph(read_graph(arguments.node("graph"))),
        graph_name(graph.k == 0 ? "mst" : fmt::format("knn_graph(k={})", graph.k)),
        cells_formula(arguments.node("cells")),
        torus(arguments.flag("torus")),
        in_cube(intersection(law->support(), Box(dimension(), {0, 1})) == law->support()) {
    const Node& given = arguments.node("distribution");
    if (graph.k > 0)
      arguments.node("n").locate([&] { require_neighbours(graph.k, {sizes[0], dimension()}); });
    if (law->atoms())
      given.fail(
          "graph lengths estimate the entropy of a density, and this law is discrete; use one with "
          "a density");
    if (torus && !in_cube)
      arguments.node("torus").fail(
          "the torus is the unit cube joined up; use a law on [0, 1] in each axis");
    arguments.node("graph").locate([&] { graph.require_constant(dimension()); });
    const std::string ties = Rounding::of(*law).ties_among(sizes.back(), dimension());
    if (!ties.empty()) refusal = given.where.prefix() + ties;
    const Truths truths(law.object);
    for (std::size_t i = 0; i < gammas.size(); ++i) {
      const Truth truth =
          truths.of(*renyi_estimand(rates(i).alpha), "use a smaller gamma, or truncate it");
      entropies.push_back(truth.value);
      if (!truth.refusal.empty()) refusal = given.where.prefix() + truth.refusal;
    }
    // No other law on the cube has the entropy 0.
    uniform = in_cube && std::abs(entropies[0].value) < 1e-13;
    const bool bounded = std::isfinite(log_volume(law->support()));
    partition = arguments.has("partition")
                    ? arguments.node("partition")
                    : parse_yaml_value(fmt::format("{{bins: ceil(n^(1/(d+2))){}}}",
                                                   bounded ? "" : ", range: sample"),
                                       "the default partition");
    bounds = {arguments, *this, boundable(), dimension()};
  }

  std::size_t dimension() const { return law->dimension(); }
  Rates rates(std::size_t index) const { return {as_real(dimension()), gammas[index]}; }
  std::int64_t cells_an_axis(std::int64_t n) const {
    return read_integer(cells_formula, 1, 1'000'000, SampleShape{n, dimension()}.variables());
  }
  bool approximates() const { return cells_an_axis(sizes.back()) > 1; }

  std::vector<Axis> axes() const {
    return {{"estimator", {graph_name, "plugin"}}, axis_of("n", sizes), axis_of("gamma", gammas)};
  }

  void conclude(std::span<const std::vector<Summary>> cells, const Recorder& out) const {
    out.put({"dimensions", "d"}, as_real(dimension()));
    out.put({"on_torus", "1 if opposite faces of the cube are joined"}, torus ? 1 : 0);
    const BoundJudge judge(bounds, out);
    for (std::size_t i = 0; i < gammas.size(); ++i) {
      put_theory(i, out.at("gamma", gammas[i]));
      put_rates(i, cells, judge.out().at("gamma", gammas[i]));
    }
    judge.judge_series();
    if (!out.keeps_figure_data()) return;
    constexpr std::int64_t drawn_points = 150, most_drawn_cells = 4;
    Observation small;
    const PointDraws draws(*this, law, drawn_points, torus);
    PointDraws::Reader(draws).draw(0, small);
    out.put_figure_data(
        edge_figure(small.sample(), graph, std::min(cells_an_axis(sizes[0]), most_drawn_cells)));
  }

  void put_theory(std::size_t index, const Recorder& out) const {
    const Rates theory = rates(index);
    const Estimate beta = graph.constant(dimension(), gammas[index]);
    out.put({"alpha", "1 - gamma/d, the order of the entropy"}, theory.alpha);
    out.put({"truth", "Renyi's entropy of that order", 1}, entropies[index]);
    out.put({"beta", "the limit of L/n^alpha for uniform points"}, beta);
    out.put({"normalized_length_limit", "its limit for this law"},
            beta.scaled(std::exp((1 - theory.alpha) * entropies[index].value)));
    out.put({"r1", "the worst-case rate of the graph's error"}, theory.r1);
    if (approximates())
      out.put({"r2", "that of the partition approximation, with the best m"}, theory.r2);
    out.put({"r_plugin", "the rate claimed for estimating the density first"}, theory.plugin);
    out.put({"length_variance_rate_bound", "Rhee's exponent, alpha"}, theory.alpha);
  }

  void put_rates(std::size_t index, std::span<const std::vector<Summary>> cells,
                 const Recorder& out) const {
    const auto by_size = [&](auto field) {
      return mapped(cells, [&](const auto& cell) { return cell[index].*field; });
    };
    put_error_rates(out.at("estimator", "plugin"), sizes, by_size(&Summary::plugin));
    const auto error =
        put_error_rates(out.at("estimator", graph_name), sizes, by_size(&Summary::graph));
    const auto growth =
        put_rate(out, {"length_variance_rate", "the slope of log length_variance in log n"}, sizes,
                 by_size(&Summary::length_variance));

    const Rates theory = rates(index);
    const double gamma = gammas[index];
    const double d = as_real(dimension());
    const bool regular = d >= 2 && gamma >= 1 && gamma <= d - 1 && in_cube;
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
      return read_number(cells_formula, {}, SampleShape{n, dimension()}.variables());
    };
    const bool grows = cells_at(limit::points) > cells_at(sizes.front());
    out.judge({"rate_r2",
               "the graph's rmse_rate <= -r2; it needs gamma < d - 1, and cells that grow with n"},
              at_most(theory.r2).assuming(regular && gamma < d - 1 && grows));
  }

  Named<Distribution> law;
  std::vector<double> gammas;
  std::vector<Estimate> entropies;  // Rényi's, of the order of each γ; NaN where there is none
  std::string refusal;
  Graph graph;
  std::string graph_name;
  Node cells_formula;
  bool torus;
  Node partition;  // of the plug-in
  bool in_cube;    // whether the law lies in the unit cube
  bool uniform;    // whether it is the uniform law there
  UserBounds bounds;
};

class GraphCell {
 public:
  GraphCell(const Graphs& graphs, Plan& plan)
      : graphs_(graphs),
        draws_(graphs, graphs.law, plan.n, graphs.torus),
        m_(graphs.cells_an_axis(plan.n)) {
    if (m_ > 1 && (graphs.torus || !graphs.in_cube)) {
      graphs.cells_formula.fail(
          "cells cut the unit cube, which is not joined up; use a law on [0, 1] in each axis, and "
          "no torus");
    }
    if (std::pow(m_, draws_.d()) > 4e9)  // CellGraphs numbers them in 32 bits
      graphs.cells_formula.fail("there are more than 4e9 cells in all; use fewer on each axis");
    plan.refusal = graphs.refusal;
    graphs.bounds.require_formulas(draws_.shape().variables());
    const std::size_t d = graphs.dimension();
    const Named<Binning> bins =
        read_binning(graphs.partition, &*graphs.law, d, draws_.shape().variables());
    for (std::size_t i = 0; i < graphs.gammas.size(); ++i) {
      const double alpha = graphs.rates(i).alpha;
      const Named<Estimator> plugin{
          std::make_shared<Binned>(std::make_shared<Plugin>(alpha), bins.object),
          fmt::format("plugin(order={}) on {}", alpha, bins.identity)};
      by_gamma_.push_back({graphs.gammas[i], alpha, {plugin, "plugin", graphs.entropies[i]}});
    }
    const TaskBuilder simulation = plan.simulate(
        "lengths", draws_.workload(std::array{graphs.graph.buffers(d),
                                              by_gamma_[0].plugin.estimator->buffers(d)}));
    for (AtGamma& own : by_gamma_) {
      const std::string name = fmt::format("graph={}, cells={}, torus={}, gamma={}",
                                           graphs.graph_name, m_, graphs.torus, own.gamma);
      own.length = simulation.part(name).statistic();
      own.entropy = simulation.part("logarithm of " + name).statistic();
      simulation.time_as(graphs.graph_name, own.length);
      own.plugin.declare(simulation);
    }
    draws_.score(simulation, [this, cells = CellGraphs(), lengths = std::vector<double>()](
                                 Observation& observation, ScoreSheet& sheet) mutable {
      lengths.assign(by_gamma_.size(), 0);
      const auto add_lengths = [&](Sample& sample) {
        for (auto length = lengths.begin(); const AtGamma& own : by_gamma_)
          *length++ += sheet.wants(own.length) || sheet.wants(own.entropy)
                           ? graphs_.graph.length(sample, own.gamma)
                           : 0;
      };
      cells.for_each_cell(observation.sample(), m_, std::cref(add_lengths));
      for (auto length = lengths.begin(); const AtGamma& own : by_gamma_) {
        const double normalized = *length++ / std::pow(draws_.n(), own.alpha);
        sheet.put(own.length, normalized);
        sheet.put(own.entropy, std::log(normalized) / (1 - own.alpha));
        if (sheet.wants(own.plugin.stored))
          own.plugin.score(sheet, own.plugin.estimator->apply_or_fail(observation));
      }
    });
  }

  std::vector<Summary> report(const Outcomes& found, const Recorder& cell) const {
    if (m_ > 1) cell.put({"cells_per_axis", "m, of the partition approximation"}, as_real(m_));
    const BoundJudge bounds(graphs_.bounds, cell);
    std::vector<Summary> summaries = mapped(by_gamma_, [&](const AtGamma& own) {
      return report_gamma(own, found, bounds.out().at("gamma", own.gamma));
    });
    bounds.judge(draws_.shape().variables());
    return summaries;
  }

  Replay replay(std::int64_t realization) const { return draws_.replay(realization); }

 private:
  struct AtGamma {
    double gamma;
    double alpha;
    ScoredEstimator plugin;
    Statistic length{};   // L/n^α
    Statistic entropy{};  // its logarithm over 1 − α, which fails for a length of zero
  };

  Summary report_gamma(const AtGamma& own, const Outcomes& found, const Recorder& out) const {
    const double n = draws_.n();
    const double d = draws_.d();
    const double power = 1 - own.alpha;
    const Estimate beta = graphs_.graph.constant(graphs_.dimension(), own.gamma);
    const ErrorSummary plugin = own.plugin.errors(found);
    const ErrorSummary graph(
        found, own.entropy, -std::log(beta.value) / power - own.plugin.truth.value,
        std::hypot(found.shared(beta.se / beta.value / power), found.shared(own.plugin.truth.se)));
    plugin.put(own.plugin.place(out));
    graph.put(out.at("estimator", graphs_.graph_name));

    const double k = as_real(graphs_.graph.k);
    const bool solved =
        found.has(own.length) && graphs_.uniform && graphs_.torus && k > 0 && wraps_seldom(n, d, k);
    const double exact =
        solved ? beta.value * std::exp(power * std::log(n) + log_beta(n, own.gamma / d) -
                                       log_gamma(own.gamma / d))
               : missing;
    const Moments lengths = found[own.length];
    put_with_exact(out, {"normalized_length", "the mean of L/n^alpha"},
                   {lengths.mean(), too_few_if_near_normal(lengths.count())}, exact);
    const Estimate variance = lengths.variance().scaled(std::pow(n, 2 * own.alpha));
    out.put({"length_variance", "the variance of L"}, variance);
    return {graph.trend, plugin.trend, variance};
  }

  const Graphs& graphs_;
  PointDraws draws_;
  std::int64_t m_;
  std::vector<AtGamma> by_gamma_;
};

const Registry<Experiment>::Add entropic_graphs_experiment(
    {{"entropic_graphs",
      "Renyi's entropy from the lengths of graphs, after Hero",
      {{"distribution", "", "the law to sample"},
       {"n", "", "a grid of sample sizes"},
       {"graph", "mst", "mst, or {type: knn_graph, k: K}", InKey::never},
       {"gamma", "1", "a grid of powers of the edges' lengths, between 0 and d", InKey::never},
       {"cells", "1",
        "m, which may be a formula in n: sum the graphs on m^d cells of the unit cube",
        InKey::never},
       {"torus", "false", "whether opposite faces of the unit cube are joined", InKey::never},
       {"partition", "", "the bins of the plug-in to compare with; by default n^(1/(d+2)) an axis",
        InKey::never},
       UserBounds::parameter()}},
     {"n", "gamma"},
     {{{"alpha", "truth", "beta", "normalized_length_limit", "r1", "r2", "length_variance_rate"}},
      {{"cells_per_axis", "normalized_length", "normalized_length_exact", "length_variance"}},
      {{"bias", "rmse", "failures"}},
      {{"rmse_rate", "bias_rate", "variance_rate"}}},
     {"distribution: {type: beta, a: 2, b: 2, dimension: 2}", "n: {from: 128, to: 2048, factor: 2}",
      "graph: mst", "gamma: 1", "realizations: 200"},
     series_of<Graphs, GraphCell>});

}  // namespace
}  // namespace entrosim::entropic_graphs
