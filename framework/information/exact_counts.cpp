#include "information/exact_counts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/numbers.hpp"
#include "information/convolve.hpp"
#include "random/multinomial.hpp"

namespace entrosim {
namespace {

/// Weights below this share of the largest are dropped.
constexpr double negligible_weight = 1e-22;

/// A Poisson law within a range: probability = weight·exp(log_scale), and the weights sum to 1.
struct Restricted {
  Window law;
  double log_scale;
};

Restricted restricted_poisson(double mean, CountRange range) {
  const std::int64_t peak =
      std::clamp(static_cast<std::int64_t>(std::min(mean, 1e18)), range.least, range.most);
  // The peak's neighbours always stay: when a bin is almost never hit, they are all its variance.
  Window law{peak, {}};
  law.weights.reserve(static_cast<std::size_t>(22 * std::sqrt(static_cast<double>(peak)) + 32));
  law.weights.push_back(1);
  for (double weight = 1; law.first > range.least && weight >= negligible_weight; --law.first) {
    law.weights.push_back(weight *= static_cast<double>(law.first) / mean);
  }
  std::ranges::reverse(law.weights);
  for (double weight = 1; law.last() < range.most && weight >= negligible_weight;) {
    law.weights.push_back(weight *= mean / static_cast<double>(law.last() + 1));
  }
  const double total = sum_of(law.weights);
  const double scale = 1 / total;
  for (double& weight : law.weights) weight *= scale;
  return {std::move(law), poisson_log_pmf(peak, mean) + std::log(total)};
}

Window zeros(std::int64_t first, std::int64_t last) {
  return {first, std::vector<double>(
                     static_cast<std::size_t>(std::max<std::int64_t>(0, last - first + 1)))};
}

/// Σ weight·f(k).
template <class Function>
double expectation(const Window& law, const Function& f) {
  double sum = 0;
  std::int64_t k = law.first;
  for (const double weight : law.weights) sum += weight * f(k++);
  return sum;
}

/// Cuts the ends where the first window is negligible from all of them.
void trim(std::span<Window> windows) {
  const std::vector<double>& mass = windows[0].weights;
  if (mass.empty()) return;
  const double floor = negligible_weight * std::ranges::max(mass);
  const auto matters = [&](double weight) { return weight >= floor; };
  const auto front =
      std::max<std::ptrdiff_t>(0, std::ranges::find_if(mass, matters) - mass.begin() - 2);
  const auto back = std::max<std::ptrdiff_t>(
      0, std::find_if(mass.rbegin(), mass.rend(), matters) - mass.rbegin() - 2);
  for (Window& window : windows) {
    window.weights.erase(window.weights.end() - back, window.weights.end());
    window.weights.erase(window.weights.begin(), window.weights.begin() + front);
    window.first += front;
  }
}

/// An excursion as the other bins see it.
struct Leftover {
  std::size_t bin;
  double log_probability;
  Window points;  // the law of the number of points that it leaves to them
  double mean;    // their usual number, n·(1 − p)

  double own_tilt() const {
    const double expected =
        expectation(points, [](std::int64_t m) { return static_cast<double>(m); });
    return std::max(expected, 0.5) / mean;
  }

