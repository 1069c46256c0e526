#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "app/commands.hpp"
#include "engine/experiment.hpp"

namespace entrosim {

void InitCommand::execute() const {
  const Experiment& chosen = Registry<Experiment>::find(Node::scalar("experiment", experiment, {}));
  std::cout << fmt::format(
      "# A study of {}.\n# Run it with 'entrosim run FILE'; 'entrosim list' has the names that it "
      "may use.\n"
      "experiment: {}\n",
      chosen.about.help, experiment);
  for (const Parameter& parameter : chosen.about.parameters) {
    if (parameter.name == "experiment") continue;
    const auto given = std::ranges::find_if(chosen.example, [&](const std::string& line) {
      return line.starts_with(parameter.name + ":");
    });
    const std::string line =
        given != chosen.example.end()
            ? *given
            : fmt::format("# {}: {}", parameter.name,
                          parameter.fallback.empty() ? "..." : parameter.fallback);
    std::cout << fmt::format("\n# {}\n{}\n", parameter.help, line);
  }
}

}  // namespace entrosim
