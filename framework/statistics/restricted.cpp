#include "statistics/restricted.hpp"

#include <algorithm>

#include "core/numbers.hpp"

namespace entrosim {
namespace {

/// Lists are padded to whole pairs of vectors, with zeros whose level is NaN.
constexpr std::size_t padding = 16;

/// Tukey's ninther of the first levels, which is near their median.
double typical_level(std::span<const double> levels) {
  const auto median = [](double a, double b, double c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  };
  const auto of_three = [&](std::size_t i) {
    return median(levels[i], levels[i + 1], levels[i + 2]);
  };
  return levels.size() < 9 ? levels[0] : median(of_three(0), of_three(3), of_three(6));
}

}  // namespace

void RestrictedTallies::add(std::span<const double> values, const PowerSums& all,
                            const double* levels, std::span<Tally* const> tallies) {
  if (thresholds_.empty() || values.empty()) return;
  values_.resize(values.size() + padding);
  levels_.resize(values.size() + padding);
  const Levelled room{values_.data(), levels_.data()};

  const auto record = [&](std::size_t t, std::size_t inside, const PowerSums& sums, bool sound) {
    tallies[t]->count(std::ssize(values));
    tallies[t]->increase(0, static_cast<std::int64_t>(values.size() - inside));
    if (inside == 0) return tallies[t]->add_to(0, PowerSums{});
    if (sound && !loses_digits(sums, values.size())) return tallies[t]->add_to(0, sums);
    restricted_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      restricted_[i] = levels[i] <= thresholds_[t] ? values[i] : 0;
    tallies[t]->add_to(0, restricted_);
  };
  std::span<const double> list = values;
  std::size_t kept = 0;
  const auto narrow = [&](std::size_t t, bool above) {
    if (list.empty()) return PowerSums{};
    kept = keep_by_level(list, list.data() == values.data() ? levels : room.levels, thresholds_[t],
                         above, room);
    std::fill_n(room.values + kept, padding, 0);
    std::fill_n(room.levels + kept, padding, missing);
    list = {room.values, (kept + padding - 1) / padding * padding};
    return power_sums(list, 0);
  };

  const auto middle = static_cast<std::size_t>(
      std::ranges::lower_bound(thresholds_, typical_level({levels, values.size()})) -
      thresholds_.begin());
  for (std::size_t t = middle; t-- > 0;) {
    if (!tallies[t]) continue;
    const PowerSums inside = narrow(t, false);
    record(t, kept, inside, true);
  }

  list = values;
  for (std::size_t t = middle; t < thresholds_.size(); ++t) {
    if (!tallies[t]) continue;
    PowerSums inside = narrow(t, true);
    for (std::size_t k = 0; k < inside.size(); ++k) inside[k] = all[k] - inside[k];
    const bool cancels = !(inside[1] > 1e-2 * all[1] && inside[3] > 1e-3 * all[3]);
    record(t, values.size() - kept, inside, !cancels);
  }
}

}  // namespace entrosim