  /// P[leftover = m]/Poisson(m; t·mean), which multiplies the errors of a pass with tilt t.
  std::vector<double> likelihood_ratios(double tilt) const {
    std::vector<double> ratios;
    ratios.reserve(points.weights.size());
    double inverse = std::exp(-poisson_log_pmf(points.first, tilt * mean));
    std::int64_t m = points.first;
    for (const double weight : points.weights) {
      ratios.push_back(weight * inverse);
      inverse *= static_cast<double>(++m) / (tilt * mean);
    }
    return ratios;
  }
};

/// Σ P[the excursion, with every earlier bin in range]/exp(log_unit), for excursions in bin order.
double first_failures(const CountLimits& limits, std::span<const Leftover> served, double tilt,
                      double log_unit) {
  const double scale = tilt * static_cast<double>(limits.n);
  std::vector<double> later(limits.probabilities.size());  // the probability of the bins after j
  for (std::size_t j = later.size() - 1; j-- > 0;)
    later[j] = later[j + 1] + limits.probabilities[j + 1];

  Window inside{0, {1}};  // the law of the sum of the bins so far, all in range
  double log_inside = 0;
  std::size_t bin = 0;
  double total = 0;
  for (const Leftover& excursion : served) {
    for (; bin < excursion.bin; ++bin) {
      const Restricted next =
          restricted_poisson(scale * limits.probabilities[bin], limits.ranges[bin]);
      Window sum = zeros(inside.first + next.law.first, inside.last() + next.law.last());
      add_convolution(inside, next.law, 1, sum);
      inside = std::move(sum);
      trim({&inside, 1});
      log_inside += next.log_scale;
      if (log_inside < -100) return total;
    }
    const Restricted free =
        restricted_poisson(scale * later[bin], {0, later[bin] > 0 ? INT64_MAX : 0});
    Window others = zeros(excursion.points.first, excursion.points.last());
    add_convolution(inside, free.law, 1, others);
    const std::vector<double> ratios = excursion.likelihood_ratios(tilt);
    total += std::exp(excursion.log_probability - log_unit + log_inside) *
             std::inner_product(ratios.begin(), ratios.end(), others.weights.begin(), 0.0);
  }
  return total;
}

/// Without the counts that the other bins' ranges rule out.
CountLimits tightened(CountLimits limits) {
  CountRange all{0, 0};
  for (const CountRange& range : limits.ranges)
    all = {all.least + range.least, std::min(2 * limits.n, all.most + range.most)};
  for (CountRange& range : limits.ranges) {
    range = {std::max(range.least, limits.n - (all.most - range.most)),
             std::min(range.most, limits.n - (all.least - range.least))};
  }
  return limits;
}

/// The Poisson laws of all bins within their ranges, tilted so that n is a typical sum.
struct Tilted {
  double tilt = 1;
  std::vector<Restricted> bins;
};

Tilted tilted_to_sum(const CountLimits& limits) {
  const auto n = static_cast<double>(limits.n);
  double below = -50;  // ln t lies between these
  double above = 50;
  Tilted result;
  for (double log_tilt = 0;;) {
    result = {std::exp(log_tilt), {}};
    double excess = -n;
    double variance = 0;
    for (std::size_t j = 0; j < limits.ranges.size(); ++j) {
      result.bins.push_back(
          restricted_poisson(result.tilt * n * limits.probabilities[j], limits.ranges[j]));
      const Window& law = result.bins.back().law;
      const double mean = expectation(law, [](std::int64_t k) { return static_cast<double>(k); });
      excess += mean;
      variance +=
          expectation(law, [&](std::int64_t k) { return square(static_cast<double>(k) - mean); });
    }
    if (square(excess) <= variance + 0.01 || above - below < 1e-12) return result;
    (excess > 0 ? above : below) = log_tilt;
    const double newton = log_tilt - excess / variance;
    log_tilt = newton > below && newton < above ? newton : (below + above) / 2;
  }
}

/// Each bin's terms, less their mean and less a common multiple of the count. The counts' sum is
/// fixed, so this only shifts the statistic, and its variance no longer comes from a cancellation.
struct CentredTerms {
  std::vector<std::vector<double>> terms;
  double shift = 0;

  CentredTerms(const Tilted& tilted, std::int64_t n,
               const std::function<double(std::size_t, std::int64_t)>& term) {
    std::vector<double> mean_counts;  // each less its window's first count
    long double means = 0;
    auto spare = static_cast<long double>(n);  // n less the counts' means
    double covariance = 0;
    double variance = 0;
    for (const Restricted& bin : tilted.bins) {
      const std::vector<double>& weights = bin.law.weights;
      std::vector<double> values;
      values.reserve(weights.size());
      double mean = 0;
      double count = 0;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        values.push_back(term(terms.size(), bin.law.first + static_cast<std::int64_t>(i)));
        mean += weights[i] * values[i];
        count += weights[i] * static_cast<double>(i);
      }
      for (std::size_t i = 0; i < weights.size(); ++i) {
        values[i] -= mean;
        covariance += weights[i] * values[i] * (static_cast<double>(i) - count);
        variance += weights[i] * square(static_cast<double>(i) - count);
      }
      terms.push_back(std::move(values));
      mean_counts.push_back(count);
      means += mean;
      spare = spare - static_cast<long double>(bin.law.first) - count;
    }
    const double slope = variance > 0 ? covariance / variance : 0;
    for (std::size_t j = 0; j < terms.size(); ++j) {
      for (std::size_t i = 0; i < terms[j].size(); ++i) {
        terms[j][i] -= slope * (static_cast<double>(i) - mean_counts[j]);
      }
    }
    shift = static_cast<double>(means + slope * spare);
  }
};

}  // namespace

