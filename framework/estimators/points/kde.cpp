#include <numbers>

#include "core/interruption.hpp"
#include "estimators/built_in.hpp"
#include "geometry/whiten.hpp"

namespace entrosim {
namespace {

/// In logarithms, since every term may underflow.
double log_sum_for_outlier(const Columns& columns, std::size_t i, std::span<double> logs,
                           double scale) {
  std::ranges::fill(logs, 0);
  for (std::size_t axis = 0; axis < columns.dimension; ++axis) {
    const double* const x = columns.values + axis * columns.stride;
    for (std::size_t j = 0; j < logs.size(); ++j) logs[j] -= square((x[j] - x[i]) * scale);
  }
  logs[i] = -infinity;
  return log_sum_exp(logs);
}

const Registry<Method>::Add kde_method(
    {{"kde",
      "from a Gaussian kernel density that leaves each point out; its time grows like n^2",
      {{"bandwidth", "scott", "the kernel's standard deviation, or Scott's rule",
        InKey::unless_default}}},
     [](Arguments& arguments) {
       if (arguments.node("bandwidth").word() == "scott") return std::make_shared<Kde>();
       return std::make_shared<Kde>(arguments.number("bandwidth"));
     }});

}  // namespace

Kde::Kde(std::optional<double> bandwidth) : bandwidth_(bandwidth) {
  if (bandwidth) checked("bandwidth", *bandwidth, positive);
}

// −mean ln f̂(x_i), where the Gaussian kernel estimate f̂ leaves out point i. By Scott's rule the
// kernel's covariance is the sample's, times n^(−2/(d+4)).
double Kde::estimate(Sample& sample) const {
  const double n = sample.n();
  const double d = sample.d();
  const std::span<double> points = sample.scratch(sample.points().coordinates.size());
  std::ranges::copy(sample.points().coordinates, points.begin());
  const std::optional<double> log_volume = bandwidth_ ? 0 : whiten(points, sample.dimension());
  if (!log_volume) {
    throw ValueError(
        "the points' covariance is singular to rounding, so Scott's rule fails; remove far "
        "outliers, or give a 'bandwidth'");
  }
  const double h = bandwidth_.value_or(std::pow(n, -1 / (d + 4)));
  thread_local SortedColumns sorted;
  sorted.assign({points, sample.dimension()});

  const std::span<const double> x = sorted.first_axis();
  const double scale = 1 / (std::numbers::sqrt2 * h);
  double logs = 0;
  for (std::size_t i = 0, from = 0, to = 0; i < x.size(); ++i) {
    if (i % 256 == 255) check_interruption();
    while ((x[i] - x[from]) * scale > 7.5) ++from;  // e⁻⁵⁶
    while (to < x.size() && (x[to] - x[i]) * scale <= 7.5) ++to;
    GaussianSums sums;
    add_gaussians(sorted.columns(), i, from, i, scale, sums);
    add_gaussians(sorted.columns(), i, i + 1, to, scale, sums);
    logs += sums.plain > 1e-8
                ? std::log(sums.plain)
                : log_sum_for_outlier(sorted.columns(), i, points.first(x.size()), scale);
  }
  return std::log(n - 1) + *log_volume + d * (std::log(h) + std::log(2 * std::numbers::pi) / 2) -
         logs / n;
}

}  // namespace entrosim
