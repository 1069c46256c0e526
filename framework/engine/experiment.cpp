#include "engine/experiment.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace entrosim {

const Tally* Outcomes::tally(const std::string& task, std::size_t part) const {
  const auto found = tasks_.find(task);
  if (found == tasks_.end() || found->second.at(part).tally.realizations() == 0) return nullptr;
  return &found->second[part].tally;
}

const std::vector<double>* Outcomes::values(const std::string& task, std::size_t part) const {
  const auto found = tasks_.find(task);
  if (found == tasks_.end()) return nullptr;
  const auto& values = found->second.at(part).values;
  return values ? &*values : nullptr;
}

std::vector<Parameter> Experiment::common_parameters() {
  return {{"realizations", "", "how many to simulate in each cell, such as 1e6"},
          {"methods", "",
           "any of monte_carlo, exact and importance; by default the first, and exact where it is "
           "cheap"},
          {"seed", "0", "a whole number that fixes all randomness"},
          {"units", "nats", "nats or bits"},
          {"experiment", "histogram", "the kind of study"},
          {"cases", "", "named groups of settings, each on top of the shared ones"},
          {"sweep", "", "keys to vary, each with a list or grid of values"}};
}

CommonSettings::CommonSettings(Arguments& arguments, const std::vector<std::string>& methods,
                               std::size_t defaults)
    : seed(fmt::format("seed={}", arguments.integer("seed", 0, (std::int64_t{1} << 53) - 1))) {
  const bool chosen = arguments.has("methods");
  std::vector<std::string> used = methods;
  used.resize(chosen ? 0 : std::min(defaults, methods.size()));
  if (chosen) {
    for (const Node& method : arguments.node("methods").items())
      used.push_back(read_choice(method, methods));
  }
  for (const std::string& method : used) {
    monte_carlo = monte_carlo || method == "monte_carlo";
    importance = importance || method == "importance";
    if (method == "exact") exact = chosen ? Exact::always : Exact::if_cheap;
  }
  if (monte_carlo || importance || arguments.has("realizations")) {
    realizations = arguments.integer("realizations", 1, limit::realizations);
  }
  if (arguments.choice("units", {"nats", "bits"}) == "bits") nats_per_unit = std::numbers::ln2;
}

bool CommonSettings::runs_exact(double operations) const {
  return (exact == Exact::always && operations < infinity) ||
         (exact == Exact::if_cheap && operations <= 2e8);
}

void CommonSettings::note_if_costly(double operations, const Recorder& out) const {
  if (exact == Exact::never || runs_exact(operations)) return;
  out.note(operations < infinity ? "exact values are left out, as they are costly here; naming "
                                   "exact in 'methods' asks for them"
                                 : "exact values are left out, as they are out of reach here");
}

std::vector<std::int64_t> read_sizes(Arguments& arguments, std::int64_t least, std::int64_t most) {
  return read_integer_grid(arguments.node("n"), least, most);
}

Axis numbered_axis(std::string name, std::size_t count) {
  Axis axis{std::move(name), {}};
  while (axis.labels.size() < count) axis.labels.emplace_back(std::ssize(axis.labels) + 1);
  return axis;
}

std::vector<std::string> parts_of(std::string_view name, std::span<const double> values) {
  std::vector<std::string> parts;
  for (const double value : values) parts.push_back(fmt::format("{}={}", name, number_text(value)));
  return parts;
}

}  // namespace entrosim
