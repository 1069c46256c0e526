#include "inference/measurements.hpp"

#include <fmt/format.h>

#include "core/interruption.hpp"
#include "inference/flatness.hpp"
#include "inference/ties.hpp"
#include "random/shuffle.hpp"
#include "random/uniforms.hpp"

namespace entrosim {
namespace {

Catchment wider(Catchment a, Catchment b) { return a.width < b.width ? b : a; }

/// How far a value moves, for a uniform number u.
double shift_by(double u, Catchment within) { return within.centre + within.width * (u - 0.5); }

/// By insertion, unless that takes over a few moves for each value.
void sort_nearly_ascending(std::span<double> values) {
  std::size_t moves = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const double x = values[i];
    if (values[i - 1] <= x) continue;
    std::size_t place = i;
    for (; place > 0 && values[place - 1] > x; --place) values[place] = values[place - 1];
    values[place] = x;
    moves += i - place;
    if (moves > 4 * values.size()) return sort_ascending(values);
  }
}

}  // namespace

Measurements::Measurements(DataSample sample, const EstimateOptions& options,
                           std::span<double> room, Rows rows)
    : sample_(std::move(sample)), columns_(sample_.columns), options_(&options) {
  const std::vector<double>& resolution = options.resolution;
  if (resolution.size() > 1 && resolution.size() != dimension()) {
    throw InputError(fmt::format("{} has {} widths for {}; give one, or one for each column",
                                 options.names.option("resolution"), resolution.size(),
                                 counted(dimension(), "column")));
  }
  std::vector<Levels> levels;
  if (!room.empty()) {
    sort_into(columns_[0], room);
    columns_[0] = Values::borrowed(room);
  } else if (dimension() == 1 && rows == Rows::in_any_order) {
    columns_[0] = in_ascending_order(columns_[0]);
  }
  for (const Values& column : columns_) {
    check_interruption();
    extents_.push_back(levels.emplace_back(column).extent);
  }
  constant_ = on_constant_column(sample_, levels);
  for (const Levels& own : levels) roundings_.emplace_back(own);
  const auto unless_found = [&](Cause cause, const auto& find) {
    if (!fault_.empty()) return;
    fault_ = find();
    if (!fault_.empty()) cause_ = cause;
  };
  unless_found(Cause::other, [&] { return on_too_few_rows(sample_, options.names); });
  unless_found(Cause::other, [&] { return constant_; });
  for (std::size_t c = 0; c < dimension(); ++c) {
    unless_found(roundings_[c].atom() ? Cause::atoms : Cause::other,
                 [&] { return on_ties(sample_.names[c], levels[c], stated(c), options.names); });
  }
  if (dimension() == 1) return;
  unless_found(Cause::flat, [&] {
    std::vector<double> steps;
    for (std::size_t c = 0; c < dimension(); ++c) steps.push_back(typical_width(c, Step::coarser));
    return on_flatness(sample_, extents_, steps);
  });
  // Flat data repeat rows too, so this cause comes last.
  unless_found(Cause::other, [&] { return on_repeated_rows(levels); });
}

void Measurements::look_at_part(std::size_t first, std::size_t count, const std::string& name) {
  // With so many, twice as many gaps are one step, so a wider least gap is not by chance.
  constexpr std::size_t fewest_repeats = 10;
  std::vector<Levels> levels;
  std::string fault;
  for (std::size_t c = 0; c < dimension(); ++c) {
    if (!roundings_[c].shown()) continue;
    const Levels& own = levels.emplace_back(Values::borrowed({columns_[c].begin() + first, count}));
    const ColumnRounding part(own);
    if (part.repeats().size() >= fewest_repeats && !part.atom() &&
        part.of_single().width > 1.5 * roundings_[c].of_single().width)
      roundings_[c].replace_rows(first, part);
    if (fault.empty() && stated(c) == 0) fault = on_copies(sample_.names[c], own, options_->names);
  }
  if (fault.empty() && dimension() > 1 && levels.size() == dimension())
    fault = on_repeated_rows(levels);
  if (fault.empty() || !fault_.empty()) return;
  fault_ = fmt::format("in the {} sample, {}", name, fault);
  cause_ = Cause::other;
}

double Measurements::stated(std::size_t column) const {
  const std::vector<double>& resolution = options_->resolution;
  return resolution.empty() ? 0 : resolution[column % resolution.size()];
}

