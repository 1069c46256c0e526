#pragma once

#include <cstdint>
#include <string>

#include "engine/ranges.hpp"

namespace entrosim {

/// One of `count` equal shares of a study.
struct Shard {
  std::int64_t index = 0;
  std::int64_t count = 1;

  /// From "I/N".
  static Shard parse(const std::string& text);

  /// Its share of a simulation. Who owns a block does not depend on `realizations`, so shards can
  /// be extended; and shares differ by at most a block or 1/32, so any study is balanced.
  /// `rotation` varies between tasks, so that no shard is always first.
  RangeSet share(std::int64_t realizations, int block_size, std::uint64_t rotation) const;
};

}  // namespace entrosim
