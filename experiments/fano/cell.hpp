#pragma once

#include "engine/experiment.hpp"
#include "fano/family.hpp"

namespace entrosim::fano {

inline const std::vector<std::string> rule_names{"maximum_likelihood", "nearest_mean",
                                                 "random_guess"};

/// What the cells of a series share.
struct Settings {
  explicit Settings(Arguments& arguments);

  CommonSettings common;
  NormalFamily family;
  Separation separation;
  double kl_mean = 0;  // β̄, with the zeros of the diagonal
  double delta;
  double delta_l1;
  std::vector<std::int64_t> sizes;
};

/// A realization draws the sufficient statistics once under each member. The task "guesses" has a
/// part for each rule and member, with the L1 loss and a count of wrong guesses.
class FanoCell final : public Cell {
 public:
  FanoCell(const Settings& settings, std::int64_t n);

  std::vector<Task> tasks() const override;
  void report(const Outcomes& outcomes, const Recorder& cell) const override;

 private:
  struct Risks {
    Estimate error;
    Estimate worst_error;
    Estimate l1_risk;
  };

  Task guesses_task() const;
  Risks simulated_risks(const Outcomes& outcomes, std::size_t rule, const Recorder& out) const;

  const Settings* settings_;
  double n_;
  std::string sampled_;
};

}  // namespace entrosim::fano
