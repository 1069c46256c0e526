#include "engine/settings.hpp"

#include <numbers>

#include "core/limits.hpp"
#include "core/phrase.hpp"

namespace entrosim {

Precision::Precision(const Node& node) {
  static const std::vector<Parameter> parameters{
      {"quantity", "", "the name of a simulated result"},
      {"relative", "", "its standard error as a share of it"},
      {"absolute", "", "its standard error"}};
  if (!node.is_map())
    node.fail("say which result is to be precise, as in {quantity: rmse, relative: 0.01}");
  Arguments arguments(node, "precision", parameters);
  quantity = arguments.node("quantity").word();
  where = arguments.node("quantity").where;
  if (arguments.has("relative")) relative = arguments.number("relative", Allowed::between(0, 0.5));
  if (arguments.has("absolute")) absolute = arguments.number("absolute", positive);
  if (relative == 0 && absolute == 0)
    node.fail("the precision has no goal; add 'relative' or 'absolute', as in relative: 0.01");
}

CommonSettings::CommonSettings(Arguments& arguments, Methods offered, std::int64_t least_n,
                               std::int64_t most_n)
    : seed("seed=" + std::to_string(arguments.integer("seed", 0, (std::int64_t{1} << 53) - 1))),
      sizes(read_integer_grid(arguments.node("n"), least_n, most_n)) {
  if (arguments.has("methods")) {
    std::vector<std::string> methods{"monte_carlo"};
    if (offered >= Methods::with_exact) methods.emplace_back("exact");
    if (offered == Methods::with_importance) methods.emplace_back("importance");
    for (const Node& item : arguments.node("methods").items()) {
      const std::string_view method = read_choice(item, methods);
      monte_carlo = monte_carlo || method == "monte_carlo";
      importance = importance || method == "importance";
      if (method == "exact") exact = Exact::always;
    }
  } else {
    monte_carlo = true;
    if (offered >= Methods::with_exact) exact = Exact::if_cheap;
  }
  if (monte_carlo || importance || arguments.has("realizations")) {
    realizations = arguments.integer("realizations", 1, limit::realizations);
  }
  if (arguments.has("precision") && (monte_carlo || importance))
    precision.emplace(arguments.node("precision"));
  static const std::vector<std::string> units{"nats", "bits"};
  if (arguments.choice("units", units) == "bits") nats_per_unit = std::numbers::ln2;
}

bool CommonSettings::runs_exact(double operations) const {
  constexpr double cheap = 2e8;  // a fraction of a second
  return (exact == Exact::always && operations < infinity) ||
         (exact == Exact::if_cheap && operations <= cheap);
}

void CommonSettings::note_if_costly(double operations, const Recorder& out) const {
  if (exact == Exact::never || runs_exact(operations)) return;
  out.note(operations < infinity ? "exact values are left out, as they are costly here; naming "
                                   "exact in 'methods' asks for them"
                                 : "exact values are left out, as they are out of reach here");
}

Stream CommonSettings::stream(const Key& key, const std::string& purpose) const {
  return Stream(Phrase{key.text(seed), "; ", purpose});
}

}  // namespace entrosim
