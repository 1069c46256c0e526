#pragma once

#include <functional>
#include <string>
#include <vector>

#include "config/formula.hpp"
#include "config/node.hpp"
#include "engine/recorder.hpp"

namespace entrosim::accuracy {

/// A bound of the user's own on one quantity, as a formula in the results' unit.
struct UserBound {
  std::string quantity;
  bool upper;
  Node formula;
  std::string estimator;  // its label; empty for all
  std::string suffix;     // "_2" for a second bound on the same side of the same quantity

  double value(const Variables& variables) const;

  /// Puts the bound, and the verdict that `compare` reaches from its value in nats.
  void judge(const Recorder& out, const Variables& variables, double nats_per_unit,
             const std::function<Comparison(double bound)>& compare) const;
};

std::vector<UserBound> read_user_bounds(const Node& list, std::span<const std::string> estimators,
                                        bool has_epsilon);

}  // namespace entrosim::accuracy
