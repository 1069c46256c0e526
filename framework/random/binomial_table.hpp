#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "random/alias.hpp"
#include "random/binomial.hpp"

namespace entrosim {

/// Alias tables of Binomial(m, p), a row for each likely m.
///
/// Nearly every draw is settled by 32 random bits and the leading 32 bits of one entry. The others
/// *escape* to `finish`, which is exact: when those bits tie, when m has no row, or when the pick
/// is the row's last column, which stands for all counts beyond some ±4σ. So no tail is cut off,
/// and no probability is coarser than 2⁻⁶³.
class BinomialTable {
 public:
  struct Shape {
    /// For m ~ Binomial(n, `reaching`) trials.
    Shape(std::int64_t n, Chance reaching, Chance chance);

    Chance chance;
    std::int32_t first_row;
    std::int32_t rows;
    int column_bits;

    std::int32_t columns() const { return 1 << column_bits; }
    std::int64_t entries() const { return std::int64_t{rows + 1} * columns(); }
    /// The count that column 0 stands for.
    std::int32_t base(std::int32_t trials) const {
      const float mean = static_cast<float>(trials) * static_cast<float>(chance.p);
      return std::max(0, static_cast<std::int32_t>(mean) - columns() / 2 + 1);
    }
  };

  /// Trials must be fewer than this, for a float to place the row.
  static constexpr std::int64_t most_trials = 1 << 22;
  static constexpr std::int64_t escape = -1;

  explicit BinomialTable(const Shape& shape);

  /// The count that a random word gives, or `escape`.
  std::int64_t look_up(std::int32_t trials, std::uint32_t word) const;

  /// The vector twin, for a multiple of 16 draws, up to 512; each of `words` serves two, its low
  /// half first. Takes each count from its `trials`, leaves them be at an escape, and returns the
  /// escapes' indices.
  std::vector<std::size_t> look_up_many(std::span<std::int32_t> trials, const std::uint64_t* words,
                                        std::int32_t* counts) const;

  /// The count of a draw that escaped.
  std::int64_t finish(std::int32_t trials, std::uint32_t word, LaneEngine& engine) const;

 private:
  bool has_row(std::int32_t trials) const {
    return trials >= shape_.first_row && trials < shape_.first_row + shape_.rows;
  }
  std::uint32_t mask() const { return static_cast<std::uint32_t>(shape_.columns() - 1); }
  std::uint32_t entry(std::int32_t trials, std::uint32_t word) const;
  /// The alias table of one row, with all 64 bits.
  AliasTable full_row(std::int32_t trials) const;

  Shape shape_;
  std::vector<std::uint32_t> entries_;  // the rows, then one that always escapes
};

}  // namespace entrosim
