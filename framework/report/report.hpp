#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "report/selection.hpp"

namespace entrosim {

enum class Format : std::uint8_t { text, csv, json, latex };

/// In that order.
inline const std::vector<std::string> format_names{"text", "csv", "json", "latex"};

/// What a user asks of a table for a paper; docs/tables.md explains each.
struct TableLayout {
  std::vector<std::string> rows{};
  std::vector<std::string> columns{};
  std::vector<std::string> cells{};  // such as "rmse (sd)"
  std::optional<int> digits{};       // decimal places
  std::optional<int> significant{};
  std::string bold{};  // "min", "max" or "abs"

  bool is_given() const {
    return !rows.empty() || !columns.empty() || !cells.empty() || digits || significant ||
           !bold.empty();
  }
};

/// What to print. With no names it is the summary for people, and everything in CSV and JSON.
struct Printing {
  Format format = Format::text;
  bool checks = false;
  std::vector<std::string> names{};  // of quantities, or with `checks` of claims
  /// If any of it is given, one table for a paper, whose cells are by default the `names`.
  TableLayout table{};
  std::string unfinished{};  // as StudyResults has it

  bool includes(const Labelled& array) const;
  bool is_summary() const;
  /// What it prints of those places. Kept estimates are among it only if they are named.
  Selection selection(std::vector<std::string> where = {}) const;
};

/// A sentence for each reason why the results are not final.
std::vector<std::string> cautions_on(const Results& results, const Printing& printing);

/// Prints as `show` does. Notes refer to the given file. Returns warnings for the user, who may
/// never read what is printed in a format other than text.
std::vector<std::string> print_results(std::ostream& out, const Results& results,
                                       const Printing& printing = {},
                                       const std::string& file = "FILE");

/// Only the tables and notes of every case, for results that may have no simulation behind them.
void print_summary_tables(std::ostream& out, const Results& results);

/// The tables of every case, then the count of each verdict. Notes refer to the given file.
void print_summary(std::ostream& out, const Results& results, const std::string& file);

}  // namespace entrosim
