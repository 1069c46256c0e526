#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace entrosim {

/// Walker's alias method on one 64-bit word a draw. A table has 2^b columns. The word's low b bits
/// pick a column, whose entry holds a threshold in its high bits and an alias in its low b bits.
/// Probabilities are kept to 2⁻⁶³, in whole numbers that sum exactly to one.
///
/// `probabilities` sum to 1, and are no more than the columns of `table`.
void build_alias_table(std::span<const double> probabilities, std::span<std::uint64_t> table);

inline std::uint64_t alias_pick(const std::uint64_t* table, std::uint64_t mask,
                                std::uint64_t word) {
  const std::uint64_t entry = table[word & mask];
  return ((word | mask) < entry ? word : entry) & mask;
}

/// Draws an index with given probabilities.
class AliasTable {
 public:
  explicit AliasTable(std::span<const double> probabilities)
      : table_(std::bit_ceil(probabilities.size() | 1)) {
    build_alias_table(probabilities, table_);
  }

  std::size_t pick(std::uint64_t word) const {
    return alias_pick(table_.data(), table_.size() - 1, word);
  }

 private:
  std::vector<std::uint64_t> table_;
};

}  // namespace entrosim
