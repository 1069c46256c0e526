#include "inference/measurements.hpp"

#include <fmt/format.h>

#include "core/interruption.hpp"
#include "inference/flatness.hpp"
#include "inference/ties.hpp"

namespace entrosim {

Measurements::Measurements(DataSample sample, const EstimateOptions& options)
    : sample_(std::move(sample)), options_(&options) {
  const std::vector<double>& resolution = options.resolution;
  if (resolution.size() > 1 && resolution.size() != dimension()) {
    throw InputError(fmt::format("{} has {} widths for {}; give one, or one for each column",
                                 options.names.option("resolution"), resolution.size(),
                                 counted(dimension(), "column")));
  }
  for (const std::vector<double>& column : sample_.columns) {
    check_interruption();
    const Levels& levels = levels_.emplace_back(column);
    shown_.push_back(levels.has_repeats() && levels.size() > 1 ? levels.catchments()
                                                               : std::vector<Catchment>{});
  }
  try {
    check_for_density();
  } catch (const InputError& error) {
    fault_ = error.what();
  }
}

double Measurements::stated(std::size_t column) const {
  const std::vector<double>& resolution = options_->resolution;
  return resolution.empty() ? 0 : resolution[column % resolution.size()];
}

Catchment Measurements::catchment(std::size_t column, std::size_t row, Step step) const {
  const Catchment given{stated(column)};
  if (!uses_shown(column, step)) return given;
  return std::ranges::max(given, shown_[column][levels_[column].of_row[row]], {},
                          &Catchment::width);
}

bool Measurements::uses_shown(std::size_t column, Step step) const {
  return !shown_[column].empty() &&
         (step == Step::coarser || (step == Step::stated_or_shown && options_->resolution.empty()));
}

bool Measurements::is_rounded(std::size_t column, Step step) const {
  return stated(column) > 0 || uses_shown(column, step);
}

bool Measurements::is_rounded(Step step) const {
  for (std::size_t c = 0; c < dimension(); ++c) {
    if (is_rounded(c, step)) return true;
  }
  return false;
}

double Measurements::typical_width(std::size_t column, Step step) const {
  if (shown_[column].empty()) return stated(column);
  std::vector<double> widths;
  for (std::size_t row = 0; row < sample_.rows(); row += 1 + sample_.rows() / 1000)
    widths.push_back(catchment(column, row, step).width);
  sort_ascending(widths);
  return widths[widths.size() / 2];
}

void Measurements::require_spread() const {
  for (std::size_t c = 0; c < dimension() && sample_.rows() > 1; ++c) {
    if (levels_[c].size() > 1) continue;
    throw InputError(fmt::format(
        "the column '{}' is constant, so there is no density; leave it out", sample_.names[c]));
  }
}

void Measurements::check_for_density() const {
  const OptionNames& names = options_->names;
  if (dimension() > 1 && sample_.rows() <= dimension()) {
    throw InputError(
        fmt::format("{} of {} columns are flat, and have no density; give {} if each column is a "
                    "point, or else "
                    "use fewer columns",
                    counted(sample_.rows(), "row"), dimension(), names.flag("transpose")));
  }
  require_spread();
  for (std::size_t c = 0; c < dimension(); ++c)
    require_mere_rounding(sample_.names[c], levels_[c], stated(c), names);
  if (dimension() == 1) return;
  std::vector<double> steps(dimension());
  for (std::size_t c = 0; c < dimension(); ++c) {
    steps[c] = std::max(typical_width(c, Step::coarser),
                        written_step(sample_.columns[c], levels_[c].extent));
  }
  require_volume(sample_, levels_, steps);
  require_distinct_rows(levels_);
}

void Measurements::require_density() const {
  const std::vector<double>& resolution = options_->resolution;
  if (!resolution.empty() && std::ranges::max(resolution) == 0) return require_spread();
  if (!fault_.empty()) throw InputError(fault_);
}

std::span<double> Measurements::copy_to(Observation& observation,
                                        std::span<const std::uint32_t> rows) const {
  const std::span<double> points =
      observation.reset(rows.empty() ? sample_.rows() : rows.size(), dimension());
  if (rows.empty()) interleave(sample_.columns, points);
  for (auto out = points.begin(); const std::uint32_t row : rows) {
    for (const std::vector<double>& column : sample_.columns) *out++ = column[row];
  }
  return points;
}

void Measurements::spread(std::span<double> points, std::span<const std::uint32_t> rows, Step step,
                          RandomEngine& engine, const Binning* bins) const {
  const std::size_t d = dimension();
  if (!is_rounded(step)) return;
  for (std::size_t i = 0; i < points.size() / d; ++i) {
    const std::size_t row = rows.empty() ? i : rows[i];
    for (std::size_t c = 0; c < d; ++c) {
      const auto [width, centre] = catchment(c, row, step);
      const double shift = centre + width * (engine.uniform() - 0.5);
      double& x = points[i * d + c];
      if (bins && !bins->axis(c).rule) continue;
      const Interval room =
          bins && bins->axis(c).range ? *bins->axis(c).range : Interval{-infinity, infinity};
      if (room.holds(x)) x += room.holds(x + shift) ? shift : room.holds(x - shift) ? -shift : 0;
    }
  }
}

}  // namespace entrosim
