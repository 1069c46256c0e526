#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "core/results.hpp"

namespace entrosim {

enum class Format : std::uint8_t { text, csv, json, latex };

/// What to print. With no names it is the summary for people, and everything in CSV and JSON.
struct Selection {
  Format format = Format::text;
  bool checks = false;
  std::vector<std::string> names;  // of quantities, or with `checks` of claims

  bool includes(const Labelled& array) const;
};

/// Throws InputError for a name that no case has.
void print_results(std::ostream& out, const Results& results, const Selection& selection);

/// The tables of every case, then the count of each verdict. Notes refer to the given file.
void print_summary(std::ostream& out, Results results, const std::string& file);

/// A line that counts the verdicts on claims, after one for the self-checks if there are any.
std::string verdict_counts(const Results& results);

}  // namespace entrosim
