#include "distributions/registry.hpp"

#include <fmt/format.h>

#include "config/reuse.hpp"
#include "core/limits.hpp"
#include "distributions/outside.hpp"
#include "geometry/partition.hpp"

namespace entrosim {
namespace {

/// A list of probabilities is short for a categorical law.
Node as_categorical(const Node& list) {
  const Node& first = list.items().front();
  if (first.find("type") || first.is_list() || Outside::marking(first) ||
      Registry<DistributionKind>::all().contains(first.text)) {
    list.fail(fmt::format(
        "'{0}' is one law; compare several with 'cases', or with sweep: {{{0}: [...]}}", list.key));
  }
  Node law = Node::map(list.key, list.where);
  law.put(Node::scalar("type", "categorical", list.where));
  law.children.emplace_back(list).key = "probabilities";
  return law;
}

DistributionPtr distribution_at(const Node& node, const SamplerPtr& law) {
  if (law->as_distribution()) return distribution_of(law);
  node.fail(
      "this law can only be drawn from, as it is partly discrete, transformed or your own; use it "
      "as it is, in 'experiment: accuracy' or 'power'");
}

DistributionPtr read_truncation(Arguments& arguments, const DistributionPtr& law) {
  const Node& node = arguments.node("truncate");
  const Box box = read_box(node, law->dimension(), Allowed::with_infinities());
  std::vector<double> ends;
  for (const Interval side : box) ends.insert(ends.end(), {side.low, side.high});
  arguments.remember("truncate", list_text(ends));
  return node.locate([&] { return truncated_to(law, box); });
}

SamplerPtr read_transform(Arguments& arguments, const SamplerPtr& law) {
  const Node& node = arguments.node("transform");
  const std::vector<std::string> formulas = mapped(node.items(), &Node::word);
  arguments.remember("transform", "[" + join(mapped(formulas, without_spaces), ", ") + "]");
  return node.locate([&] { return transformed_by(law, formulas); });
}

/// With the settings that every law takes, but for those that are `own` parameters of this one.
SamplerPtr completed(SamplerPtr law, const Node& node, Arguments& arguments,
                     std::span<const std::string> own = {}) {
  const auto is_common = [&](const char* name) { return !contains(own, name); };
  if (is_common("dimension"))
    law = copies_of(law, arguments.integer<std::size_t>("dimension", 1, limit::dimension));
  if (arguments.has("truncate")) law = read_truncation(arguments, distribution_at(node, law));
  if (is_common("transform") && arguments.has("transform")) law = read_transform(arguments, law);
  return law;
}

/// One that the calling program supplies. If it has a parameter `dimension`, that is its own.
Named<Sampler> read_own_law(const Node& node, const std::string& name, OwnLaws& laws) {
  const std::vector<std::string>& own = laws.parameters(name);
  std::vector<Parameter> parameters =
      mapped(own, [](const std::string& key) { return Parameter{key, "", "", InKey::never}; });
  for (const Parameter& common : DistributionKind::common_parameters()) {
    if (!contains(own, common.name)) parameters.push_back(common);
  }
  Arguments arguments(node, name, parameters);
  return arguments.locate([&] {
    Variables given;
    for (const std::string& key : own) {
      if (arguments.has(key))
        given.emplace_back(key, arguments.number(key, Allowed::with_infinities()));
    }
    const std::shared_ptr<const OwnLaw> law = laws.at(name, given);
    const auto whole =
        completed(law->table() ? SamplerPtr(law->table()) : law, node, arguments, own);
    return Named<Sampler>{whole, law->identity() + arguments.identity().substr(name.size())};
  });
}

const DistributionKind& kind_of(const Node& node) {
  try {
    return Registry<DistributionKind>::find(node);
  } catch (const InputError& error) {
    const std::string message = error.what();
    throw InputError(message + (message.ends_with('?') ? "" : ".") +
                     " Only Python can run a law of your own: entrosim.run(CONFIG, "
                     "distributions={...})");
  }
}

/// The law with its `d` given as `key`, the setting by which it gets that many coordinates.
Named<Sampler> read_in_d_dimensions(const Node& node, const std::string& key) {
  const Node& d = *node.find("d");
  const auto wanted = static_cast<std::size_t>(read_integer(d, 1, limit::dimension));
  if (const Node* own = node.find(key))
    own->fail(fmt::format("'d', or a mixture's 'size', already sets this '{}'; keep one", key));
  Node spelled_out = node;
  spelled_out.find("d")->key = key;
  Named<Sampler> law = read_sampler(spelled_out);
  if (law->dimension() == wanted) return law;
  d.fail(fmt::format(
      "the law has several coordinates of its own, so it would have {} and not {}; remove this "
      "setting, or give 'dimension' for independent copies",
      law->dimension(), wanted));
}

Named<Sampler> make_sampler(const Node& node) {
  if (node.is_list()) return read_sampler(as_categorical(node));
  const Node& type = type_of(node, DistributionKind::kind);
  // A name that was given a parameter by a sweep has become a map, which keeps its mark.
  for (Outside* outside : {Outside::marking(type), Outside::marking(node)}) {
    if (!outside || !outside->own_laws.has(type.text)) continue;
    return node.find("d") && !contains(outside->own_laws.parameters(type.text), "d")
               ? read_in_d_dimensions(node, "dimension")
               : read_own_law(node, type.text, outside->own_laws);
  }
  const DistributionKind& kind = kind_of(node);
  if (node.find("d")) {
    // Any other law's `size` is that of its alphabet.
    const bool is_joint =
        kind.about.name == "mixture" || kind.about.name.starts_with("multivariate_");
    return read_in_d_dimensions(node, is_joint ? "size" : "dimension");
  }
  Arguments arguments(node, kind.about.name, kind.about.parameters);
  return arguments.locate([&] {
    const SamplerPtr law = completed(kind.make(arguments), node, arguments);
    if (kind.revision > 0) arguments.remember("revision", std::to_string(kind.revision));
    return Named<Sampler>{law, arguments.identity()};
  });
}

}  // namespace

std::vector<Parameter> DistributionKind::common_parameters() {
  return {
      {"type", "", "the name of the distribution", InKey::never},
      {"truncate", "", "[a, b], or one such pair for each axis: the law given that it lies there"},
      {"dimension", "1", "the number of independent copies", InKey::unless_default},
      {"transform", "",
       "a strictly monotone formula in x, or one for each axis, that the points go through last",
       InKey::unless_default},
      {"d", "",
       "the number of coordinates: the size of a mixture or a multivariate law, and otherwise "
       "the dimension",
       InKey::never}};
}

Named<Sampler> read_sampler(const Node& node) {
  return RecentComponents::reused({node, {}}, [&] {
    Named<Sampler> law = make_sampler(node);
    law->set_key(law.identity);
    return law;
  });
}

Named<Distribution> read_distribution(const Node& node) {
  auto [law, identity] = read_sampler(node);
  return {distribution_at(node, law), std::move(identity)};
}

Named<Distribution> read_distribution(Arguments& arguments, const std::string& name) {
  Named<Distribution> law = read_distribution(arguments.node(name));
  arguments.remember(name, law.identity);
  return law;
}

std::vector<DistributionPtr> read_distributions(Arguments& arguments, const Node& list) {
  std::vector<DistributionPtr> laws;
  for (const SamplerPtr& law : read_samplers(arguments, list))
    laws.push_back(distribution_at(list.items()[laws.size()], law));
  return laws;
}

std::vector<SamplerPtr> read_samplers(Arguments& arguments, const Node& list) {
  const std::vector<Named<Sampler>> laws = mapped(list.items(), read_sampler);
  arguments.remember(list.key, "[" + join(mapped(laws, &Named<Sampler>::identity), ", ") + "]");
  return mapped(laws, &Named<Sampler>::object);
}

double read_scale_or_rate(Arguments& arguments, const std::string& name) {
  const bool is_rate = arguments.one_of({name, "rate"}) == "rate";
  const double scale = is_rate ? 1 / arguments.number("rate", positive) : arguments.number(name);
  arguments.remember(name, number_text(scale));
  return scale;
}

}  // namespace entrosim
