#include "inference/ties.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "binning/axis_kernels.hpp"
#include "core/numbers.hpp"
#include "core/text.hpp"
#include "geometry/sorting.hpp"
#include "inference/rounding.hpp"
#include "inference/samples.hpp"
#include "inference/thresholds.hpp"

namespace entrosim {
namespace {

/// Atoms may hold 5% of the rows. A stated step may show that one is a heap of rounded values.
std::string on_atoms(const std::string& name, const Levels& levels, double resolution,
                     const OptionNames& names) {
  const std::vector<std::uint32_t>& counts = levels.counts;
  const auto rows_within_step = [&](double x) {
    const auto first =
        std::ranges::lower_bound(levels.values, x - resolution) - levels.values.begin();
    const auto last =
        std::ranges::upper_bound(levels.values, x + resolution) - levels.values.begin();
    return std::accumulate(counts.begin() + first, counts.begin() + last, 0.0);
  };
  std::vector<std::size_t> atoms;
  double held = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (!is_atom(levels, i) || rows_within_step(levels.values[i]) > 1.5 * counts[i]) continue;
    atoms.push_back(i);
    held += counts[i];
  }
  const double rows = as_real(levels.rows);
  if (held <= 0.05 * rows) return "";
  const std::size_t largest = std::ranges::max(atoms, {}, [&](std::size_t i) { return counts[i]; });
  const std::string value = number_text(levels.values[largest]);
  const std::string as_symbols =
      fmt::format("{} if these are counts, {} if they are scores or labels, or else ",
                  names.flag("counts"), names.flag("discrete"));
  return fmt::format(
      "{} of {} values in the column '{}' are {}, far more than rounding explains, so there is no "
      "density; give {}{} to estimate from the other rows",
      grouped_text(as_real(counts[largest])), grouped_text(rows), name, value,
      are_whole(levels.values) ? as_symbols : "", names.with("missing", value));
}

/// Rounding gives each level a Poisson count. Copies of rows give counts with a common factor, or
/// mostly the same one; so does a design on even steps.
bool has_counts_of_copies(const Levels& levels) {
  // Either way, three levels in four have a second row.
  if (levels.size() < 15 || 4 * levels.rows < 7 * levels.size()) return false;
  std::uint32_t usual = 0;  // any count that most levels have, by Boyer and Moore's vote
  int lead = 0;
  std::uint32_t factor = 0;
  Interval gaps{infinity, 0};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (lead == 0) usual = levels.counts[i];
    lead += levels.counts[i] == usual ? 1 : -1;
    if (factor != 1) factor = std::gcd(factor, levels.counts[i]);
    if (i > 0) gaps.cover({levels.gap(i - 1), levels.gap(i - 1)});
  }
  const bool mostly_equal =
      usual > 1 && 4 * std::ranges::count(levels.counts, usual) > 3 * std::ssize(levels.counts);
  return gaps.high > 1.5 * gaps.low && (factor > 1 || mostly_equal);
}

/// Rounding that repeats a third of the values leaves them evenly spaced: the gaps on the two sides
/// of a repeated level, or of a heap, agree within a quarter at least two times in five. Between
/// copies of unrounded values they do so one time in nine.
bool has_uneven_steps(const Levels& levels) {
  const std::size_t rows = levels.rows;
  if (levels.size() < 50 || 3 * (rows - levels.size()) < rows) return false;
  const double repeats =
      as_real(rows - levels.size() + 2) - levels.counts.front() - levels.counts.back();
  double lacking = 0.22 * repeats;  // on even steps
  for (std::size_t i = 1; i + 1 < levels.size() && lacking > 0; ++i) {
    const auto [least, most] = std::minmax({levels.gap(i - 1), levels.gap(i)});
    const std::optional<Catchment> heap = among_peers(levels, i);
    if (heap ? std::abs(heap->centre) < heap->width / 17 : most < 1.26 * least)
      lacking -= levels.counts[i] - 1;
  }
  return lacking > 0;
}

