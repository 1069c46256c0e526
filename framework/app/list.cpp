#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <iostream>

#include "app/commands.hpp"
#include "binning/law_bins.hpp"
#include "core/text.hpp"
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

void print_overview(const Section& section) {
  const auto names = [](const std::vector<Parameter>& parameters) {
    std::vector<std::string> words(parameters.size());
    std::ranges::transform(parameters, words.begin(), with_default);
    return join(words, ", ");
  };
  std::cout << section.title
            << (section.common.empty() ? "" : " (all take " + names(section.common) + ")") << "\n";
  for (const Description& about : section.components) {
    std::cout << hanging(
        about.name,
        about.help + (about.parameters.empty() ? "" : " [" + names(about.parameters) + "]"));
  }
  std::cout << "\n";
}

void print_details(const Description& about, const Section& section) {
  std::cout << about.name << ": " << about.help << "\n";
  for (const auto* parameters : {&about.parameters, &section.common}) {
    if (!parameters->empty()) std::cout << "\n";
    for (const Parameter& parameter : *parameters)
      std::cout << hanging(with_default(parameter), parameter.help);
  }
}

void print_markdown(const Section& section) {
  const auto cell = [](const std::string& text) {
    return join(split(join(split(text, "|"), "\\|"), "*"), "\\*");
  };
  const auto row = [&](const std::string& name, const std::string& help,
                       const std::vector<Parameter>& parameters) {
    std::vector<std::string> lines;
    for (const Parameter& parameter : parameters)
      lines.push_back(fmt::format("`{}`: {}", with_default(parameter), cell(parameter.help)));
    std::cout << fmt::format("| {} | {} | {} |\n", name, cell(help), join(lines, "<br>"));
  };
  std::cout << fmt::format(
      "\n## {}\n\n| Name | What it is | Parameters, with their defaults |\n|---|---|---|\n",
      section.title);
  for (const Description& about : section.components)
    row("`" + about.name + "`", about.help, about.parameters);
  if (!section.common.empty()) row("all", "", section.common);
}

}  // namespace

void ListCommand::execute() const {
  const std::vector<Section> sections{
      section_of<Experiment>("Experiments"),
      section_of<DistributionKind>("Distributions"),
      section_of<Method>("Estimators"),
      {"Partitions",
       {{"partition", "the bins; a list of these gives each axis its own", partition_parameters()}},
       {}}};
  if (name.empty()) {
    if (markdown)
      std::cout << "# Components\n\nThis page is the output of `entrosim list --markdown`.\n";
    std::ranges::for_each(sections, markdown ? print_markdown : print_overview);
    if (!markdown) std::cout << "'entrosim list NAME' explains one.\n";
    return;
  }
  std::vector<Description> known;
  for (const Section& section : sections) {
    for (const Description& about : section.components) {
      if (about.name == name) return print_details(about, section);
      known.push_back(about);
    }
    if (boost::iequals(section.title, name) || boost::iequals(section.title, name + "s"))
      return (markdown ? print_markdown : print_overview)(section);
  }
  throw InputError(
      fmt::format("there is no component '{}'; {}", name, nearest_component(name, known)));
}

}  // namespace entrosim
