#pragma once

#include "scoring/probability.hpp"
#include "scoring/type_draws.hpp"
#include "stein/neyman_pearson.hpp"

namespace entrosim::stein {

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  CommonSettings common;
  NamedLaw null;
  NamedLaw alternative;
  Hypotheses hypotheses;
  double level;
  std::vector<std::int64_t> sizes;
};

class SteinCell final : public Cell {
 public:
  SteinCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  ProbabilityByMethod methods(const Outcomes& outcomes) const;
  void report(const Outcomes& outcomes, const Recorder& out) const override;
  std::optional<Replay> replay(std::int64_t realization) const override;

 private:
  const Test& test() const;

  /// Counts the rejections, or the acceptances, of samples from one of the laws.
  Task simulation(const std::string& name, const TypeDraws& draws, bool rejections) const;

  /// Draws from P₀, where the threshold is typical, and weights by the likelihood ratio.
  Task importance() const;

  const Settings* settings_;
  double n_;
  std::string tested_;
  std::string key_;
  TypeDraws under_null_;
  TypeDraws under_alternative_;
  NeymanPearson tests_;
  Lazy<Test> test_;
};

}  // namespace entrosim::stein
