#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "random/binomial.hpp"

namespace entrosim {

/// Alias tables of Binomial(m, p), a row for each likely m. A row covers some ±4σ of the count, and
/// its last column stands for all else. That column, and any m without a row, is an *escape*, which
/// `finish` draws directly. So no tail is cut off.
class BinomialTable {
 public:
  struct Shape {
    /// For m ~ Binomial(n, `reaching`) trials.
    Shape(std::int64_t n, Chance reaching, Chance chance);

    Chance chance;
    std::int64_t first_row;
    std::int64_t rows;
    int column_bits;
    std::uint32_t slope;  // p·2³²

    [[nodiscard]] std::int64_t columns() const { return std::int64_t{1} << column_bits; }
    [[nodiscard]] std::int64_t entries() const { return (rows + 1) * columns(); }
    /// The count that column 0 stands for.
    [[nodiscard]] std::int64_t base(std::int64_t trials) const {
      return std::max<std::int64_t>(0, (trials * slope >> 32) - columns() / 2 + 1);
    }
  };

  /// Trials must be fewer than this.
  static constexpr std::int64_t most_trials = std::int64_t{1} << 30;
  static constexpr std::int64_t escape = -1;

  explicit BinomialTable(const Shape& shape);

  /// The count that a random word gives, or `escape`.
  [[nodiscard]] std::int64_t look_up(std::int64_t trials, std::uint64_t word) const;

  /// The vector twin, for a multiple of 8 draws. Takes each count from its `trials`, leaves them be
  /// at an escape, and returns whether there was one.
  bool look_up_many(std::span<std::int64_t> trials, const std::uint64_t* words,
                    std::int64_t* counts) const;

  std::int64_t finish(std::int64_t trials, LaneEngine& engine) const;

 private:
  [[nodiscard]] bool has_row(std::int64_t trials) const {
    return trials >= shape_.first_row && trials < shape_.first_row + shape_.rows;
  }

  Shape shape_;
  std::vector<std::uint64_t> entries_;  // the rows, then one that always escapes
};

}  // namespace entrosim
