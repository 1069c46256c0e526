#pragma once

#include <optional>

#include "engine/recorder.hpp"
#include "statistics/estimates.hpp"

/// How far an estimator is from the truth, for any experiment.
namespace entrosim {

/// With fewer realizations than this, a normal test is not to be trusted at the small levels that
/// many comparisons call for.
inline constexpr double enough_realizations = 1000;

struct ErrorSummary {
  /// The errors are variable `variable` plus `offset`. All share an error of standard deviation
  /// `shared`, from a constant known only by simulation.
  explicit ErrorSummary(const Tally& tally, std::size_t variable = 0, double offset = 0,
                        double shared = 0);

  /// Puts `bias`, `variance`, `mse`, `rmse` and `failures`.
  void put(const Recorder& out, const Tally& tally) const;

  Estimate bias;
  Estimate variance;
  Estimate mse;
  Estimate rmse;
};

/// With another, independent error.
Estimate with_error(const Estimate& estimate, double se);

/// Puts `failures`, and a note that leads to the first.
void put_failures(const Recorder& out, const Tally& tally);

/// Fits a power of n to the values, and puts its exponent as `rate` and whether the curve bends as
/// `rate`_bends. Empty without two positive values.
std::optional<Estimate> put_rate(const Recorder& out, const Measure& rate,
                                 std::span<const std::int64_t> sizes,
                                 std::span<const Estimate> values);

inline constexpr Measure rmse_rate{"rmse_rate", "the slope of log rmse in log n"};

}  // namespace entrosim
