#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "distributions/divergence.hpp"
#include "entrosim.hpp"

namespace entrosim::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Each statistical check fails a correct program with this probability, over the choice of seed.
/// The suite makes a few thousand of them.
inline constexpr double false_alarm = 1e-6;
/// The two-sided normal test at that level.
inline constexpr double z_limit = 4.892;
inline constexpr double widest_error = 0.05;

inline Node yaml(const std::string& text) { return parse_yaml(text, "test.yaml"); }
inline DistributionPtr law_of(const std::string& text) {
  return read_distribution(yaml(text)).object;
}
inline Node reference(const std::string& name) { return load_yaml(TEST_DATA "/" + name + ".yaml"); }

/// A component's settings, with its example for the parameters that have no default.
inline std::string example_of(const Description& about, const std::string& more = "") {
  return "{type: " + about.name + (about.example.empty() ? "" : ", " + about.example) +
         (more.empty() ? "" : ", " + more) + "}";
}

/// The message of the InputError that `action` throws; empty if it throws none.
std::string refusal(const std::function<void()>& action);

/// Runs `action` once with each instruction set that this machine has.
void on_every_instruction_set(const std::function<void()>& action);

/// Pearson's test, pooling neighbours until each expects at least 50.
double chi_square_p_value(std::span<const double> observed, std::span<const double> probabilities);

/// Whether `hits` of `trials` is consistent with a probability in [low, high].
bool plausible_share(std::int64_t hits, std::int64_t trials, double low, double high);

testing::AssertionResult close(double value, double expected, double relative, double absolute = 0);

/// Runs a config in memory.
Results run_config(const std::string& text, int threads = 2);

inline Estimate entry(const CaseResults& results, const std::string& quantity,
                      const std::vector<Label>& at = {}) {
  return results.at(quantity, at);
}
Verdict verdict(const CaseResults& results, const std::string& claim,
                const std::vector<Label>& at = {});
std::int64_t count_verdicts(const Results& results, Verdict wanted);

/// A number of a reference file.
inline double number(const Node& node, const std::string& key) {
  return read_number(*node.find(key));
}

/// The rows of a table in a reference file.
inline const std::vector<Node>& table(const Node& file, const std::string& key) {
  return file.find(key)->children;
}
inline const std::string& text(const Node& node, const std::string& key) {
  return node.find(key)->text;
}

/// Fills a sample with a reference file's point set, scaled and shifted.
void load_points(const Node& file, const std::string& name, Sample& sample, double scale = 1,
                 double shift = 0);

/// Whether a simulated number is within `z_limit` of the truth, whose own error may be given. It
/// fails too if the error is missing, or well above both that and `widest_error` of the truth. That
/// errors have the right size is tested in coverage_test.cpp.
testing::AssertionResult agrees(const Estimate& estimate, double expected, double its_error = 0);

inline double renyi_divergence(const Sampler& p, const Sampler& q, double order) {
  return renyi_divergence_estimate(p, q, order).value;
}

}  // namespace entrosim::test
