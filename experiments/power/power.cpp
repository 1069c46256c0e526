#include <fmt/format.h>

#include "config/yaml.hpp"
#include "core/limits.hpp"
#include "power/cell.hpp"

namespace entrosim::power {

namespace {

constexpr std::int64_t most_alternatives = 1000;

/// A list of numbers is one law, with those probabilities.
bool is_number(const Node& node) {
  try {
    read_number(node);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::string type_name(const Node& law) {
  return law.is_list() ? yaml_line(law) : type_of(law, "distribution").text;
}

std::string name_among(const Node& law, std::span<const std::string> types) {
  std::string type = type_name(law);
  if (!law.is_map() || std::ranges::count(types, type) == 1) return type;
  std::vector<std::string> parameters;
  for (const Node& entry : law.children) {
    if (entry.key != "type") parameters.push_back(entry.key + "=" + yaml_line(entry));
  }
  return parameters.empty() ? type : fmt::format("{}({})", type, join(parameters, ", "));
}

/// From a map of names to laws, a list of laws, or one law. A law without a name is called by its
/// type, with its parameters if another has that type.
std::vector<Alternative> read_alternatives(const Node& node) {
  if (!node.is_scalar() && node.children.empty()) return {};
  const bool named = node.is_map() && !node.find("type");
  const bool several = named || (node.is_list() && !is_number(node.children[0]));
  const std::span<const Node> laws = several ? std::span(node.children) : std::span(&node, 1);
  if (std::ssize(laws) > most_alternatives) {
    node.fail(fmt::format("there are more than {}; list fewer, or sweep a parameter of one",
                          counted(most_alternatives, "alternative")));
  }
  const std::vector<std::string> types = mapped(laws, type_name);
  std::vector<Alternative> all;
  for (const Node& law : laws) {
    std::string name = named ? law.key : name_among(law, types);
    if (name.empty()) law.fail("the alternative's name is empty; give one");
    if (find_by(all, &Alternative::name, name))
      law.fail(fmt::format("the alternative '{}' is listed twice; remove one", name));
    all.push_back({std::move(name), SampledLaw(law)});
  }
  return all;
}

}  // namespace

Power::Power(Arguments& arguments)
    : CommonSettings(arguments, Methods::monte_carlo, 1, limit::sample_size),
      hypothesis(arguments.node("hypothesis")),
      for_alternatives(*this),
      estimators(arguments, *this),
      statistic(arguments.node("statistic"), nats_per_unit),
      rejects_above(arguments.choice("reject", {"below", "above"}) == "above"),
      levels(read_grid(arguments.node("level"), Allowed::between(0, 1))) {
  arguments.remember("hypothesis", hypothesis.identity);
  arguments.remember("statistic", statistic.identity());
  for_alternatives.seed += "; alternatives";
  if (arguments.has("alternatives"))
    alternatives = read_alternatives(arguments.node("alternatives"));

  const std::size_t d = hypothesis->dimension();
  if (d > 1 && !statistic.summaries().empty()) {
    arguments.node("statistic")
        .fail(fmt::format("mean, sd, min and max are for one dimension, and the hypothesis has {}; "
                          "use only estimate and n",
                          d));
  }
  hypothesis.require_fits(sizes, arguments.node("n"));
  for (const auto& [name, law] : alternatives) {
    law.require_fits(sizes, arguments.node("n"));
    if (law->dimension() == d) continue;
    throw InputError(law.where, fmt::format("the alternative '{}' has {}, and the hypothesis {}; "
                                            "give them the same",
                                            name, counted(law->dimension(), "dimension"), d));
  }
  using enum Boundable::Range;
  static const std::vector<Boundable> boundable{
      {{"estimator", "n", "level"}, any, {"critical_value"}},
      {{"estimator", "n", "level"}, probability, {"size"}},
      {{"estimator", "n", "alternative", "level"}, probability, {"power"}, "alternatives"}};
  bounds = {arguments, *this, boundable, d};
}

std::vector<Axis> Power::axes() const {
  return {estimators.axis(), axis_of("alternative", mapped(alternatives, &Alternative::name)),
          axis_of("n", sizes), axis_of("level", levels)};
}

void Power::conclude(std::span<const std::monostate> /*cells*/, const Recorder& out) const {
  if (statistic.takes_bits())
    out.note("the statistic gets the estimate in bits, so exp(H) of a paper is 2^estimate there");
}

namespace {

const Registry<Experiment>::Add power_experiment(
    {{"power",
      "critical values and power of a test of fit whose statistic rests on an estimate",
      {{"hypothesis", "", "the law that is tested"},
       {"alternatives", "", "the laws to find the power against: a map of names to laws, or a list",
        InKey::never},
       {"estimators", "", "a list of estimators, each of which gives a test", InKey::never},
       {"partition", "", "the bins for estimators of counts that have none of their own",
        InKey::never},
       {"statistic", "estimate",
        "a formula in estimate, n and the sample's mean, sd (divisor n), min and max"},
       {"reject", "below", "below or above: the side of the critical value that rejects",
        InKey::never},
       {"level", "0.05", "a grid of levels, which the chance of a false rejection does not exceed",
        InKey::never},
       {"n", "", "a grid of sample sizes"},
       UserBounds::parameter()}},
     {"n", "level"},
     {{{"critical_value"}, "level"}, {{"size"}, "level"}, {{"power"}, "alternative"}},
     {"hypothesis: normal",
      "alternatives: {exponential: exponential, cauchy: {type: student_t, df: 1}}",
      "estimators: [{type: vasicek, m: 3}]", "statistic: exp(estimate)/sd", "reject: below",
      "level: [0.01, 0.05]", "n: [10, 20, 50]", "realizations: 1e5"},
     series_of<Power, PowerCell>});

}  // namespace

}  // namespace entrosim::power
