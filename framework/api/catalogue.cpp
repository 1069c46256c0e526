#include "api/catalogue.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "binning/read_partition.hpp"
#include "distributions/registry.hpp"
#include "engine/experiment.hpp"
#include "estimators/estimator.hpp"
#include "report/grid.hpp"

namespace entrosim {
namespace {

/// The registered components of one kind.
struct Section {
  std::string title;
  std::vector<Description> components;  // each without the common parameters
  std::vector<Parameter> common;
};

template <class Entry>
Section section_of(std::string title) {
  Section section{std::move(title), {}, Entry::common_parameters()};
  for (const auto& entry : Registry<Entry>::all()) {
    Description& about = section.components.emplace_back(entry.second.about);
    about.parameters.resize(about.parameters.size() - section.common.size());
  }
  std::erase_if(section.common,
                [](const Parameter& parameter) { return parameter.name == "type"; });
  return section;
}

std::string with_default(const Parameter& parameter) {
  return parameter.fallback.empty() ? parameter.name : parameter.name + "=" + parameter.fallback;
}

std::string hanging(const std::string& head, const std::string& text) {
  constexpr std::size_t indent = 24;
  return fmt::format("  {:<{}}{}", head + " ", indent - 2,
                     wrapped(split(text, " "), " ", indent).substr(indent));
}

void print_overview(std::ostream& out, const Section& section) {
  const auto names = [](const std::vector<Parameter>& parameters) {
    std::vector<std::string> words(parameters.size());
    std::ranges::transform(parameters, words.begin(), with_default);
    return join(words, ", ");
  };
  out << section.title
      << (section.common.empty() ? "" : " (all take " + names(section.common) + ")") << "\n";
  for (const Description& about : section.components) {
    out << hanging(
        about.name,
        about.help + (about.parameters.empty() ? "" : " [" + names(about.parameters) + "]"));
  }
  out << "\n";
}

void print_details(std::ostream& out, const Description& about, const Section& section) {
  out << about.name << ": " << about.help << "\n";
  if (!about.example.empty())
    out << fmt::format("For example: {{type: {}, {}}}\n", about.name, about.example);
  for (const auto* parameters : {&about.parameters, &section.common}) {
    if (!parameters->empty()) out << "\n";
    for (const Parameter& parameter : *parameters)
      out << hanging(with_default(parameter), parameter.help);
  }
}

void print_markdown(std::ostream& out, const Section& section) {
  const auto cell = [](const std::string& text) {
    return join(split(join(split(text, "|"), "\\|"), "*"), "\\*");
  };
  const auto row = [&](const std::string& name, const std::string& help,
                       const std::vector<Parameter>& parameters) {
    std::vector<std::string> lines;
    for (const Parameter& parameter : parameters)
      lines.push_back(fmt::format("`{}`: {}", with_default(parameter), cell(parameter.help)));
    out << fmt::format("| {} | {} | {} |\n", name, cell(help), join(lines, "<br>"));
  };
  out << fmt::format(
      "\n## {}\n\n| Name | What it is | Parameters, with their defaults |\n|---|---|---|\n",
      section.title);
  for (const Description& about : section.components)
    row("`" + about.name + "`", about.help, about.parameters);
  if (!section.common.empty()) row("all", "", section.common);
}

}  // namespace

void print_components(std::ostream& out, const std::string& name, bool markdown) {
  const std::vector<Section> sections{
      section_of<Experiment>("Experiments"),
      section_of<DistributionKind>("Distributions"),
      section_of<Method>("Estimators"),
      {"Partitions",
       {{"partition", "the bins; a list of these gives each axis its own", partition_parameters()}},
       {}},
      section_of<BinRuleKind>("Bin rules")};
  if (name.empty()) {
    if (markdown) out << "# Components\n\nThis page is the output of `entrosim list --markdown`.\n";
    for (const Section& section : sections)
      (markdown ? print_markdown : print_overview)(out, section);
    if (!markdown) out << "'entrosim list NAME' explains one.\n";
    return;
  }
  std::vector<Description> known;
  for (const Section& section : sections) {
    for (const Description& about : section.components) {
      if (about.name == name) return print_details(out, about, section);
      known.push_back(about);
    }
    if (boost::iequals(section.title, name) || boost::iequals(section.title, name + "s"))
      return (markdown ? print_markdown : print_overview)(out, section);
  }
  throw InputError(
      fmt::format("there is no component '{}'; {}", name, nearest_component(name, known)));
}

void print_starter_config(std::ostream& out, const std::string& experiment) {
  const Experiment& chosen = Registry<Experiment>::find(Node::scalar("experiment", experiment, {}));
  out << fmt::format(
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
    out << fmt::format("\n# {}\n{}\n", parameter.help, line);
  }
}

}  // namespace entrosim
