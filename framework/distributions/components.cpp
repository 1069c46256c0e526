#include "distributions/components.hpp"

#include <fmt/format.h>

#include "config/overrides.hpp"
#include "core/limits.hpp"
#include "distributions/quantiles.hpp"
#include "distributions/registry.hpp"

namespace entrosim {
namespace {

/// The list of components, each in the dimension that the mixture's `size` says.
Node sized_components(Arguments& arguments) {
  Node list = Node::list("components", arguments.node("components").where);
  for (const Node& item : arguments.node("components").items()) list.children.push_back(item);
  if (!arguments.has("size")) return list;
  const Node& size = arguments.node("size");
  read_integer(size, 1, limit::dimension);
  for (Node& item : list.children) {
    if (const Node* own = item.find("d"))
      own->fail("the mixture already gives each component its 'd'; keep one");
    set_path(item, "d", size, size.key_where);
  }
  return list;
}

}  // namespace

Components::Components(const std::vector<DistributionPtr>& laws,
                       const std::vector<double>& weights) {
  if (laws.empty()) throw ValueError("the list of laws is empty; give at least one");
  if (weights.size() != laws.size()) {
    throw ValueError(fmt::format("there are {} weights for {} components; give one for each",
                                 weights.size(), laws.size()),
                     "weights");
  }
  checked("the sum of the weights", sum_of(weights), Allowed::from_to(1 - 1e-9, 1 + 1e-9));
  for (std::size_t i = 0; i < laws.size(); ++i) {
    if (laws[i]->dimension() != laws[0]->dimension())
      throw ValueError("the components differ in dimension; give them all the same");
    if (checked("weights", weights[i], Allowed::at_least(0)) == 0) continue;
    laws_.push_back(laws[i]);
    weights_.push_back(weights[i]);
    numbers_.push_back(as_real(i + 1));
  }
  choice_.emplace(weights_);
}

std::pair<std::vector<DistributionPtr>, std::vector<double>> Components::read(
    Arguments& arguments) {
  const std::vector<DistributionPtr> laws =
      read_distributions(arguments, sized_components(arguments));
  return {laws, arguments.has("weights") ? arguments.weights("weights")
                                         : std::vector(laws.size(), 1 / as_real(laws.size()))};
}

std::vector<Parameter> Components::parameters() {
  return {
      {"components", "", "a list of distributions"},
      {"weights", "", "a list, divided by its sum; by default equal"},
      {"size", "", "the dimension of every component, so that one key can sweep it", InKey::never}};
}

double Components::rarest() const {
  double least = 1;
  for (std::size_t i = 0; i < size(); ++i)
    least = std::min(least, weights_[i] * laws_[i]->rarest_component());
  return least;
}

void Components::sample(RandomEngine& engine, std::span<double> points, bool labelled) const {
  const std::size_t d = dimension();
  const std::size_t width = labelled ? d + 1 : d;
  std::vector<std::vector<double*>> places(size());
  std::vector<double> own;
  while (!points.empty()) {
    for (std::size_t i = 0; i < points_at_once && !points.empty();
         ++i, points = points.subspan(width))
      places[choice_->pick(engine())].push_back(points.data());
    for (std::size_t c = 0; c < size(); ++c) {
      own.resize(places[c].size() * d);
      draw_points(*laws_[c], engine, own);
      for (auto x = own.begin(); double* place : places[c]) {
        if (labelled) *place++ = numbers_[c];
        for (std::size_t axis = 0; axis < d; ++axis) place[axis] = *x++;
      }
      places[c].clear();
    }
  }
}

}  // namespace entrosim
