#include "random/binomial_table.hpp"

#include <array>

#define HWY_TARGET_INCLUDE "random/binomial_table_simd.cpp"
#include "core/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {

std::vector<std::size_t> look_up_lanes(BinomialTable::Shape shape, const std::uint32_t* entries,
                                       std::int32_t* trials, const std::uint32_t* words,
                                       std::int32_t* counts, std::size_t size) {
  std::vector<std::size_t> escapes;
  const hn::CappedTag<std::int32_t, 16> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const hn::RebindToFloat<decltype(d)> df;
  const std::size_t lanes = hn::Lanes(d);
  const auto rows = hn::Set(du, static_cast<std::uint32_t>(shape.rows));
  const auto mask = hn::Set(du, static_cast<std::uint32_t>(shape.columns() - 1));
  const auto p = hn::Set(df, static_cast<float>(shape.chance.p));
  const auto reach = hn::Set(d, shape.columns() / 2 - 1);
  alignas(64) std::array<std::uint32_t, 512> found;

  // Three stages: addresses, loads, decisions. Scalar loads beat gathers, and run ahead of the
  // decisions so that the scalar and vector units work at once.
  for (std::size_t i = 0; i < size; i += lanes) {
    const auto row =
        hn::BitCast(du, hn::Sub(hn::LoadU(d, trials + i), hn::Set(d, shape.first_row)));
    const auto start = hn::ShiftLeftSame(hn::Min(row, rows), shape.column_bits);
    hn::Store(hn::OrAnd(start, hn::LoadU(du, words + i), mask), du, &found[i]);
  }
  const std::size_t lead = std::min<std::size_t>(size, 64);
  for (std::size_t i = 0; i < lead; ++i) found[i] = entries[found[i]];
  for (std::size_t i = 0; i < size; i += lanes) {
    if (i + lead < size) {
#pragma GCC unroll 16
      for (std::size_t j = 0; j < lanes; ++j) found[i + lead + j] = entries[found[i + lead + j]];
    }
    const auto m = hn::LoadU(d, trials + i);
    const auto word = hn::LoadU(du, words + i);
    const auto entry = hn::Load(du, &found[i]);
    const auto column = hn::And(hn::Min(word, entry), mask);
    const auto tie = hn::Eq(hn::Or(word, mask), hn::Or(entry, mask));
    const auto escaped = hn::BitCast(
        d, hn::VecFromMask(du, hn::Or(tie, hn::Eq(column, mask))));  // −1, which is `escape`
    const auto mean = hn::ConvertTo(d, hn::Mul(hn::ConvertTo(df, m), p));
    const auto count = hn::Add(hn::Max(hn::Zero(d), hn::Sub(mean, reach)), hn::BitCast(d, column));
    hn::StoreU(hn::Or(count, escaped), d, counts + i);
    hn::StoreU(hn::Sub(m, hn::AndNot(escaped, count)), d, trials + i);
    if (hn::AllTrue(d, hn::Eq(escaped, hn::Zero(d)))) continue;
    for (std::size_t j = i; j < i + lanes; ++j) {
      if (counts[j] == BinomialTable::escape) escapes.push_back(j);
    }
  }
  return escapes;
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

std::vector<std::size_t> BinomialTable::look_up_many(std::span<std::int32_t> trials,
                                                     const std::uint64_t* words,
                                                     std::int32_t* counts) const {
  return ENTROSIM_DISPATCH(look_up_lanes)(shape_, entries_.data(), trials.data(),
                                          reinterpret_cast<const std::uint32_t*>(words), counts,
                                          trials.size());
}

}  // namespace entrosim
#endif
