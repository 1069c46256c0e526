#include "engine/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/limits.hpp"
#include "engine/case_builder.hpp"
#include "engine/derive.hpp"
#include "statistics/special.hpp"

namespace entrosim {
namespace {

/// A round aims a little beyond the goal, so that the next is seldom needed.
constexpr double round_margin = 1.1;
/// For a value whose error cannot be judged yet.
constexpr double blind_growth = 4;
/// The share of the goal's variance that is worth striving for, at ten times the realizations.
constexpr double least_room = 0.1;

/// Upwards, to two significant digits.
std::int64_t round_number(double count) {
  const double unit = std::pow(10, std::floor(std::log10(count)) - 1);
  return std::llround(std::ceil(count / unit) * unit);
}

/// The realizations to go on to, if `done` gave these values; `done` itself if they will do.
/// `shrinking` has the same values with only the errors that realizations shrink. Where the other
/// errors leave no room for those, the goal is for those alone.
std::int64_t realizations_for(const Precision& precision, const QuantityArray& found,
                              const QuantityArray& shrinking, std::int64_t done) {
  double growth = 0;
  for (std::size_t i = 0; i < found.value.size(); ++i) {
    const Estimate own = shrinking.at(i);
    if (!own.known() || std::isnan(own.low)) continue;
    // An event that never happened has no standard error, but its limits have a width.
    const double error = own.se > 0 ? own.se : (own.high - own.low) / (2 * z_95);
    // A value that is lost in its noise may yet be twice its error.
    const double goal = std::max(precision.absolute,
                                 precision.relative * std::max(std::abs(own.value), 2 * own.se));
    const double room = 1 - std::fmax(square(found.at(i).se / goal) - square(own.se / goal), 0);
    const double needed = error == 0 ? 0 : square(error / goal) / (room < least_room ? 1 : room);
    if (std::isfinite(needed)) growth = std::max(growth, needed);
    if (!std::isfinite(needed) || !std::isfinite(own.high - own.low))
      growth = std::max(growth, blind_growth);
  }
  if (growth <= 1) return done;
  return round_number(
      std::min(as_real(done) * growth * round_margin, as_real(limit::realizations)));
}

/// Whether all its realizations are there.
bool is_finished(const PlannedCell& cell, const WorkStore& work) {
  for (const PlannedTask& task : cell.tasks) {
    const WorkStore::Entry& stored = work.at(task.key());
    for (std::size_t part = 0; task.simulated() && part < task.parts().size(); ++part) {
      if (!task.is_done(part, stored)) return false;
    }
  }
  return true;
}

/// A cell's report on its own, for deciding what to do next.
struct Rehearsal {
  Rehearsal(const Study& study, const PlannedCell& cell, const WorkStore& work,
            Errors errors = Errors::all) {
    std::vector<Axis> axes = *study.series()[cell.series].axes;
    find_by(axes, &Axis::name, "n")->labels = {cell.n};
    CaseBuilder builder("", std::move(axes), 0, study.units(), 0);
    builder.drop_single_realizations();
    summary = report_cell(study, cell, study.open(cell.series), work,
                          Recorder(builder, 0).at("n", cell.n), errors);
    results = builder.take(1);
  }

