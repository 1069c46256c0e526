#include "app/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace entrosim {

int exit_status_of(const std::function<void()>& command) {
  const auto fail = [](const std::string& message, int status) {
    std::cerr << message + "\n";
    return status;
  };
  try {
    command();
    if (!std::cout.flush()) return fail("standard output cannot be written; is the disk full?", 1);
    return 0;
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory; use fewer threads or a smaller study", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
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
        "Violated: {}{}; see 'show --checks'.\nChance does that in at most 1% of studies; "
        "a false claim fails under other seeds and in longer runs too.\n",
        violated.front(),
        violated.size() > 1 ? " and " + grouped_text(std::ssize(violated) - 1) + " more" : "");
  }
  out << verdict_counts(results);
}

std::string index_ranges(const std::vector<std::int64_t>& ascending) {
  std::vector<std::string> ranges;
  for (auto first = ascending.begin(); first != ascending.end();) {
    auto last = first;
    while (last + 1 != ascending.end() && *(last + 1) == *last + 1) ++last;
    ranges.push_back(first == last ? std::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  return join(ranges, ",");
}

}  // namespace entrosim
