#include "estimators/points/graphs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "estimators/points/mst_constant.hpp"
#include "estimators/points/neighbours.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

double powered(double length, double gamma) {
  return gamma == 1 ? length : gamma == 2 ? length * length : std::pow(length, gamma);
}

const Parameter gamma_parameter{
    "gamma", "1", "the power of each edge's length, between 0 and d; the order is 1 - gamma/d"};

const Registry<Method>::Add mst_method(
    {{"mst", "Renyi's entropy from the length of the minimal spanning tree", {gamma_parameter}},
     [](Arguments& arguments) { return std::make_shared<GraphEstimator>(Graph{}, arguments); }});

const Registry<Method>::Add knn_graph_method(
    {{"knn_graph",
      "Renyi's entropy from the length of the nearest-neighbour graph",
      {gamma_parameter, {"k", "1", "the edges from each point"}}},
     [](Arguments& arguments) {
       return std::make_shared<GraphEstimator>(Graph{read_neighbour_count(arguments)}, arguments);
     }});

}  // namespace

double Graph::length(Sample& sample, double gamma) const {
  double sum = 0;
  if (k == 0) {
    for (const Edge& edge : sample.spanning_tree()) sum += powered(edge.length, gamma);
  }
  sample.expect_neighbours(k);
  for (std::size_t j = 1; j <= k && j < sample.size(); ++j) {
    for (const double distance : sample.neighbour_distances(j)) sum += powered(distance, gamma);
  }
  return sum;
}

Estimate Graph::constant(std::size_t dimension, double gamma) const {
  if (k == 0) return mst_constant(dimension, gamma);
  // V_d^(−γ/d)·Σ_{j ≤ k} Γ(j + γ/d)/Γ(j); the sum telescopes.
  const double power = gamma / static_cast<double>(dimension);
  const auto count = static_cast<double>(k);
  return {std::exp(log_gamma(count + 1 + power) - log_gamma(count) -
                   power * log_ball_volume(static_cast<double>(dimension))) /
          (1 + power)};
}

void Graph::require_constant(std::size_t dimension) const {
  if (k > 0 || dimension <= most_mst_dimensions) return;
  throw ValueError(
      fmt::format("the tree's constant cannot be simulated beyond {} dimensions; use knn_graph, "
                  "whose constant is exact",
                  most_mst_dimensions));
}

Buffers Graph::buffers(double dimension) const {
  return k == 0 ? Buffers{{"spanning tree", 12 * dimension + 75}} : neighbour_buffers(dimension, k);
}

double Graph::cost(double n, double dimension) const {
  return std::min((k == 0 ? 80 : 30) * std::pow(1.9, dimension), 30 + 0.15 * dimension * n);
}

GraphEstimator::GraphEstimator(Graph graph, Arguments& arguments)
    : graph_(graph),
      dimension_(static_cast<std::size_t>(arguments.variable("d"))),
      gamma_(arguments.number("gamma", Allowed::between(0, arguments.variable("d")))),
      cost_(graph.cost(arguments.variable("n"), arguments.variable("d"))) {
  if (arguments.variable("n") < 2) arguments.fail("a graph needs at least 2 points; use more");
  graph.require_constant(dimension_);
}

const Estimate& GraphEstimator::constant() const {
  return constant_.get([&] { return graph_.constant(dimension_, gamma_); });
}

double GraphEstimator::constant_error() const {
  return std::isnan(constant().se) ? 0 : constant().se / constant().value / (1 - order());
}

double GraphEstimator::estimate(Sample& sample) const {
  const double length = graph_.length(sample, gamma_);
  if (!std::isnormal(length)) {
    if (graph_.length(sample, 1) == 0)
      throw TieError(
          "every edge joins tied points, so the graph has length zero; use distinct points");
    throw ValueError("the graph's length is beyond the range of doubles; rescale the data");
  }
  return (std::log(length / constant().value) -
          order() * std::log(static_cast<double>(sample.size()))) /
         (1 - order());
}

std::vector<std::pair<std::string, double>> GraphEstimator::details(Sample& sample) const {
  std::vector<std::pair<std::string, double>> found{{"length", graph_.length(sample, gamma_)}};
  if (const auto tied = std::ranges::count(sample.neighbour_distances(1), 0.0); tied > 0)
    found.emplace_back("tied_points", static_cast<double>(tied));
  return found;
}

}  // namespace entrosim