  std::any summary;
  CaseResults results;  // without the values of single realizations
};

Precision precision_of(const Study& study, const PlannedCell& cell) {
  return *study.open(cell.series)->series->settings().precision;
}

/// The realizations that would meet a precision, whatever the cap.
struct Needed {
  std::int64_t for_all_errors;
  std::int64_t for_shrinking_errors;
};

/// For a finished cell. Empty if it does not simulate that quantity.
std::optional<Needed> realizations_needed(const Study& study, const PlannedCell& cell,
                                          const WorkStore& work) {
  const Precision precision = precision_of(study, cell);
  const Rehearsal rehearsal(study, cell, work);
  const QuantityArray* found = rehearsal.results.quantity(precision.quantity);
  if (!found || !found->simulated()) return std::nullopt;
  const std::int64_t for_all = realizations_for(precision, *found, *found, cell.realizations);
  if (for_all == cell.realizations) return Needed{for_all, for_all};
  const Rehearsal shrinking(study, cell, work, Errors::shrinking);
  const QuantityArray* own = shrinking.results.quantity(precision.quantity);
  return Needed{for_all,
                realizations_for(precision, *found, own ? *own : *found, cell.realizations)};
}

/// The cell of each further round, up to the first that is unfinished.
std::vector<PlannedCell> later_rounds(const Study& study, const PlannedCell& first,
                                      const WorkStore& work) {
  const std::int64_t cap = study.series()[first.series].cap;
  std::vector<PlannedCell> rounds;
  for (const PlannedCell* last = &first; last->realizations < cap && is_finished(*last, work);
       last = &rounds.back()) {
    const std::int64_t needed =
        realizations_needed(study, *last, work).value_or(Needed{}).for_shrinking_errors;
    if (needed <= last->realizations) break;
    rounds.push_back(study.plan_cell(first.series, {first.n, std::min(needed, cap)}));
  }
  return rounds;
}

/// Runs the series' search as far as the work goes, and returns the cells that it asks for.
std::vector<PlannedCell> run_search(const Study& study, std::size_t series,
                                    std::span<const std::any> grid, const WorkStore& work,
                                    const Recorder& out) {
  std::vector<PlannedCell> asked;
  const auto ask = [&](const CellRequest& request) -> std::optional<std::any> {
    std::optional<PlannedCell> cell;
    try {
      cell = study.plan_cell(series, request);
    } catch (const InputError&) {
      return std::any();  // the settings make no sense at that n
    }
    if (!cell->refusal.empty()) return std::any();
    asked.push_back(std::move(*cell));
    if (!is_finished(asked.back(), work)) return std::nullopt;
    return Rehearsal(study, asked.back(), work).summary;
  };
  study.open(series)->series->search(grid, ask, out);
  return asked;
}

bool has_finished_grid(const Study& study, std::size_t series, const WorkStore& work) {
  return std::ranges::all_of(study.grid_of(study.series()[series]),
                             [&](const PlannedCell& cell) { return is_finished(cell, work); });
}

std::vector<PlannedCell> cells_to_search(const Study& study, std::size_t series,
                                         const WorkStore& work) {
  if (!study.series()[series].searches || !has_finished_grid(study, series, work)) return {};
  const auto grid = mapped(study.grid_of(study.series()[series]), [&](const PlannedCell& cell) {
    return Rehearsal(study, cell, work).summary;
  });
  CaseBuilder scratch("", *study.series()[series].axes, 0, study.units(), 0);
  return run_search(study, series, grid, work, Recorder(scratch, 0));
}

/// Gives the study the cells that `find` returns for each index.
bool add_each(Study& study, std::size_t count, const Threads& threads,
              const std::function<std::vector<PlannedCell>(std::size_t)>& find) {
  std::vector<std::vector<PlannedCell>> found(count);
  threads.for_each(count, [&](std::size_t i) { found[i] = find(i); });
  std::vector<PlannedCell> all;
  for (std::vector<PlannedCell>& own : found) std::ranges::move(own, std::back_inserter(all));
  return study.add_cells(std::move(all));
}

}  // namespace

bool plan_rounds(Study& study, const WorkStore& work, const Threads& threads) {
  if (!study.has_rounds()) return false;
  const bool goes_on = add_each(study, study.grid_cells().size(), threads, [&](std::size_t i) {
    return later_rounds(study, study.cells()[i], work);
  });
  const bool searches = add_each(study, study.series().size(), threads,
                                 [&](std::size_t i) { return cells_to_search(study, i, work); });
  return goes_on || searches;
}

void require_precision_quantity(const Study& study, const WorkStore& work) {
  std::optional<Precision> lacking;
  std::set<std::string> simulated;
  for (const PlannedCell& cell : study.grid_cells()) {
    if (study.series()[cell.series].cap == 0) continue;
    if (!is_finished(cell, work) || realizations_needed(study, cell, work)) return;
    lacking = precision_of(study, cell);
    const Rehearsal rehearsal(study, cell, work);
    for (const QuantityArray& own : rehearsal.results.quantities) {
      if (own.simulated()) simulated.insert(own.name);
    }
  }
  if (!lacking || simulated.empty()) return;
  throw InputError(
      lacking->where,
      fmt::format(
          "no cell simulates a quantity '{}'; turn on the setting that gives it, or choose from {}",
          lacking->quantity, join(std::vector(simulated.begin(), simulated.end()), ", ")));
}

void report_stopping(const Study& study, const PlannedCell& cell, const WorkStore& work,
                     const Recorder& out) {
  if (!is_finished(cell, work)) return;
  out.put({"realizations", "the realizations at which the cell stopped"},
          as_real(cell.realizations));
  const std::string quantity = precision_of(study, cell).quantity;
  const std::optional<Needed> needed = realizations_needed(study, cell, work);
  const bool missed = needed && needed->for_all_errors > cell.realizations;
  out.put({"precision_missed", "1 if the cell stopped short of the goal of precision"},
          missed ? 1 : 0);
  if (!needed) out.note(quantity + " is not simulated here, so the cell stopped early");
  if (!missed) return;
  out.note(quantity + " is less precise than was asked for" +
           (needed->for_shrinking_errors > cell.realizations
                ? "; raise 'realizations'"
                : ", through the error of a simulated truth or constant, "
                  "which more realizations would not shrink"));
}

void report_search(const Study& study, std::size_t series, std::span<const std::any> grid,
                   const WorkStore& work, const Recorder& out) {
  if (has_finished_grid(study, series, work)) run_search(study, series, grid, work, out);
}

}  // namespace entrosim
