#include "binning/counts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/allowed.hpp"
#include "core/remembered.hpp"

namespace entrosim {
namespace {

double smoothed_term(double k, double floor, double step) { return x_log_x(floor + step * k); }

/// Up to so many points added to each count, four terms give ln(1 + a/k) for a large k.
constexpr double most_added = 2;
constexpr double most_in_table = 1 << 20;

/// Large counts do not recur, but k·ln k is in a table: with a = floor/step,
/// ln(floor + step·k) = ln step + ln k + ln(1 + a/k).
double sum_of_large(const Counts& counts, double floor, double step) {
  const Tabulated<x_log_x> k_log_k;
  const double log_step = remembered([](double x) { return std::log(x); }, step);
  const double added = floor / step;
  return counts.sum_by_bin([&](const Occupied& bin) {
    const double k = as_real(bin.count);
    if (k < looked_up_counts) return smoothed_term(k, floor, step);
    const double u = added / k;
    return (floor + step * k) *
           (log_step + k_log_k(bin.count) / k + u * (1 - u * (0.5 - u * (1.0 / 3 - u / 4))));
  });
}

/// Sorts the classes, and joins those of one count.
void sort_and_join(std::vector<CountClass>& classes) {
  std::ranges::sort(classes, {}, &CountClass::count);
  std::size_t size = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (size > 0 && classes[size - 1].count == classes[i].count) {
      classes[size - 1].bins += classes[i].bins;
    } else {
      classes[size++] = classes[i];
    }
  }
  classes.resize(size);
}

}  // namespace

// Counts that recur are tallied. The smallest are marked in a word, whose bits give them in order;
// the rest are sorted.
std::span<const CountClass> Counts::profile() const {
  constexpr std::int64_t word_bits = 64;
  thread_local std::vector<CountClass> kept;
  thread_local std::vector<std::int64_t> tally(looked_up_counts);  // left as zeros
  std::vector<CountClass>& classes = kept;
  classes.clear();
  if (!alike.empty()) {
    for (const auto& [bin, times] : alike) {
      if (times > 0) classes.push_back({bin.count, times});
    }
    sort_and_join(classes);
    return classes;
  }

  const std::span<std::int64_t> f = tally;
  std::uint64_t small = 0;
  for (const auto [bin, k] : occupied) {
    small |= k < word_bits ? std::uint64_t{1} << k : 0;
    const std::int64_t before = k < std::ssize(f) ? f.begin()[k]++ : 0;
    if (k >= word_bits && before == 0) classes.push_back({k, 1});
  }
  for (auto& [k, bins] : classes) {
    if (k < std::ssize(f)) bins = as_real(std::exchange(f.begin()[k], 0));
  }
  if (classes.size() > 1) sort_and_join(classes);
  classes.insert(classes.begin(), static_cast<std::size_t>(std::popcount(small)), {});
  for (CountClass* own = classes.data(); small != 0; small &= small - 1) {
    const int k = std::countr_zero(small);
    *own++ = {k, as_real(std::exchange(f.begin()[k], 0))};
  }
  return classes;
}

double Counts::width_term() const {
  if (!has_widths) return 0;
  if (log_widths.size() == 1) return log_widths[0];
  const auto term = [&](const Occupied& bin) { return as_real(bin.count) * log_widths[bin.bin]; };
  return sum_by_bin(term) / n;
}

double Counts::plugin() const {
  const Tabulated<x_log_x> term;
  const double total =
      n < looked_up_counts
          ? sum_by_bin([&](const Occupied& bin) { return term.of_small(bin.count); })
          : sum_by_bin([&](const Occupied& bin) { return term(bin.count); });
  return (of_n<x_log_x>() - total) / n + width_term();
}

double Counts::smoothed(double lambda, double alphabet) const {
  const double floor = lambda / alphabet;
  const double step = (1 - lambda) / n;
  const double filled =
      n > as_real(looked_up_counts) * seen() && n < most_in_table && floor < step * most_added
          ? sum_of_large(*this, floor, step)
          : sum<smoothed_term>(floor, step);
  const double empty = alphabet > seen() ? (alphabet - seen()) * x_log_x(floor) : 0;
  return -filled - empty + smoothed_width_term(lambda);
}

CountTable::CountTable(const std::vector<std::int64_t>& counts, double alphabet)
    : alphabet_(alphabet == 0 ? as_real(counts.size()) : alphabet) {
  occupied_.resize(counts.size());
  std::size_t seen = 0;
  double total = 0;
  for (const std::int64_t count : counts) {
    if (count < 0) checked("counts", as_real(count), Allowed::at_least(0));
    total += as_real(count);
    occupied_[seen].count = count;
    seen += count > 0 ? 1 : 0;
  }
  occupied_.resize(seen);
  n_ = total;
  check();
}

CountTable CountTable::of_profile(const std::vector<CountClass>& profile, double alphabet) {
  CountTable table;
  for (const auto [count, symbols] : profile) {
    checked("counts", as_real(count), Allowed::at_least(0));
    if (checked("symbols", symbols, Allowed::at_least(0)) != std::floor(symbols))
      throw ValueError("a number of symbols is not whole; give how many have each count");
    table.n_ += as_real(count) * symbols;
    table.alphabet_ += symbols;
    if (count == 0 || symbols == 0) continue;
    table.occupied_.push_back({0, count});
    table.alike_.push_back({{0, count}, symbols});
  }
  if (alphabet != 0) table.alphabet_ = alphabet;
  table.check();
  return table;
}

void CountTable::check() const {
  checked("the sum of the counts", n_, Allowed::from_to(1, 0x1p53));
  checked("alphabet", alphabet_, Allowed::at_least(Counts(*this).seen()));
}

}  // namespace entrosim
