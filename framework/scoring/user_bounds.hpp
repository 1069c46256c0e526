#pragma once

#include "scoring/errors.hpp"

namespace entrosim {

/// A bound of the user's own on one quantity, as a formula in the results' unit.
struct UserBound {
  std::string quantity;
  bool upper;
  Node formula;
  std::string estimator;  // its label; empty for all
  std::string suffix;     // "_2" for a second bound on the same side of the same quantity

  bool is_on_probability() const { return quantity == "p_error"; }
  double value(const Variables& variables) const { return read_number(formula, {}, variables); }

  /// Puts the bound, and the verdict on it once there are `errors`. `beyond` counts the errors
  /// beyond ε, for a bound on their probability.
  void judge(const Recorder& out, const Variables& variables, double nats_per_unit,
             const ErrorSummary& errors, Share beyond = {}) const;
};

std::vector<UserBound> read_user_bounds(const Node& list, std::span<const std::string> estimators,
                                        bool has_epsilon);

}  // namespace entrosim
