#pragma once

#include <optional>

#include "inference/levels.hpp"

namespace entrosim {

/// The values that were rounded to one, relative to it.
struct Catchment {
  double width = 0;
  double centre = 0;
};

/// A level's catchment by its peers, the levels that hold about as many rows or more. It reaches
/// halfway to the next peer on each side, so it follows steps that change or alternate, and heaps
/// of coarser values among finer ones. Empty if it has too few rows or peers to show a step.
std::optional<Catchment> among_peers(const Levels& levels, std::size_t level);

/// Whether a level has no peers, and ten times the rows of either neighbour: no rounding does that.
inline bool is_atom(const Levels& levels, std::size_t level) {
  constexpr std::uint32_t factor = 10;
  const std::vector<std::uint32_t>& counts = levels.counts;
  const std::uint32_t most = counts[level] / factor;
  return most > 0 && (level == 0 || counts[level - 1] <= most) &&
         (level + 1 == counts.size() || counts[level + 1] <= most) && !among_peers(levels, level);
}

/// How a column was rounded, as its repeated values show.
class ColumnRounding {
 public:
  ColumnRounding() = default;
  explicit ColumnRounding(const Levels& levels);

  /// Gives the rows from `first` on the catchments that they show by themselves.
  void replace_rows(std::size_t first, const ColumnRounding& part);

  /// Whether any value repeats. The others are for a column in which one does.
  bool shown() const { return !of_row_.empty(); }
  Catchment at(std::size_t row) const {
    return of_row_[row] > 0 ? repeats_[of_row_[row] - 1].catchment : of_single_;
  }

  bool is_atom_at(std::size_t row) const {
    return of_row_[row] > 0 && repeats_[of_row_[row] - 1].is_atom;
  }

  /// A value that repeats, and its places in the sorted column.
  struct Repeat {
    std::uint32_t first;
    std::uint32_t count;
    Catchment catchment;
    bool is_atom;
  };
  std::span<const Repeat> repeats() const { return repeats_; }
  /// That of every other value.
  Catchment of_single() const { return of_single_; }

  /// The number of values that occur twice, or SIZE_MAX if one occurs more often.
  std::size_t twins_alone() const { return twins_alone_; }
  /// Whether over 15% of the rows lie in heaps, each at least twice as wide as a gap beside it.
  bool is_heaped() const { return heaped_ > 0.15; }
  /// The largest atom's value and rows, if there is one.
  const std::optional<std::pair<double, double>>& atom() const { return atom_; }
  /// The entropy, in nats, that spreading adds at the two ends if the density stops or soars inside
  /// their catchments. The next levels show how full those would otherwise be.
  double added_at_ends() const { return added_at_ends_; }

 private:
  std::vector<Repeat> repeats_;
  Catchment of_single_;
  std::vector<std::uint32_t> of_row_;  // its repeat, counted from 1; 0 for none
  std::size_t twins_alone_ = 0;
  double heaped_ = 0;
  std::optional<std::pair<double, double>> atom_;
  double added_at_ends_ = 0;
};

}  // namespace entrosim
