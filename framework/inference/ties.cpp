#include "inference/ties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "geometry/kd_tree.hpp"

namespace entrosim {
namespace {

/// An atom holds ten times the rows of either neighbour. Together they may hold 5% of all.
void require_no_atoms(const std::string& name, const Levels& levels, const OptionNames& names) {
  const std::vector<std::uint32_t>& counts = levels.counts;
  std::vector<std::size_t> atoms;
  double held = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double beside =
        std::max(i > 0 ? counts[i - 1] : 0, i + 1 < counts.size() ? counts[i + 1] : 0);
    if (counts[i] < 10 * beside) continue;
    atoms.push_back(i);
    held += counts[i];
  }
  const double rows = as_real(levels.of_row.size());
  if (held <= 0.05 * rows) return;
  const std::string value = number_text(
      levels.values[std::ranges::max(atoms, {}, [&](std::size_t i) { return counts[i]; })]);
  throw InputError(fmt::format(
      "{} of {} values in the column '{}' are {}{}, far more than rounding explains, so there is "
      "no "
      "density; {}",
      grouped_text(held), grouped_text(rows), name, value,
      atoms.size() > 1 ? " or " + counted(atoms.size() - 1, "other value") : "",
      atoms.size() > 2
          ? "round all its values to their coarsest step, or leave those rows out"
          : fmt::format("give {} to estimate from the other rows", names.with("missing", value))));
}

/// Rounding that repeats a third of the values leaves neighbouring levels evenly spaced: the two
/// gaps of a repeated level agree within a quarter at least two times in five. Between copies of
/// unrounded values they do so one time in nine.
void require_even_steps(const std::string& name, const Levels& levels) {
  const std::size_t rows = levels.of_row.size();
  if (levels.size() < 50 || 3 * (rows - levels.size()) < rows) return;
  double repeats = 0;
  double on_even_steps = 0;
  for (std::size_t i = 1; i + 1 < levels.size(); ++i) {
    const auto [least, most] = std::minmax({levels.gap(i - 1), levels.gap(i)});
    repeats += levels.counts[i] - 1;
    if (most < 1.26 * least) on_even_steps += levels.counts[i] - 1;
  }
  if (on_even_steps >= 0.22 * repeats) return;
  throw InputError(fmt::format(
      "the {} rows have only {} distinct values in the column '{}', at uneven steps, so these are "
      "repeated rows and not rounded values; keep one row for each independent observation",
      grouped_text(as_real(rows)), grouped_text(as_real(levels.size())), name));
}

/// Noise that was added to rounded values leaves gaps of two sizes: within clumps, and over a
/// hundred times as wide between them. Outliers do so too, but beside one clump that holds most
/// rows.
void require_no_clumps(const std::string& name, const Levels& levels, double resolution,
                       const OptionNames& names) {
  constexpr std::size_t empty_octaves = 7;
  constexpr std::size_t fewest_clumps = 5;
  std::array<std::uint32_t, 2048> by_octave{};
  for (std::size_t i = 0; i + 1 < levels.size(); ++i)
    ++by_octave[std::bit_cast<std::uint64_t>(levels.gap(i)) >> 52];
  std::size_t clumps = 1;
  std::size_t last = 0;  // the octave of the least gap between them
  for (std::size_t octave = by_octave.size(); octave-- > 0 && 3 * clumps < 2 * levels.size();) {
    if (by_octave[octave] == 0) continue;
    if (clumps >= fewest_clumps && last > octave + empty_octaves) {
      const double wide = std::bit_cast<double>(std::uint64_t{last} << 52);
      double step = infinity;
      std::size_t largest = 0;
      for (std::size_t i = 0, run = 1; i + 1 < levels.size(); ++i) {
        if (levels.gap(i) >= wide) step = std::min(step, levels.gap(i));
        largest = std::max(largest, run = levels.gap(i) >= wide ? 1 : run + 1);
      }
      if (2 * largest < levels.size() && resolution < step / 2) {
        throw InputError(fmt::format(
            "the values in the column '{}' lie in {} tight clumps, as rounded values with a little "
            "noise (jitter) do; give {}, or {} if the clumps are real",
            name, grouped_text(as_real(clumps)),
            names.with("resolution", fmt::format("{:.2g}", step)), names.with("resolution", "0")));
      }
    }
    clumps += by_octave[octave];
    last = octave;
  }
}

}  // namespace

void require_mere_rounding(const std::string& name, const Levels& levels, double resolution,
                           const OptionNames& names) {
  require_no_clumps(name, levels, resolution, names);
  if (!levels.has_repeats()) return;
  if (levels.size() <= 3 && resolution == 0) {
    throw InputError(fmt::format(
        "the column '{}' has only {} distinct values, so it is a label and no measurement; leave "
        "it "
        "out with {}, give {} for an estimate in each of its groups, or {} if all columns are "
        "labels",
        name, levels.size(), names.option("columns"), names.option("by"), names.flag("discrete")));
  }
  require_no_atoms(name, levels, names);
  if (resolution == 0) require_even_steps(name, levels);
}

// However the columns depend on each other, rounding puts about twice as many pairs of rows one
// level apart in the last column, and equal in the others, as it makes equal in all.
void require_distinct_rows(std::span<const Levels> columns) {
  if (columns.size() == 1 || !std::ranges::all_of(columns, &Levels::has_repeats)) return;
  std::vector<std::uint64_t> keys(columns[0].of_row.size());
  for (const Levels& column : columns) {
    for (std::size_t row = 0; row < keys.size(); ++row)
      keys[row] = (keys[row] ^ keys[row] >> 29) * 0x9E3779B97F4A7C15 + column.of_row[row];
  }
  sort_ascending(keys);
  double equal = 0;
  double adjacent = 0;
  double copies = 0;
  double run = 1;         // the rows so far with this key
  double run_before = 0;  // and those with the key just below
  for (std::size_t i = 1; i < keys.size(); ++i, ++run) {
    if (keys[i] == keys[i - 1]) {
      ++copies;
    } else {
      run_before = keys[i] == keys[i - 1] + 1 ? run : 0;
      run = 0;
    }
    equal += run;
    adjacent += run_before;
  }
  // Fewer than a pair in a hundred rows move an estimate by about 0.01.
  if (equal <= 5 * (adjacent + 1) + as_real(keys.size()) / 100) return;
  throw InputError(fmt::format(
      "there are {} among {}, far more than rounding explains; keep one row for each independent "
      "observation",
      counted(copies, "repeated row"), grouped_text(as_real(keys.size()))));
}

}  // namespace entrosim