bool Measurements::uses_shown(std::size_t column, Step step) const {
  return roundings_[column].shown() &&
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
  if (!uses_shown(column, step)) return stated(column);
  std::vector<double> widths;
  for (std::size_t row = 0; row < sample_.rows(); row += 1 + sample_.rows() / 1000) {
    if (!roundings_[column].is_atom_at(row))
      widths.push_back(std::max(stated(column), roundings_[column].at(row).width));
  }
  if (widths.empty()) return stated(column);
  sort_ascending(widths);
  return widths[widths.size() / 2];
}

const std::string& Measurements::refusal() const {
  const std::vector<double>& resolution = options_->resolution;
  const bool as_defined = !resolution.empty() && std::ranges::max(resolution) == 0;
  return as_defined ? constant_ : fault_;
}

bool Measurements::has_large_atom() const {
  return options_->resolution.empty() && std::ranges::any_of(roundings_, [&](const auto& column) {
           return column.atom() && 100 * column.atom()->second > as_real(sample_.rows());
         });
}

void Measurements::require_density() const {
  if (lacks_density()) throw InputError(refusal());
}

std::span<double> Measurements::copy_to(Observation& observation,
                                        std::span<const std::uint32_t> rows) const {
  const std::span<double> points =
      observation.reset(rows.empty() ? sample_.rows() : rows.size(), dimension());
  if (rows.empty()) interleave(columns_, points);
  for (auto out = points.begin(); const std::uint32_t row : rows) {
    for (const Values& column : columns_) *out++ = column[row];
  }
  return points;
}

void Measurements::spread(std::span<double> points, std::span<const std::uint32_t> rows, Step step,
                          RandomEngine& engine, BoxView room) const {
  const std::size_t d = dimension();
  if (!is_rounded(step)) return;
  // So that the order of the columns does not change which noise each gets.
  std::vector<std::uint32_t> in_turn = indices_below(d);
  if (options_->resolution.empty())
    std::ranges::sort(in_turn, {}, [&](std::size_t c) {
      return std::tuple(extents_[c].median, extents_[c].range.high, c);
    });
  struct Rule {
    std::size_t column;
    Catchment given;
    const ColumnRounding* shown;  // null if it is not used
    Interval room;
  };
  const std::vector<Rule> rules = mapped(in_turn, [&](std::size_t c) {
    return Rule{c,
                {stated(c)},
                uses_shown(c, step) ? &roundings_[c] : nullptr,
                room.empty() ? everywhere : room[c]};
  });
  constexpr std::size_t draws_at_once = 4096;
  const std::size_t n = points.size() / d;
  std::vector<double> uniforms;
  for (std::size_t first = 0; first < n; first += draws_at_once) {
    uniforms.resize(std::min(draws_at_once, n - first));
    for (const auto [c, given, shown, own] : rules) {
      draw_uniforms(engine, uniforms);
      for (std::size_t i = first; i < first + uniforms.size(); ++i) {
        const std::size_t row = rows.empty() ? i : rows[i];
        const double shift =
            shift_by(uniforms[i - first], shown ? wider(given, shown->at(row)) : given);
        double& x = points[i * d + c];
        if (own.holds(x)) x += own.holds(x + shift) ? shift : own.holds(x - shift) ? -shift : 0;
      }
    }
  }
}

// The rows of a frequent value get their noise in ascending order, and catchments seldom overlap,
// so that little is left to sort.
void Measurements::spread_in_order(std::span<double> sorted, Step step, Stream noise) const {
  constexpr std::uint32_t fewest_drawn_in_order = 12;
  const double* const column = columns_[0].begin();
  RandomEngine engine(noise, 0);
  draw_uniforms(engine, sorted);
  std::size_t row = 0;
  const auto move_until = [&](std::size_t end, Catchment within) {
    for (; row < end; ++row) sorted[row] = column[row] + shift_by(sorted[row], within);
  };
  const Catchment given{stated(0)};
  const bool shown = uses_shown(0, step);
  const Catchment of_single = shown ? wider(given, roundings_[0].of_single()) : given;
  for (const auto& [first, count, own, is_atom] : roundings_[0].repeats()) {
    move_until(first, of_single);
    if (count >= fewest_drawn_in_order)
      draw_sorted_uniforms(engine, 1, sorted.subspan(first, count));
    move_until(first + count, shown ? wider(given, own) : given);
  }
  move_until(sorted.size(), of_single);
  sort_nearly_ascending(sorted);
}

}  // namespace entrosim
