#include "report/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/layout.hpp"
#include "report/tidy.hpp"

namespace entrosim {
namespace {

constexpr std::size_t summary_rows = 40;
constexpr std::size_t summary_notes = 12;

void require_names(const Results& results, const Selection& selection) {
  std::set<std::string> known;
  for (const CaseResults& one : results.cases) {
    const auto names = selection.checks ? mapped(one.claims, &Claim::name)
                                        : mapped(one.quantities, &QuantityArray::name);
    known.insert(names.begin(), names.end());
  }
  for (const std::string& name : selection.names) {
    if (known.contains(name)) continue;
    throw InputError(fmt::format("the results have no {} '{}'; {}",
                                 selection.checks ? "claim" : "quantity", name,
                                 suggestion(name, std::vector(known.begin(), known.end()))));
  }
}

std::vector<Grid> grids_of(const Results& results, const CaseResults& one,
                           const Selection& selection) {
  std::vector<Grid> grids;
  if (selection.checks) {
    for (const Claim& claim : one.claims) {
      if (selection.includes(claim)) grids.push_back(claim_grid(one, claim));
    }
  } else if (selection.names.empty()) {
    const bool text = selection.format == Format::text;
    for (const SummaryTable& table : results.summary) {
      grids.push_back(summary_grid(one, table, text ? summary_rows : SIZE_MAX, text));
    }
  } else {
    for (const std::string& name : selection.names) {
      if (const QuantityArray* quantity = one.quantity(name))
        grids.push_back(quantity_grid(one, *quantity));
    }
  }
  std::erase_if(grids,
                [](const Grid& grid) { return grid.rows.empty() && grid.constants.empty(); });
  return grids;
}

void print_notes(std::ostream& out, const CaseResults& one) {
  for (const std::string& note :
       std::span(one.notes).first(std::min(summary_notes, one.notes.size()))) {
    // A command in a note must stay on one line, to be copied.
    const std::size_t command = note.find("entrosim replay ");
    out << "  - " << wrapped(split(note.substr(0, command), " "), " ", 4).substr(4);
    if (command != std::string::npos) out << "      " << note.substr(command) << "\n";
  }
  if (one.notes.size() > summary_notes) {
    out << fmt::format("  - {} more notes are in the file\n", one.notes.size() - summary_notes);
  }
  if (!one.notes.empty()) out << "\n";
}

/// Each violated claim, as "claim (case, axis=label, ...)".
std::vector<std::string> violations(const Results& results) {
  std::vector<std::string> found;
  for (const CaseResults& one : results.cases) {
    for (const Claim& claim : one.claims) {
      for (std::size_t i = 0; i < claim.verdict.size(); ++i) {
        if (claim.verdict[i] != Verdict::violated) continue;
        const Position at = one.position(claim.axes, i);
        std::vector<std::string> place{"case " + one.name};
        for (const std::size_t axis : claim.axes)
          place.push_back(one.axes[axis].name + "=" + label_text(one.axes[axis].labels[at[axis]]));
        found.push_back(fmt::format("{} ({})", claim.name, join(place, ", ")));
      }
    }
  }
  return found;
}

}  // namespace

bool Selection::includes(const Labelled& array) const {
  return names.empty() || contains(names, array.name);
}

void print_results(std::ostream& out, const Results& results, const Selection& selection) {
  require_names(results, selection);
  if (selection.format == Format::csv || selection.format == Format::json) {
    return print_tidy(out, results, selection);
  }
  const bool text = selection.format == Format::text;
  if (!text)
    out << "% Needs \\usepackage{booktabs}. Brackets hold the standard error of the last "
           "digits.\n\n";
  for (const CaseResults& one : results.cases) {
    if (text && (results.cases.size() > 1 || one.name != "default"))
      out << "Case " << one.name << "\n";
    for (Grid& grid : grids_of(results, one, selection)) {
      if (!text) grid.title = grid.title.empty() ? one.name : one.name + ", " + grid.title;
      out << (text ? grid_text(grid) : grid_latex(grid)) << "\n";
    }
    if (text && selection.names.empty()) print_notes(out, one);
  }
}

std::string verdict_counts(const Results& results) {
  std::string lines;
  for (const bool self_checks : {true, false}) {
    std::vector<std::string> counts;
    std::int64_t all = 0;
    for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict) {
      std::int64_t count = 0;
      for (const CaseResults& one : results.cases) {
        for (const Claim& claim : one.claims) {
          if (claim.is_self_check() == self_checks)
            count += std::ranges::count(claim.verdict, static_cast<Verdict>(verdict));
        }
      }
      all += count;
      if (!self_checks || static_cast<Verdict>(verdict) <= Verdict::inconclusive)
        counts.push_back(fmt::format("{} {}", grouped_text(count), verdict_names[verdict]));
    }
    if (self_checks && all == 0) continue;
    lines += fmt::format("{}: {}\n", self_checks ? "The program's checks of itself" : "Verdicts",
                         join(counts, ", "));
  }
  return lines;
}

void print_summary(std::ostream& out, Results results, const std::string& file) {
  for (CaseResults& one : results.cases) {
    for (std::string& note : one.notes)
      note = join(split(note, "entrosim replay FILE"), "entrosim replay " + shell_word(file));
  }
  print_results(out, results, {});
  out << fmt::format("Entropies are in {}. In brackets: the standard error of the last digits.\n",
                     results.units);
  if (std::ranges::all_of(results.cases, [](const CaseResults& one) { return one.claims.empty(); }))
    return;
  if (const std::vector<std::string> violated = violations(results); !violated.empty()) {
    out << fmt::format(
        "Violated: {}{}; see 'show --checks'.\nChance does that in at most 1% of studies; a false "
        "claim fails under other seeds and in longer runs too.\n",
        violated.front(),
        violated.size() > 1 ? " and " + grouped_text(std::ssize(violated) - 1) + " more" : "");
  }
  out << verdict_counts(results);
}

}  // namespace entrosim
