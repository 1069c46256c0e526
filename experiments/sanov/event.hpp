#pragma once

#include <string>
#include <vector>

#include "distributions/registry.hpp"
#include "information/i_projection.hpp"

namespace entrosim::sanov {

/// A convex set of laws: those that meet every constraint.
struct Piece {
  std::vector<Constraint> constraints;
  Projection projection;  // of the sampled law

  bool admits(std::span<const double> counts, double n) const;
};

/// A union of pieces.
struct Event {
  Event(const Node& node, const Distribution& law);

  bool admits(std::span<const double> counts, double n) const;
  /// The piece nearest to the law; the first, if several are as near.
  const Piece& nearest() const;
  /// Whether another piece is as near, at another projection.
  bool has_rival() const;

  std::vector<Piece> pieces;
  std::string identity;
};

}  // namespace entrosim::sanov
