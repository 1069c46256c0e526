#include "binning/law_bins.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/fraction.hpp"
#include "core/limits.hpp"

namespace entrosim {
namespace {

/// Rounded edges blur a bin's probability, by more when they are far from zero. One that is a
/// simple fraction up to that blur is taken to be that fraction, since a count exactly on a limit
/// tells.
double snap_to_fraction(double probability, BoxView bin) {
  double blur = 0;
  for (const Interval side : bin)
    blur += std::max(std::abs(side.low), std::abs(side.high)) / side.width();
  blur *= 4 * 0x1p-52 * probability;
  const auto simple =
      as_fraction(probability, std::max(std::sqrt(1e-3 / blur), 2.0 * limit::bins), blur);
  return simple && simple->numerator > 0 ? simple->numerator / simple->denominator : probability;
}

std::vector<double> atom_masses(const Atoms& atoms, const Partition& partition) {
  std::vector<double> masses(partition.size());
  for (std::size_t i = 0; i < atoms.probabilities.size(); ++i) {
    if (const auto bin = partition.locate(atoms.point(i))) masses[*bin] += atoms.probabilities[i];
  }
  return masses;
}

}  // namespace

void require_cover(const Distribution& law, BoxView range) {
  const auto outside = [&](double end, double direction) {
    return law.atoms() ? std::nextafter(end, direction) : end;
  };
  Box slab(range.size(), {-infinity, infinity});
  double mass = 0;
  bool uncovered = false;
  for (std::size_t axis = 0; axis < range.size(); ++axis) {
    for (const Interval side : {Interval{-infinity, outside(range[axis].low, -infinity)},
                                Interval{outside(range[axis].high, infinity), infinity}}) {
      slab[axis] = side;
      if (!law.has_mass_in(slab)) continue;
      uncovered = true;
      mass += law.mass(slab);
    }
    slab[axis] = range[axis];
  }
  if (!uncovered) return;
  throw ValueError(fmt::format(
      "the partition leaves out {} of the distribution's mass; widen it, or add 'truncate: [{}, "
      "{}]' to the distribution",
      mass > 0 ? fmt::format("{:.3g}", mass) : "a little", range[0].low, range[0].high));
}

Bins bin_law(const Distribution& law, const Partition* partition) {
  Bins bins;
  if (const Atoms* atoms = law.atoms()) {
    bins.probabilities = partition ? atom_masses(*atoms, *partition) : atoms->probabilities;
    bins.total = bins.probabilities.size();
    std::erase(bins.probabilities, 0.0);
    bins.log_widths.resize(bins.probabilities.size());
  } else {
    bins.total = partition->size();
    bins.log_width_range = {infinity, -infinity};
    long double log_widths = 0;
    Box bin(law.dimension());
    for (std::size_t j = 0; j < bins.total; ++j) {
      partition->bounds(j, bin);
      const double log_width = log_volume(bin);
      log_widths += log_width;
      bins.log_width_range.cover({log_width, log_width});
      const double mass = law.mass(bin);
      if (mass >= 1e-290) {
        bins.probabilities.push_back(snap_to_fraction(mass, bin));
        bins.log_widths.push_back(log_width);
      } else if (law.has_mass_in(bin)) {
        std::vector<std::string> sides;
        for (const Interval side : bin)
          sides.push_back(fmt::format("[{}, {}]", side.low, side.high));
        throw ValueError(
            fmt::format("the bin {} has a positive probability below 1e-290, too small for "
                        "doubles; truncate the distribution closer to its bulk",
                        join(sides, " x ")));
      }
    }
    bins.mean_log_width = static_cast<double>(log_widths / static_cast<long double>(bins.total));
  }
  const double total = sum_of(bins.probabilities);
  if (!(std::abs(total - 1) < 1e-8)) {
    throw ValueError(
        fmt::format("the bins' probabilities sum to {}, so doubles cannot resolve this law; shift "
                    "it towards zero, or widen it",
                    total));
  }
  for (double& p : bins.probabilities) p /= total;
  return bins;
}

}  // namespace entrosim