// The event is cut by which bin fails first, so that all terms are positive. Excursions that leave
// the other bins a similar share of the points are served by one pass.
double log_probability_outside(const CountLimits& limits) {
  if (!limits.feasible()) return 0;
  const std::vector<Excursion> all = excursions(limits);
  double largest = -infinity;
  for (const Excursion& excursion : all)
    largest = std::max(largest, excursion.tail.log_probability());
  if (all.empty()) return largest;

  const std::vector<Chance> chances = marginal_chances(limits.probabilities);
  std::vector<Leftover> waiting;
  for (const auto& [bin, tail] : all) {
    if (tail.log_probability() < largest + std::log(1e-13 / static_cast<double>(all.size())))
      continue;
    Window points = tail.window(1e-16);
    points.first = limits.n - points.last();
    std::ranges::reverse(points.weights);
    waiting.push_back({bin, tail.log_probability(), std::move(points),
                       static_cast<double>(limits.n) * chances[bin].q});
  }
  double total = 0;
  while (!waiting.empty()) {
    const Leftover& leader = *std::ranges::max_element(waiting, {}, &Leftover::log_probability);
    const double tilt = leader.own_tilt();
    std::vector<Leftover> served;
    std::vector<Leftover> rest;
    for (Leftover& excursion : waiting) {
      const double magnification = std::ranges::max(excursion.likelihood_ratios(tilt)) *
                                   std::exp(excursion.log_probability - largest);
      (&excursion == &leader || magnification < 1e8 ? served : rest)
          .push_back(std::move(excursion));
    }
    total += first_failures(limits, served, tilt, largest);
    waiting = std::move(rest);
  }
  return std::min(0.0, largest + std::log(total));
}

RestrictedMoments moments_inside(const CountLimits& limits,
                                 const std::function<double(std::size_t, std::int64_t)>& term) {
  if (!limits.feasible()) return {-infinity, 0, 0};
  const Tilted tilted = tilted_to_sum(tightened(limits));
  const CentredTerms centred(tilted, limits.n, term);

  CountRange later{0, 0};  // what the bins still to come can add
  for (const Restricted& bin : tilted.bins)
    later = {later.least + bin.law.first, later.most + bin.law.last()};
  // E[y^m; the bins so far sum to s] for m = 0, 1, 2, where y is the sum of their terms.
  std::array<Window, 3> moments{Window{0, {1}}, Window{0, {0}}, Window{0, {0}}};
  long double log_scale = 0;
  for (std::size_t j = 0; j < tilted.bins.size(); ++j) {
    const Window& law = tilted.bins[j].law;
    std::array<Window, 3> own{law, law, law};
    for (std::size_t i = 0; i < law.weights.size(); ++i) {
      own[1].weights[i] *= centred.terms[j][i];
      own[2].weights[i] *= square(centred.terms[j][i]);
    }
    later = {later.least - law.first, later.most - law.last()};
    const Window empty = zeros(std::max(moments[0].first + law.first, limits.n - later.most),
                               std::min(moments[0].last() + law.last(), limits.n - later.least));
    std::array<Window, 3> next{empty, empty, empty};
    for (std::size_t a = 0; a < 3; ++a) {
      for (std::size_t b = 0; a + b < 3; ++b) {
        add_convolution(moments[a], own[b], a == 1 && b == 1 ? 2 : 1, next[a + b]);
      }
    }
    moments = std::move(next);
    trim(moments);
    log_scale += tilted.bins[j].log_scale;
  }
  const double mass = moments[0].weights.at(0);  // only the sum n is left
  const double mean = moments[1].weights[0] / mass;
  const double log_total = poisson_log_pmf(limits.n, tilted.tilt * static_cast<double>(limits.n));
  return {std::min(0.0, static_cast<double>(log_scale) + std::log(mass) - log_total),
          centred.shift + mean, std::max(0.0, moments[2].weights[0] / mass - square(mean))};
}

double exact_operations(std::int64_t n, std::span<const double> probabilities) {
  const auto width = [](double mean) { return 20 * std::sqrt(mean) + 12; };
  double operations = 0;
  double before = 0;
  for (const double p : probabilities) {
    const double mean = static_cast<double>(n) * p;
    operations += 6 * width(mean) * width(before += mean);
  }
  return operations;
}

}  // namespace entrosim
