#include "support/support.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>

#include "statistics/special.hpp"

namespace entrosim::test {

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

void on_every_instruction_set(const std::function<void()>& action) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    action();
  }
  hwy::SetSupportedTargetsForTest(0);
}

double chi_square_p_value(std::span<const double> observed, std::span<const double> probabilities) {
  const double total = sum_of(observed);
  std::vector<std::pair<double, double>> cells(1);  // seen and expected
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (probabilities[i] == 0 && observed[i] > 0) return 0;
    if (cells.back().second >= 50) cells.emplace_back();
    cells.back().first += observed[i];
    cells.back().second += total * probabilities[i];
  }
  if (cells.size() > 1 && cells.back().second < 50) {
    cells[cells.size() - 2].first += cells.back().first;
    cells[cells.size() - 2].second += cells.back().second;
    cells.pop_back();
  }
  double statistic = 0;
  for (const auto& [seen, expected] : cells) statistic += square(seen - expected) / expected;
  return gamma_upper(static_cast<double>(std::max<std::size_t>(cells.size(), 2) - 1) / 2,
                     statistic / 2);
}

bool plausible_share(std::int64_t hits, std::int64_t trials, double low, double high) {
  const auto h = static_cast<double>(hits);
  const auto r = static_cast<double>(trials);
  const double at_least = hits == 0 ? 1 : beta_lower(h, r - h + 1, high);
  const double at_most = hits == trials ? 1 : beta_upper(h + 1, r - h, low);
  return std::min(at_least, at_most) > false_alarm / 2;
}

testing::AssertionResult close(double value, double expected, double relative, double absolute) {
  if (value == expected || std::abs(value - expected) <= relative * std::abs(expected) + absolute)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << number_text(value) << " is not " << number_text(expected);
}

testing::AssertionResult agrees(const Estimate& estimate, double expected, double its_error) {
  // With a few hits, only the limits say how far off a probability may be.
  const bool few_hits = estimate.low >= 0 && estimate.low <= estimate.value / 2;
  const double error = few_hits ? (estimate.high - estimate.value) / z_95 : estimate.se;
  const double widest = widest_error * (std::abs(expected) + 0.01) + 3 * its_error;
  if (estimate.high == infinity || !(error <= widest))
    return testing::AssertionFailure()
           << "an error of " << error << " tests nothing about " << expected;
  return close(estimate.value, expected, 1e-12, z_limit * std::hypot(error, its_error))
         << ", give or take " << estimate.se;
}

void load_points(const Node& file, const std::string& name, Sample& sample, double scale,
                 double shift) {
  const std::vector<Node>& rows = table(*file.find("point_sets"), name);
  auto out = sample.reset(rows.size(), rows[0].children.size()).begin();
  for (const Node& row : rows) {
    for (const double x : read_numbers(row)) *out++ = x * scale + shift;
  }
}

Results run_config(const std::string& text, int threads) {
  return *run_study(Config::yaml(text, "test.yaml"), {.threads = threads}).results;
}

Verdict verdict(const CaseResults& results, const std::string& claim,
                const std::vector<Label>& at) {
  const auto found = std::ranges::find(results.claims, claim, &Claim::name);
  return found == results.claims.end() ? Verdict::none : found->verdict[results.offset(*found, at)];
}

std::int64_t count_verdicts(const Results& results, Verdict wanted) {
  std::int64_t count = 0;
  for (const CaseResults& one : results.cases) {
    for (const Claim& claim : one.claims) count += std::ranges::count(claim.verdict, wanted);
  }
  return count;
}

}  // namespace entrosim::test
