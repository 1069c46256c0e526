#pragma once

#include <deque>

#include "sanov/exact.hpp"
#include "scoring/probability.hpp"
#include "scoring/type_draws.hpp"

namespace entrosim::sanov {

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  std::span<const double> probabilities() const { return law.law->atoms()->probabilities; }

  CommonSettings common;
  NamedLaw law;
  Axis letters;
  Event event;
  std::vector<std::int64_t> sizes;
};

class SanovCell final : public Cell {
 public:
  SanovCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& out) const override;
  std::optional<Replay> replay(std::int64_t realization) const override {
    return plain_.replay(realization, settings_->letters);
  }

  ProbabilityByMethod methods(const Outcomes& outcomes) const;

 private:
  Task plain_task() const;
  Task importance_task() const;
  void report_conditional(const Outcomes& outcomes, const Recorder& cell) const;

  const Settings* settings_;
  std::int64_t n_;
  std::string sampled_;  // the law and n
  std::string key_;      // with the seed and the event
  TypeDraws plain_;
  ExactProbability exact_;

  // Importance sampling draws from the projections Q_j of the feasible pieces, in proportion to
  // exp(−n·D_j). On piece j, Q_jⁿ/Pⁿ ≥ exp(n·D_j); so no weight exceeds U = Σ exp(−n·D_j).
  std::deque<TypeDraws> tilted_;
  Matrix log_ratios_;               // ln(Q_j/P), by letter
  std::vector<double> log_shares_;  // −n·D_j
  double log_bound_;                // ln U
};

}  // namespace entrosim::sanov
