#include "scoring/error_rates.hpp"

#include <array>
#include <cmath>

#include "core/lists.hpp"
#include "core/phrase.hpp"
#include "statistics/estimates.hpp"
#include "statistics/rate.hpp"
#include "statistics/special.hpp"
#include "statistics/verdict.hpp"

namespace entrosim {
namespace {

constexpr std::array<std::pair<Quantity, Estimate ErrorTrend::*>, 3> error_rates{
    {{{"bias_rate", "the slope of log |bias| in log n"}, &ErrorTrend::bias},
     {{"variance_rate", "the slope of log variance in log n"}, &ErrorTrend::variance},
     {{"rmse_rate", "the slope of log rmse in log n"}, &ErrorTrend::rmse}}};

/// |bias|, the variance or the RMSE, had every error been greater by z shared errors.
Estimate size_after(const ErrorTrend& own, Estimate ErrorTrend::* field, double z) {
  const double shift = z * own.shared_error;
  if (field == &ErrorTrend::bias) return magnitude_of(own.bias.shifted(shift));
  if (field == &ErrorTrend::variance || shift == 0) return own.*field;
  const double mse = square(own.rmse.value) + shift * (2 * own.bias.value + shift);
  return own.rmse.shifted(std::sqrt(std::max(mse, 0.0)) - own.rmse.value);
}

// The shared error is one draw for all n, so it does not average out over them. Its part in the
// slope's error is how far the slope moves when that draw is at either of its 95% limits.
std::optional<PowerFit> fit_trend(std::span<const std::int64_t> sizes,
                                  std::span<const ErrorTrend> errors,
                                  Estimate ErrorTrend::* field) {
  const auto slope_after = [&](double z) {
    const auto size = [&](const ErrorTrend& own) { return size_after(own, field, z); };
    return fit_power(sizes, mapped(errors, size)).value_or(PowerFit{}).exponent;
  };
  // Whether a value is clear of 0, and whether the curve bends, is judged with both errors.
  const auto with_both = [&](const ErrorTrend& own) {
    const auto size = [&](double z) { return size_after(own, field, z); };
    const double moved = std::max(size(1).value, size(-1).value) - size(0).value;
    return magnitude_of(with_error(size(0), moved));
  };
  std::optional<PowerFit> fit = fit_power(sizes, mapped(errors, with_both));
  if (!fit || fit->exponent.lacks_limits()) return fit;
  const Estimate slope = slope_after(0);
  const auto moved = [&](double z) { return std::abs(slope_after(z).value - slope.value); };
  fit->exponent = with_error(slope, std::max(moved(-z_95), moved(z_95)) / z_95);
  return fit;
}

std::optional<Estimate> put_fit(const Recorder& out, const Quantity& rate,
                                const std::optional<PowerFit>& fit) {
  if (!fit) return std::nullopt;
  out.put(rate, fit->exponent);
  if (fit->exponent.lacks_limits()) return fit->exponent;
  const bool bends = fit->straightness < verdict_level;
  out.put({Phrase{rate.name, "_bends"}, "1 if the points are off a straight line, at the 1% level"},
          bends ? 1 : 0);
  if (bends)
    out.note(
        "where a curve bends (see rmse_rate_bends and the like), its rate is only an average "
        "slope");
  return fit->exponent;
}

}  // namespace

Estimate magnitude_of(const Estimate& estimate) {
  return (estimate.value < 0 ? estimate.negated() : estimate).clamped(0, infinity);
}

std::optional<Estimate> put_rate(const Recorder& out, const Quantity& rate,
                                 std::span<const std::int64_t> sizes,
                                 std::span<const Estimate> values) {
  return put_fit(out, rate, fit_power(sizes, values));
}

std::optional<Estimate> put_error_rates(const Recorder& out, std::span<const std::int64_t> sizes,
                                        std::span<const ErrorTrend> errors) {
  std::optional<Estimate> last;
  for (const auto& [rate, field] : error_rates)
    last = put_fit(out, rate, fit_trend(sizes, errors, field));
  return last;
}

void put_exact_error_rates(const Recorder& out, std::span<const std::int64_t> sizes,
                           std::span<const ErrorTrend> errors) {
  for (const auto& rate : error_rates) {
    const auto size = [&](const ErrorTrend& own) {
      const double value = std::abs((own.*rate.second).value);
      return Estimate{value, 0, value, value};
    };
    if (const auto fit = fit_power(sizes, mapped(errors, size)))
      out.put({Phrase{rate.first.name, "_exact"}, rate.first.meaning}, fit->exponent.value);
  }
}

}  // namespace entrosim
