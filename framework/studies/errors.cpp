#include "studies/errors.hpp"

#include <fmt/format.h>

#include <cmath>

#include "statistics/rate.hpp"
#include "statistics/special.hpp"

namespace entrosim {

Estimate with_error(const Estimate& estimate, double se) {
  if (!(se > 0)) return estimate;
  const auto reach = [&](double limit) { return std::hypot(limit - estimate.value, z_95 * se); };
  if (std::isnan(estimate.se))
    return {estimate.value, se, estimate.value - z_95 * se, estimate.value + z_95 * se};
  return {estimate.value, std::hypot(estimate.se, se), estimate.value - reach(estimate.low),
          estimate.value + reach(estimate.high)};
}

ErrorSummary::ErrorSummary(const Tally& tally, std::size_t variable, double offset, double shared) {
  const Moments moments(tally, variable);
  bias = with_error(moments.mean().shifted(offset), shared);
  variance = moments.variance();
  mse = with_error(moments.mean_square(-offset), shared * std::hypot(2 * bias.value, shared))
            .clamped(0, infinity);
  rmse = shared > 0 ? root_of(mse) : moments.root_mean_square(-offset);
}

void ErrorSummary::put(const Recorder& out, const Tally& tally) const {
  out.put({"bias", "the mean estimate less the truth", 1}, bias);
  out.put({"variance", "the variance of the estimate", 2}, variance);
  out.put({"mse", "the mean square error", 2}, mse);
  out.put({"rmse", "the root mean square error", 1}, rmse);
  put_failures(out, tally);
}

void put_failures(const Recorder& out, const Tally& tally) {
  out.put({"failures", "the realizations in which the estimate was undefined"},
          static_cast<double>(tally.failures()));
  if (tally.failures() > 0) out.note_failures(tally.failures(), tally.first_failure());
}

std::optional<Estimate> put_rate(const Recorder& out, const Measure& rate,
                                 std::span<const std::int64_t> sizes,
                                 std::span<const Estimate> values) {
  const std::optional<PowerFit> fit = fit_power(sizes, values);
  if (!fit) return std::nullopt;
  const bool bends = fit->straightness < verdict_level;
  out.put(rate, fit->exponent);
  const std::string flag = fmt::format("{}_bends", rate.name);
  out.put({flag, "1 if the points are off a straight line, at the 1% level"}, bends ? 1 : 0);
  if (bends)
    out.note(
        fmt::format("the curve bends, so {} is only its average slope over these n", rate.name));
  return fit->exponent;
}

}  // namespace entrosim
