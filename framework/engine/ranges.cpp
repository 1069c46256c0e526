#include "engine/ranges.hpp"

#include <algorithm>

namespace entrosim {

void RangeSet::add(Range range) {
  if (range.size() <= 0) return;
  const auto first = std::ranges::lower_bound(ranges_, range.begin, {}, &Range::end);
  const auto last = std::ranges::upper_bound(ranges_, range.end, {}, &Range::begin);
  if (first == last) {
    ranges_.insert(first, range);
    return;
  }
  *first = {std::min(range.begin, first->begin), std::max(range.end, (last - 1)->end)};
  ranges_.erase(first + 1, last);
}

RangeSet RangeSet::without(const RangeSet& other) const {
  RangeSet rest;
  for (Range range : ranges_) {
    auto hole = std::ranges::upper_bound(other.ranges_, range.begin, {}, &Range::end);
    for (; hole != other.ranges_.end() && hole->begin < range.end; ++hole) {
      rest.add({range.begin, hole->begin});
      range.begin = hole->end;
    }
    rest.add(range);
  }
  return rest;
}

bool RangeSet::holds(std::int64_t realization) const {
  const auto found = std::ranges::upper_bound(ranges_, realization, {}, &Range::end);
  return found != ranges_.end() && found->begin <= realization;
}

std::int64_t RangeSet::size() const {
  std::int64_t total = 0;
  for (const Range range : ranges_) total += range.size();
  return total;
}

void RangeSet::pack(Packer& out) const {
  out.integer(std::ssize(ranges_));
  std::int64_t end = 0;
  for (const Range range : ranges_) {
    out.integer(range.begin - end);
    out.integer(range.size());
    end = range.end;
  }
}

RangeSet RangeSet::unpack(Unpacker& in) {
  RangeSet set;
  set.ranges_.resize(in.length());
  std::int64_t end = 0;
  for (Range& range : set.ranges_) {
    range.begin = end + in.integer();
    end = range.end = range.begin + in.integer();
  }
  return set;
}

}  // namespace entrosim
