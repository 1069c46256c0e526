#pragma once

#include <optional>
#include <string>

#include "core/allowed.hpp"
#include "core/results.hpp"
#include "distributions/distribution.hpp"

namespace entrosim {

/// What an estimator estimates: a number that a law has. It is immutable and thread-safe.
class Estimand : public Polymorphic {
 public:
  /// Such as "renyi(order=2)". Equal keys mean equal truths.
  virtual std::string key() const = 0;
  /// For people.
  virtual std::string description() const = 0;
  /// With an error, if it is simulated. Throws ValueError if it cannot be found.
  virtual Estimate truth(const Sampler& law) const = 0;

  /// Whether it is a logarithm, and so is in nats or bits.
  virtual bool has_units() const { return true; }
  /// Empty unless it is a Rényi entropy.
  virtual std::optional<double> renyi_order() const { return std::nullopt; }
  /// A value that it can approach but not pass, if there is one.
  virtual std::optional<double> end_of_range() const { return std::nullopt; }
};

using EstimandPtr = std::shared_ptr<const Estimand>;

inline constexpr Allowed renyi_orders = Allowed::from_to(0, infinity);

/// ln(∫f^α)/(1 − α), or Shannon's −∫f·ln f at α = 1; sums for a discrete law.
EstimandPtr renyi_estimand(double order = 1);
/// Tsallis's S₂(X + √v·N), for a standard normal N.
EstimandPtr smoothed_tsallis_estimand(double v);
/// V = v₀·(k^(2/3) − 1), for the least v₀ at which the relative slope of that S₂ is 1/k.
EstimandPtr measure_v_estimand(double k);

}  // namespace entrosim
