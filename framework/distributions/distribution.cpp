#include "distributions/distribution.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "distributions/numerical.hpp"
#include "distributions/product.hpp"
#include "distributions/quadrature.hpp"
#include "geometry/partition.hpp"
#include "information/entropy.hpp"

namespace entrosim {
namespace {

/// A list of probabilities is short for a categorical law.
Node as_categorical(const Node& list) {
  const Node& first = list.items().front();
  if (first.find("type") || first.is_list() ||
      Registry<DistributionKind>::all().contains(first.text)) {
    list.fail(fmt::format(
        "'{0}' is one law; compare several with 'cases', or with sweep: {{{0}: [...]}}", list.key));
  }
  Node law = Node::map(list.key, list.where);
  law.put(Node::scalar("type", "categorical", list.where));
  law.children.emplace_back(list).key = "probabilities";
  return law;
}

DistributionPtr read_truncation(Arguments& arguments, const DistributionPtr& law) {
  const Node& node = arguments.node("truncate");
  const Box box = read_box(node, law->dimension(), Allowed::with_infinities());
  std::vector<double> ends;
  for (const Interval side : box) ends.insert(ends.end(), {side.low, side.high});
  arguments.remember("truncate", list_text(ends));
  if (intersection(box, law->support()) == law->support()) return law;
  if (!law->has_mass_in(box))
    node.fail("the distribution has no mass there; truncate to where it has some");
  return node.locate([&] { return law->truncated(box); });
}

}  // namespace

bool Distribution::has_mass_in(BoxView box) const {
  return has_volume(intersection(box, support_));
}

double Distribution::renyi(double order) const { return renyi_by_quadrature(*this, order); }

double Distribution::tsallis(double order) const { return tsallis_from_renyi(renyi(order), order); }

double Distribution::least_density(BoxView box) const { return search_least_density(*this, box); }

std::vector<Parameter> DistributionKind::common_parameters() {
  return {
      {"type", "", "the name of the distribution"},
      {"truncate", "", "[a, b], or one such pair for each axis: the law given that it lies there"},
      {"dimension", "1", "the number of independent copies"}};
}

NamedLaw read_distribution(const Node& node) {
  if (node.is_list()) return read_distribution(as_categorical(node));
  const DistributionKind& family = Registry<DistributionKind>::find(node);
  Arguments arguments(node, family.about.name, family.about.parameters);
  return node.locate([&] {
    DistributionPtr law = family.make(arguments);
    const std::int64_t copies = read_integer(arguments.node("dimension"), 1, limit::dimension);
    if (copies > 1) {
      arguments.remember("dimension", std::to_string(copies));
      law = product_of(std::vector<DistributionPtr>(static_cast<std::size_t>(copies), law));
    }
    if (arguments.has("truncate")) law = read_truncation(arguments, law);
    return NamedLaw{law, arguments.identity()};
  });
}

std::vector<DistributionPtr> read_distributions(Arguments& arguments, const std::string& name) {
  std::vector<DistributionPtr> laws;
  std::vector<std::string> identities;
  for (const Node& item : arguments.node(name).items()) {
    NamedLaw named = read_distribution(item);
    laws.push_back(std::move(named.law));
    identities.push_back(std::move(named.identity));
  }
  arguments.remember(name, "[" + join(identities, ", ") + "]");
  return laws;
}

}  // namespace entrosim
