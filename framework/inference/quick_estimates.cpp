#include "inference/quick_estimates.hpp"

#include "estimators/points/rescaled.hpp"
#include "inference/cautions.hpp"
#include "inference/plain_samples.hpp"

namespace entrosim {
namespace {

constexpr std::size_t samples_in_lanes = 8;

/// A sample that is not finite becomes constant, and so is not plain.
void put_in_lanes(std::span<const double> samples, std::size_t n, std::span<double> table) {
  const bool are_finite = all_finite(samples);
  for (std::size_t lane = 0; lane < samples.size() / n; ++lane) {
    const std::span<const double> own = samples.subspan(lane * n, n);
    const bool is_finite = are_finite || all_finite(own);
    for (std::size_t i = 0; i < n; ++i) table[i * samples_in_lanes + lane] = is_finite ? own[i] : 0;
  }
}

/// Returns their sum, or 0 unless they are all counts.
double list_counts(std::span<const double> given, std::vector<Occupied>& occupied) {
  constexpr double largest = 0x1p32;  // so that the sum is exact
  occupied.resize(given.size());
  std::size_t seen = 0;
  double total = 0;
  for (const double k : given) {
    if (!(k >= 0 && k < largest) || as_real(static_cast<std::int64_t>(k)) != k) return 0;
    occupied[seen].count = static_cast<std::int64_t>(k);
    seen += k > 0 ? 1 : 0;
    total += k;
  }
  occupied.resize(seen);
  return total < 0x1p53 ? total : 0;
}

double list_labels(std::span<const double> labels, std::vector<Occupied>& occupied) {
  if (!std::ranges::all_of(labels, [](double x) { return std::abs(x) < 0x1p53; })) return 0;
  thread_local Numbering numbering;
  numbering.reset(labels.size());
  occupied.clear();
  for (const double label : labels) {
    const std::uint32_t number = numbering(Numbering::key_of(label));
    if (number == occupied.size()) occupied.push_back({0, 0});
    ++occupied[number].count;
  }
  return as_real(labels.size());
}

}  // namespace

std::vector<QuickEstimate> quick_from_measurements(const Estimator& estimator,
                                                   std::span<const double> samples, std::size_t n,
                                                   double far) {
  std::vector<QuickEstimate> found(samples.size() / n);
  if (n < 2 || n > threshold::rows_for_bound) return found;
  const double unit_bound =
      estimator.estimand()->renyi_order() >= 1 ? gaussian_bound(0, n, 1) : infinity;
  std::array<double, samples_in_lanes> variances{}, values{};
  const Estimator& bare = estimator.rescaled() ? *estimator.rescaled()->inner : estimator;
  SortedBatch sorted;
  Observation alone;
  for (std::size_t first = 0; first < found.size(); first += samples_in_lanes) {
    const std::size_t count = std::min(samples_in_lanes, found.size() - first);
    const std::span<double> table = sorted.reset(n, samples_in_lanes);
    put_in_lanes(samples.subspan(first * n, count * n), n, table);
    sort_columns(table, samples_in_lanes);
    find_plain_samples(table, variances, far);
    const bool in_lanes = bare.apply_to_batch(sorted, values);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (std::isnan(variances[lane])) continue;
      if (!in_lanes) {
        const std::span<double> own = alone.reset(n, 1);
        for (std::size_t i = 0; i < n; ++i) own[i] = table[i * samples_in_lanes + lane];
        values[lane] = estimator.apply_or_fail(alone);
      }
      if (std::isfinite(values[lane]) && values[lane] < unit_bound + std::log(variances[lane]) / 2)
        found[first + lane].value = values[lane];
    }
  }
  return found;
}

std::vector<QuickEstimate> quick_from_symbols(const Requested& asked,
                                              std::span<const double> samples, std::size_t n,
                                              const EstimateOptions& options) {
  std::vector<QuickEstimate> found(samples.size() / n);
  std::vector<Occupied> occupied;
  std::map<double, EstimatorPtr> by_size;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double size =
        (options.counts ? list_counts : list_labels)(samples.subspan(i * n, n), occupied);
    const double seen = as_real(occupied.size());
    const double alphabet = options.alphabet > 0 ? options.alphabet
                            : options.counts     ? as_real(n)
                                                 : seen;
    if (size == 0 || alphabet < seen) continue;
    try {
      EstimatorPtr& estimator = by_size[size];
      if (!estimator) estimator = asked.for_size(std::llround(size));
      const Counts counts = Counts::of_symbols(size, occupied, alphabet);
      const CountEstimator& formula = *estimator->of_counts();
      if (!formula.caution(counts).empty()) continue;
      const double value = formula.estimate(counts);
      const double stated = formula.alphabet() > 0 ? formula.alphabet() : options.alphabet;
      if (stated == 0 || value <= std::log(stated)) found[i] = {value, {size, seen}};
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the full estimate says why
    }
  }
  return found;
}

}  // namespace entrosim