/// Noise that was added to rounded values leaves gaps of two sizes: within clumps, and over a
/// hundred times as wide between them. Outliers do so too, but beside one clump that holds most
/// rows.
std::string on_clumps(const std::string& name, const Levels& levels, double resolution,
                      const OptionNames& names) {
  constexpr std::size_t fewest_clumps = 5;
  // Over a third of the gaps are within clumps. No clump holds half of the values, so one of the
  // gaps between clumps is in the middle half. That mostly settles it.
  const std::span<const double> values = levels.values;
  const double narrow = widest_gap(values.subspan(values.size() / 4, (values.size() + 1) / 2)) /
                        (1 << threshold::empty_octaves);
  if (3 * count_narrow_gaps(values, 0, {narrow, narrow}) < values.size()) return "";

  std::array<std::uint32_t, 2048> by_octave{};
  const auto octave_of = [](double gap) { return std::bit_cast<std::uint64_t>(gap) << 1 >> 53; };
  for (std::size_t i = 0; i + 1 < levels.size(); ++i) ++by_octave[octave_of(levels.gap(i))];
  std::size_t clumps = 1;
  std::size_t last = 0;  // the octave of the least gap between them
  for (std::size_t octave = by_octave.size(); octave-- > 0 && 3 * clumps < 2 * levels.size();) {
    if (by_octave[octave] == 0) continue;
    if (clumps >= fewest_clumps && last > octave + threshold::empty_octaves) {
      const auto wide = std::bit_cast<double>(std::uint64_t{last} << 52);
      double step = infinity;
      std::size_t largest = 0;
      for (std::size_t i = 0, run = 1; i + 1 < levels.size(); ++i) {
        if (levels.gap(i) >= wide) step = std::min(step, levels.gap(i));
        largest = std::max(largest, run = levels.gap(i) >= wide ? 1 : run + 1);
      }
      if (2 * largest < levels.size() && resolution < step / 2) {
        return fmt::format(
            "the values in the column '{}' lie in {} tight clumps, as rounded values with a little "
            "noise (jitter) do; give {}, or {} if the clumps are real",
            name, grouped_text(as_real(clumps)),
            names.with("resolution", fmt::format("{:.2g}", step)), names.with("resolution", "0"));
      }
    }
    clumps += by_octave[octave];
    last = octave;
  }
  return "";
}

}  // namespace

std::string on_copies(const std::string& name, const Levels& levels, const OptionNames& names) {
  if (!has_counts_of_copies(levels) && !has_uneven_steps(levels)) return "";
  // Spreading over a fifth of the spread adds about 0.005 to the entropy of a normal law.
  return fmt::format(
      "the {} rows have only {} distinct values in the column '{}', which no even rounding "
      "explains; if they are repeated rows, keep one for each independent observation, and if the "
      "values were converted or computed from rounded ones, give {}",
      grouped_text(as_real(levels.rows)), grouped_text(as_real(levels.size())), name,
      names.with("resolution", number_text(*plain_number<double>(
                                   fmt::format("{:.1g}", levels.extent.spread / 5)))));
}

std::string on_ties(const std::string& name, const Levels& levels, double resolution,
                    const OptionNames& names) {
  if (std::string cause = on_clumps(name, levels, resolution, names); !cause.empty()) return cause;
  if (!levels.has_repeats()) return "";
  if (levels.size() <= 3 && resolution == 0) {
    return fmt::format(
        "the column '{}' has only {} distinct values, so it is a label and no measurement; leave "
        "it out with {}, give {} for an estimate in each of its groups, or {} if all columns are "
        "labels, or {} if it says how often each symbol occurs",
        name, levels.size(), names.option("columns"), names.option("by"), names.flag("discrete"),
        names.flag("counts"));
  }
  if (std::string cause = on_atoms(name, levels, resolution, names); !cause.empty()) return cause;
  return resolution == 0 ? on_copies(name, levels, names) : "";
}

// However the columns depend on each other, rounding puts about twice as many pairs of rows one
// level apart in the last column, and equal in the others, as it makes equal in all.
std::string on_repeated_rows(std::span<const Levels> columns) {
  if (!std::ranges::all_of(columns, &Levels::has_repeats)) return "";
  std::vector<std::uint64_t> keys(columns[0].rows);
  for (const Levels& column : columns) {
    column.for_each_row([&](std::size_t row, std::size_t level) {
      keys[row] = (keys[row] ^ keys[row] >> 29) * 0x9E3779B97F4A7C15 + level;
    });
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
  if (equal <= 5 * (adjacent + 1) + as_real(keys.size()) / 100) return "";
  return fmt::format(
      "there are {} among {}, far more than rounding explains; keep one row for each independent "
      "observation",
      counted(copies, "repeated row"), grouped_text(as_real(keys.size())));
}

}  // namespace entrosim
