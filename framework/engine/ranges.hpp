#pragma once

#include <cstdint>
#include <vector>

#include "core/bytes.hpp"

namespace entrosim {

/// The realizations from `begin` up to, but without, `end`.
struct Range {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  std::int64_t size() const { return end - begin; }
  friend bool operator==(Range, Range) = default;
};

/// A set of realizations, as ascending ranges that do not touch.
class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(Range range) { add(range); }

  void add(Range range);
  RangeSet without(const RangeSet& other) const;

  bool holds(std::int64_t realization) const;
  bool empty() const { return ranges_.empty(); }
  std::int64_t size() const;
  const std::vector<Range>& ranges() const { return ranges_; }
  friend bool operator==(const RangeSet&, const RangeSet&) = default;

  void pack(Packer& out) const;
  static RangeSet unpack(Unpacker& in);

 private:
  std::vector<Range> ranges_;
};

}  // namespace entrosim
