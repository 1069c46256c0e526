#include "statistics/tally.hpp"

#include <algorithm>
#include <cmath>

#include "core/numbers.hpp"

namespace entrosim {
namespace {

/// Stands before a packed sketch, where a length would otherwise be.
constexpr std::int64_t holds_sketch = -1;

bool is_finite(double x) { return std::isfinite(x); }

/// Fourth powers neither overflow nor underflow.
bool in_range(const PowerSums& sums) { return sums[3] < infinity && sums[3] > 1e-280; }

}  // namespace

bool loses_digits(const PowerSums& sums, std::size_t size) {
  constexpr double least_spread = 1e-3;  // of the mean square; the fourth moment keeps 9 digits
  const double raw = sums[1] * as_real(size);
  return !in_range(sums) || raw - square(sums[0]) < least_spread * raw;
}

std::array<ExactSum, 4>& Tally::sums_of(std::size_t variable) {
  if (variable >= sums_.size()) sums_.resize(variable + 1);
  return sums_[variable];
}

void Tally::add(std::span<const double> values, std::int64_t first) {
  count(std::ssize(values));
  const PowerSums sums = power_sums(values, 0);
  if (!loses_digits(sums, values.size())) return add_to(0, sums);
  if (std::ranges::all_of(values, is_finite)) return add_to(0, values);
  // Failures may be frequent, so there is no branch on them.
  std::vector<double> finite(values.size());
  std::size_t kept = 0;
  for (const double value : values) {
    finite[kept] = value;
    kept += is_finite(value) ? 1 : 0;
  }
  count_failures(values, first, kept);
  add_to(0, std::span(finite).first(kept));
}

void Tally::add_to_sketch(std::span<const double> values, std::int64_t first) {
  count(std::ssize(values));
  count_failures(values, first, sketch_.add(values));
}

void Tally::keep(std::span<const double> values, std::int64_t first) {
  count(std::ssize(values));
  kept_.add(values, first);
}

void Tally::count_failures(std::span<const double> values, std::int64_t first, std::size_t finite) {
  if (finite == values.size()) return;
  count_failure(first + (std::ranges::find_if_not(values, is_finite) - values.begin()));
  failures_ += static_cast<std::int64_t>(values.size() - finite) - 1;
}

void Tally::count_failure(std::int64_t realization) {
  ++failures_;
  first_failure_ = std::min(first_failure_, realization);
}

void Tally::add_to(std::size_t variable, const PowerSums& sums) {
  std::array<ExactSum, 4>& totals = sums_of(variable);
  for (std::size_t k = 0; k < sums.size(); ++k) totals[k] += sums[k];
}

void Tally::add_to(std::size_t variable, std::span<const double> values, const PowerSums& raw) {
  if (!loses_digits(raw, values.size())) return add_to(variable, raw);
  std::array<ExactSum, 4>& totals = sums_of(variable);
  if (values.empty()) return;

  // Sum about the first value, then move the sums to zero in exact arithmetic.
  const PowerSums centred = power_sums(values, values[0]);
  const bool constant = std::ranges::count(values, values[0]) == std::ssize(values);
  if (!constant && !in_range(centred)) {
    for (std::size_t i = 0; i < values.size(); ++i) add_to(variable, values.subspan(i, 1));
    return;
  }
  if (constant && values[0] == 0) return;
  // Each pass of Σ(y + c)^a·y^b = Σ(y + c)^(a−1)·y^(b+1) + c·Σ(y + c)^(a−1)·y^b moves one factor.
  const ExactSum centre(values[0]);
  std::array<ExactSum, 5> sums{ExactSum(as_real(values.size())), ExactSum(centred[0]),
                               ExactSum(centred[1]), ExactSum(centred[2]), ExactSum(centred[3])};
  for (std::size_t moved = 1; moved <= 4; ++moved) {
    for (std::size_t k = constant ? moved : 4; k >= moved; --k) sums[k] += centre * sums[k - 1];
    totals[moved - 1] += sums[moved];
  }
}

void Tally::increase(std::size_t counter, std::int64_t by) {
  if (counter >= counters_.size()) counters_.resize(counter + 1);
  counters_[counter] += by;
}

Tally& Tally::operator+=(const Tally& other) {
  realizations_ += other.realizations_;
  failures_ += other.failures_;
  first_failure_ = std::min(first_failure_, other.first_failure_);
  for (std::size_t i = 0; i < other.counters_.size(); ++i) increase(i, other.counters_[i]);
  for (std::size_t variable = 0; variable < other.sums_.size(); ++variable) {
    std::array<ExactSum, 4>& totals = sums_of(variable);
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += other.sums_[variable][k];
  }
  sketch_ += other.sketch_;
  kept_.add(other.kept_);
  return *this;
}

void Tally::pack(Packer& out) const {
  out.integer(realizations_);
  out.integer(failures_);
  if (failures_ > 0) out.integer(first_failure_);
  out.integer(std::ssize(counters_));
  for (const std::int64_t counter : counters_) out.integer(counter);
  if (!sketch_.empty()) {
    out.integer(holds_sketch);
    sketch_.pack(out);
  }
  out.integer(std::ssize(sums_));
  for (const auto& powers : sums_) {
    for (const ExactSum& sum : powers) sum.pack(out);
  }
}

Tally Tally::unpack(Unpacker& in) {
  Tally tally;
  tally.realizations_ = in.integer();
  tally.failures_ = in.integer();
  if (tally.failures_ > 0) tally.first_failure_ = in.integer();
  tally.counters_.resize(in.length());
  for (std::int64_t& counter : tally.counters_) counter = in.integer();
  if (Unpacker(in).integer() == holds_sketch) {
    in.integer();
    tally.sketch_ = Sketch::unpack(in);
  }
  tally.sums_.resize(in.length());
  for (auto& powers : tally.sums_) {
    for (ExactSum& sum : powers) sum.unpack(in);
  }
  return tally;
}

}  // namespace entrosim
