#pragma once

#include <string>

#include "distributions/registry.hpp"
#include "information/i_projection.hpp"

namespace entrosim::wilks {

/// The laws P·exp(θ·f − Λ(θ)), which pass through the sampled law P at θ = 0.
class ExponentialFamily {
 public:
  /// Every law on P's letters.
  static ExponentialFamily full(std::span<const double> base);
  ExponentialFamily(std::span<const double> base, Matrix statistics);

  /// The number of free parameters.
  std::size_t dimension() const { return dimension_; }
  bool identifiable() const { return dimension_ == statistics_.size(); }
  bool contains(const ExponentialFamily& other) const;
  std::string identity() const;
  /// About those of a fit; they decide whether exact values are cheap.
  double operations() const;

  /// The maximum likelihood estimate: it is nearest to the sample's type in divergence, and has the
  /// sample's means of f.
  Projection fit(std::span<const double> counts, double n) const;

 private:
  std::span<const double> base_;
  Matrix statistics_;
  Matrix basis_;  // the same family, well conditioned
  bool is_full_ = false;
  std::size_t dimension_ = 0;
};

/// `full`, or {statistics: [...]}.
ExponentialFamily read_model(const Node& node, const Distribution& law);

/// `simple`, `independence`, {independence: [rows, columns]} or {statistics: [...]}.
ExponentialFamily read_hypothesis(const Node& node, const Distribution& law);

}  // namespace entrosim::wilks
