#include "report/verdicts.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <numeric>

#include "core/text.hpp"
#include "report/axis_names.hpp"
#include "report/layout.hpp"

namespace entrosim {
namespace {

class VerdictCounts {
 public:
  void add(const Claim& claim) {
    for (const Verdict verdict : claim.verdict) {
      if (verdict != Verdict::none) ++counts_[static_cast<std::size_t>(verdict)];
    }
  }

  std::int64_t total() const { return std::reduce(counts_.begin(), counts_.end()); }

  /// Verdicts up to `last` are named even if there are none of them.
  std::string text(Verdict last) const {
    std::vector<std::string> words;
    for (std::size_t verdict = 0; verdict < counts_.size(); ++verdict) {
      if (counts_[verdict] > 0 || static_cast<Verdict>(verdict) <= last)
        words.push_back(
            fmt::format("{} {}", grouped_text(counts_[verdict]), verdict_names[verdict]));
    }
    return join(words, ", ");
  }

 private:
  std::array<std::int64_t, verdict_names.size()> counts_{};
};

/// Whether a user's bound met an exact value there.
bool is_judged_exactly(const CaseResults& one, const Claim& claim, std::size_t offset) {
  if (!claim.bound) return false;
  constexpr std::string_view absolute = "abs_";
  const std::string& on = claim.bound->on;
  const std::string name = on.substr(on.starts_with(absolute) ? absolute.size() : 0);
  const Spot spot{&one, one.position(claim.axes, offset)};
  return spot[name + "_exact"].known() || (spot[name].known() && !one.quantity(name)->simulated());
}

}  // namespace

std::string verdict_counts(const Results& results) {
  VerdictCounts checks;
  VerdictCounts claims;
  for (const CaseResults& one : results.cases) {
    for (const Claim& claim : one.claims) (claim.is_self_check() ? checks : claims).add(claim);
  }
  std::string line = "Verdicts: " + claims.text(Verdict::assumption_not_met) + "\n";
  if (checks.total() == 0) return line;
  return "The program's checks of itself: " + checks.text(Verdict::inconclusive) + "\n" + line;
}

std::string verdicts_on_bounds(const Results& results) {
  std::map<std::string, VerdictCounts> by_statement;
  const auto counts_of = [&](const Labelled& array) -> VerdictCounts& {
    const bool has_name = !array.meaning.ends_with("= " + array.bound->name);
    return by_statement[(has_name ? array.bound->name + ", " : "") + array.meaning];
  };
  for (const CaseResults& one : results.cases) {
    for (const QuantityArray& quantity : one.quantities) {
      if (quantity.bound) counts_of(quantity);
    }
    for (const Claim& claim : one.claims) {
      if (claim.bound) counts_of(claim).add(claim);
    }
  }
  std::string lines;
  for (const auto& [statement, counts] : by_statement) {
    lines += fmt::format("Your bound {}: {}\n", statement,
                         counts.total() > 0 ? counts.text(Verdict::none)
                                            : "no verdict, as the results lack that quantity");
  }
  return lines;
}

std::string first_violation(const Results& results) {
  std::string first;
  std::int64_t count = 0;
  bool all_exact = true;
  for (const CaseResults& one : results.cases) {
    for (const Claim& claim : one.claims) {
      for (std::size_t i = 0; i < claim.verdict.size(); ++i) {
        if (claim.verdict[i] != Verdict::violated) continue;
        if (count++ == 0) first = fmt::format("{} ({})", claim.name, place_in_words(one, claim, i));
        all_exact = all_exact && is_judged_exactly(one, claim, i);
      }
    }
  }
  if (count == 0) return "";
  return fmt::format(
      "Violated: {}{}; see 'show --checks'.\n{}\n", first,
      count > 1 ? " and " + grouped_text(count - 1) + " more" : "",
      all_exact
          ? "That was judged on exact values, so chance has no part in it."
          : "If that rests on simulation, chance does it in at most 1% of studies; a false claim "
            "fails under\nother seeds and in longer runs too.");
}

}  // namespace entrosim
