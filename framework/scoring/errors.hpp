#pragma once

#include <optional>

#include "binning/law_bins.hpp"
#include "engine/recorder.hpp"
#include "statistics/estimates.hpp"

/// How far an estimator is from the truth, for any experiment.
namespace entrosim {

/// With fewer realizations than this, a normal test is not to be trusted at the small levels that
/// many comparisons call for.
inline constexpr double enough_realizations = 1000;

struct ErrorSummary {
  /// The errors are the variable plus `offset`. All share an error of standard deviation
  /// `shared`, from a constant known only by simulation.
  explicit ErrorSummary(const Moments& moments, double offset = 0, double shared = 0);

  /// Puts `bias`, `variance`, `mse`, `rmse` and `failures`.
  void put(const Recorder& out, const Tally& tally) const;

  Estimate bias;
  Estimate variance;
  Estimate mse;
  Estimate rmse;
};

/// The most that one point can move an estimate of the entropy of that order from counts, as a step
/// for Moments. NaN unless some bin expects less than one point, since nothing is rare then.
double rare_point_step(const Bins& bins, std::int64_t size, double order);

/// With another, independent error.
Estimate with_error(const Estimate& estimate, double se);

/// Puts `failures`, and a note that leads to the first.
void put_failures(const Recorder& out, const Tally& tally);

/// Fits a power of n to the values, and puts its exponent as `rate` and whether the curve bends as
/// `rate`_bends. Empty without two positive values.
std::optional<Estimate> put_rate(const Recorder& out, const Quantity& rate,
                                 std::span<const std::int64_t> sizes,
                                 std::span<const Estimate> values);

inline constexpr Quantity rmse_rate{"rmse_rate", "the slope of log rmse in log n"};

}  // namespace entrosim
