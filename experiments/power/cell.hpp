#pragma once

#include <deque>
#include <variant>

#include "power/law_trial.hpp"
#include "scoring/user_bounds.hpp"
#include "statistics/ranking.hpp"

namespace entrosim::power {

struct Alternative {
  std::string name;
  SampledLaw law;
};

struct Power : CommonSettings {
  explicit Power(Arguments& arguments);

  std::vector<Axis> axes() const;
  void conclude(std::span<const std::monostate> cells, const Recorder& out) const;

  SampledLaw hypothesis;
  std::vector<Alternative> alternatives;
  /// With a seed of their own, so that no alternative shares a sample with the hypothesis.
  CommonSettings for_alternatives;
  EstimatorPanel estimators;
  TestStatistic statistic;
  bool rejects_above;
  std::vector<double> levels;
  UserBounds bounds;
};

class PowerCell {
 public:
  PowerCell(const Power& power, Plan& plan);

  std::monostate report(const Outcomes& found, const Recorder& cell) const;
  Replay replay(std::int64_t realization) const;

 private:
  void report_test(std::size_t estimator, const Outcomes& found, const Recorder& out) const;
  /// With the sign that makes small values reject.
  Ranking ranking_of(const Tally& tally) const;

  const Power& power_;
  LawTrial hypothesis_;
  EstimatorPanel::Choice chosen_;
  std::deque<LawTrial> alternatives_;
};

}  // namespace entrosim::power
