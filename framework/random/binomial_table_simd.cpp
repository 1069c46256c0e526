#include "random/binomial_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/binomial_table_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace entrosim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Three passes: addresses, loads, decisions. Scalar loads between vector passes beat gathers.
bool look_up_lanes(BinomialTable::Shape shape, const std::uint64_t* entries, std::int64_t* trials,
                   const std::uint64_t* words, std::int64_t* counts, std::size_t size) {
  const hn::CappedTag<std::int64_t, 8> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const std::size_t lanes = hn::Lanes(d);
  const auto zero = hn::Zero(d);
  const auto rows = hn::Set(d, shape.rows);
  const auto mask = hn::Set(d, shape.columns() - 1);

  for (std::size_t i = 0; i < size; i += lanes) {
    const auto row = hn::Sub(hn::LoadU(d, trials + i), hn::Set(d, shape.first_row));
    const auto known_row = hn::IfThenElse(hn::Lt(hn::BitCast(du, row), hn::BitCast(du, rows)),
                                          hn::BitCast(du, row), hn::BitCast(du, rows));
    const auto start = hn::BitCast(d, hn::ShiftLeftSame(known_row, shape.column_bits));
    hn::StoreU(hn::OrAnd(start, hn::BitCast(d, hn::LoadU(du, words + i)), mask), d, counts + i);
  }
#pragma GCC unroll 8
  for (std::size_t i = 0; i < size; ++i) counts[i] = static_cast<std::int64_t>(entries[counts[i]]);

#if HWY_TARGET == HWY_SCALAR
  const hn::CappedTag<std::uint32_t, 1> halves;
  const auto narrow = [&](auto v) { return hn::TruncateTo(halves, hn::BitCast(du, v)); };
#else
  const hn::Repartition<std::uint32_t, decltype(d)> halves;
  const auto narrow = [&](auto v) { return hn::BitCast(halves, v); };
#endif
  auto escapes = zero;
  for (std::size_t i = 0; i < size; i += lanes) {
    const auto m = hn::LoadU(d, trials + i);
    const auto word = hn::LoadU(du, words + i);
    const auto entry = hn::BitCast(du, hn::LoadU(d, counts + i));
    const auto stays = hn::Lt(hn::Or(word, hn::BitCast(du, mask)), entry);
    const auto column = hn::And(hn::BitCast(d, hn::IfThenElse(stays, word, entry)), mask);
    const auto mean = hn::ShiftRight<32>(hn::MulEven(narrow(m), hn::Set(halves, shape.slope)));
    const auto base = hn::Max(zero, hn::Sub(hn::BitCast(d, mean), hn::Set(d, shape.columns() / 2 - 1)));
    const auto escaped = hn::VecFromMask(d, hn::Eq(column, mask));  // −1, which is `escape`
    const auto count = hn::Add(base, column);
    hn::StoreU(hn::Or(count, escaped), d, counts + i);
    hn::StoreU(hn::Sub(m, hn::AndNot(escaped, count)), d, trials + i);
    escapes = hn::Or(escapes, escaped);
  }
  return !hn::AllTrue(d, hn::Eq(escapes, zero));
}

}  // namespace entrosim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace entrosim {

HWY_EXPORT(look_up_lanes);

bool BinomialTable::look_up_many(std::span<std::int64_t> trials, const std::uint64_t* words,
                                 std::int64_t* counts) const {
  return HWY_DYNAMIC_DISPATCH(look_up_lanes)(shape_, entries_.data(), trials.data(), words, counts,
                                             trials.size());
}

}  // namespace entrosim
#endif
