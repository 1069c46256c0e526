#include "api/catalogue.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "api/account_text.hpp"
#include "api/sections.hpp"
#include "engine/experiment.hpp"
#include "report/grid.hpp"

namespace entrosim {
namespace {

/// Stands for all estimators and bin rules, each in full.
constexpr std::string_view reference_name = "reference";

std::string hanging(const std::string& head, const std::string& text) {
  constexpr std::size_t indent = 24;
  return fmt::format("  {:<{}}{}", head + " ", indent - 2, paragraph(text, indent).substr(indent));
}

void print_overview(std::ostream& out, const Section& section) {
  const auto names = [](const std::vector<Parameter>& parameters) {
    return join(mapped(parameters, with_default), ", ");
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

void print_passages(std::ostream& out, std::string_view heading, std::string_view text) {
  out << "\n" << heading;
  for (const Passage& passage : passages_of(text)) {
    out << "\n"
        << (passage.displayed
                ? "      " + boost::replace_all_copy(passage.text, "\n", "\n      ") + "\n"
                : paragraph(passage.text));
  }
}

void print_account(std::ostream& out, const Description& about, std::string_view preface) {
  std::string all(preface);
  for (const auto& [heading, text] : parts_of(about.account)) {
    print_passages(out, heading, text);
    if (text != about.account.source) (all += "\n") += text;  // where a D may be an initial
  }
  if (!preface.empty()) print_passages(out, "Setting", preface);
  const std::vector<Symbol> symbols = notation_in(all, about.parameters);
  if (!symbols.empty()) out << "\nNotation, unless defined above\n";
  for (const Symbol& symbol : symbols)
    out << hanging(std::string(symbol.sign), std::string(symbol.meaning));
}

void print_details(std::ostream& out, const Description& about, const Section& section) {
  out << about.name << (section.qualifier.empty() ? "" : fmt::format(" ({})", section.qualifier))
      << ": " << about.help << "\n";
  if (!about.example.empty())
    out << fmt::format("For example: {{type: {}, {}}}\n", about.name, about.example);
  for (const auto* parameters : {&about.parameters, &section.common}) {
    if (!parameters->empty()) out << "\n";
    for (const Parameter& parameter : *parameters)
      out << hanging(with_default(parameter), parameter.help);
  }
  if (!parts_of(about.account).empty()) print_account(out, about, section.preface);
}

constexpr std::string_view reference_opening = R"(# Reference of estimators and bin rules

Each entry gives a method's formula, source, assumptions and failures.
[Which estimator should I use?](choosing.md) compares them, and [data.md](data.md) says what
`estimate` does to data before it applies one. This page is the output of
`entrosim list reference --markdown`, and `entrosim list NAME` prints one entry.
)";

constexpr std::string_view notation_opening = R"(
## Notation

Logarithms are natural, so estimates are in nats. A hat, as in Ĥ, marks an estimate. A symbol means
something else where an entry says so, or has a parameter of that name.

| Symbol | Meaning |
|---|---|
)";

std::string as_markdown(std::string_view text) {
  return boost::replace_all_copy(std::string(text), "*", "\\*");
}

std::string as_markdown_cell(std::string_view text) {
  return boost::replace_all_copy(as_markdown(text), "|", "\\|");
}

std::string parameter_in_markdown(const Parameter& parameter) {
  return fmt::format("`{}`: {}", with_default(parameter), as_markdown_cell(parameter.help));
}

/// A paragraph stays on one line, since a line that began with a formula's "+" would start a list.
void print_markdown_passages(std::ostream& out, std::string lead, std::string_view text) {
  for (const Passage& passage : passages_of(text)) {
    const std::string start = std::exchange(lead, "");
    if (!passage.displayed) {
      out << "\n" << start << (start.empty() ? "" : " ") << as_markdown(passage.text) << "\n";
      continue;
    }
    if (!start.empty()) out << "\n" << start << "\n";
    out << "\n```text\n" << passage.text << "\n```\n";
  }
}

std::string heading_of(const Description& about, const Section& section) {
  return section.qualifier.empty() ? fmt::format("`{}`", about.name)
                                   : fmt::format("`{}` ({})", about.name, section.qualifier);
}

/// To a heading of the same page, by the anchor that GitHub gives it.
std::string link_to(const std::string& heading, const std::string& text) {
  std::string anchor = boost::replace_all_copy(boost::to_lower_copy(heading), " ", "-");
  std::erase_if(anchor, [](char c) { return c == '`' || c == '(' || c == ')'; });
  return fmt::format("[{}](#{})", text, anchor);
}

/// A section of docs/components.md: a row for each component.
void print_markdown_table(std::ostream& out, const Section& section) {
  const auto row = [&](const std::string& name, const std::string& help,
                       const std::vector<Parameter>& parameters) {
    out << fmt::format("| {} | {} | {} |\n", name, as_markdown_cell(help),
                       join(mapped(parameters, parameter_in_markdown), "<br>"));
  };
  out << fmt::format(
      "\n## {}\n\n| Name | What it is | Parameters, with their defaults |\n|---|---|---|\n",
      section.title);
  for (const Description& about : section.components)
    row("`" + about.name + "`", about.help, about.parameters);
  if (!section.common.empty()) row("all", "", section.common);
}

/// An entry of docs/estimator-reference.md: a component's parameters and account.
void print_markdown_entry(std::ostream& out, const Description& about, const Section& section) {
  out << fmt::format("\n### {}\n\n*{}*\n", heading_of(about, section), as_markdown(about.help));
  if (!about.parameters.empty()) out << "\n";
  for (const Parameter& parameter : about.parameters)
    out << "- " << parameter_in_markdown(parameter) << "\n";
  for (const auto& [heading, text] : parts_of(about.account))
    print_markdown_passages(out, fmt::format("**{}.**", heading), text);
}

/// All of docs/estimator-reference.md.
void print_reference_page(std::ostream& out) {
  std::vector<Section> sections = method_sections();
  out << reference_opening << "\n| Kind | Entries |\n|---|---|\n";
  for (Section& section : sections) {
    std::erase_if(section.components,
                  [](const Description& about) { return parts_of(about.account).empty(); });
    const auto link = [&](const Description& about) {
      return link_to(heading_of(about, section), "`" + about.name + "`");
    };
    out << fmt::format("| {} | {} |\n", link_to(section.title, section.title),
                       join(mapped(section.components, link), ", "));
  }
  out << notation_opening;
  for (const Symbol& symbol : shared_notation())
    out << fmt::format("| {} | {} |\n", symbol.sign, as_markdown_cell(symbol.meaning));
  for (const Section& section : sections) {
    out << "\n## " << section.title << "\n";
    print_markdown_passages(out, "", section.preface);
    for (const Description& about : section.components) print_markdown_entry(out, about, section);
  }
}

/// Every component of that name, or all that `reference_name` stands for. False if there is none.
bool print_named(std::ostream& out, const std::string& name, bool markdown) {
  std::vector<Section> sections = method_sections();
  if (name != reference_name) std::ranges::copy(other_sections(), std::back_inserter(sections));
  bool found = false;
  for (const Section& section : sections) {
    for (const Description& about : section.components) {
      if (about.name != name && name != reference_name) continue;
      if (std::exchange(found, true) && !markdown) out << "\n" << std::string(100, '-') << "\n";
      (markdown ? print_markdown_entry : print_details)(out, about, section);
    }
  }
  return found;
}

/// "estimator", "divergences" and "bin_rules" each name the titles that have those words.
bool names_kind(const std::string& name, const Section& section) {
  const std::string words = " " + boost::replace_all_copy(name, "_", " ");
  const std::string title = " " + section.title + " ";
  return boost::icontains(title, words + " ") || boost::icontains(title, words + "s ");
}

}  // namespace

void print_components(std::ostream& out, const std::string& name, bool markdown) {
  if (name == reference_name && markdown) return print_reference_page(out);
  if (print_named(out, name, markdown)) return;
  if (name.empty() && markdown)
    out << "# Components\n\nThis page is the output of `entrosim list --markdown`. The formulas of "
           "the estimators and bin rules\nare in [their reference](estimator-reference.md).\n";
  bool found = false;
  std::vector<Description> known;
  for (const Section& section : all_sections()) {
    known.insert(known.end(), section.components.begin(), section.components.end());
    if (!name.empty() && !names_kind(name, section)) continue;
    (markdown ? print_markdown_table : print_overview)(out, section);
    found = true;
  }
  if (!found) {
    throw InputError(
        fmt::format("there is no component '{}'; {}", name, nearest_component(name, known)));
  }
  if (!markdown) out << "'entrosim list NAME' explains one, with an estimator's formula.\n";
}

void print_starter_config(std::ostream& out, const std::string& experiment) {
  const Node name = Node::scalar("experiment", experiment, {});
  const Experiment& chosen = Registry<Experiment>::find(name);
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
