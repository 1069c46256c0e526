#include "report/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "core/lists.hpp"

namespace entrosim {
namespace {

constexpr std::size_t most_columns_across = 8;

struct Column {
  std::string name;
  std::function<Entry(Spot)> entry;
};

bool blank(const Entry& entry) { return entry.text.empty() && entry.number.digits.empty(); }

/// A row for each position on the axes `over` at which some column has an entry.
Grid tabulate(const CaseResults& results, const std::vector<std::size_t>& over,
              const std::vector<Column>& columns, std::size_t most_rows) {
  std::vector<std::size_t> shown = over;
  std::erase_if(shown, [&](std::size_t a) {  // a lone "plugin" on every row says nothing
    return results.axes[a].labels == std::vector<Label>{"plugin"};
  });
  Grid grid;
  grid.label_columns = shown.size();
  for (const std::size_t a : shown) grid.header.push_back(results.axes[a].name);
  for (const Column& column : columns) grid.header.push_back(column.name);
  std::size_t row = 0;
  for (; row < results.size(over) && grid.rows.size() < most_rows; ++row) {
    const Position at = results.position(over, row);
    std::vector<Entry> entries;
    for (const std::size_t a : shown) {
      auto [text, latex] = spelled_label(results.axes[a], at[a]);
      entries.push_back({std::move(text), {}, std::move(latex)});
    }
    for (const Column& column : columns) entries.push_back(column.entry({&results, at}));
    if (!std::ranges::all_of(std::span(entries).subspan(shown.size()), blank))
      grid.rows.push_back(std::move(entries));
  }
  grid.rows_left_out = results.size(over) - row;
  return grid;
}

/// The same, but with a column for each label of the axis `across`, if that is not too wide.
Grid pivot(const CaseResults& results, std::vector<std::size_t> axes, const Column& column,
           std::string_view across, std::size_t most_rows) {
  const auto axis = results.axis(across);
  if (!axis || !contains(axes, *axis) || axes.size() < 2 ||
      results.axes[*axis].labels.size() > most_columns_across) {
    return tabulate(results, axes, {column}, most_rows);
  }
  std::erase(axes, *axis);
  std::vector<Column> columns;
  for (const Label& label : results.axes[*axis].labels) {
    columns.push_back({fmt::format("{}={}", across, label_text(label)),
                       [&, a = *axis, index = columns.size()](Spot spot) {
                         spot.at[a] = index;
                         return column.entry(spot);
                       }});
  }
  return tabulate(results, axes, columns, most_rows);
}

std::string titled(const CaseResults& results, const Labelled& array) {
  return fmt::format("{}{}{}: {}", array.name, goal_of(results, array.name),
                     array.unit.empty() ? "" : " [" + array.unit + "]", array.meaning);
}

/// Its axes, less each swept parameter of a test's alternatives that leaves it the same. A critical
/// value changes with one only if `precision` gives the cells different realizations.
std::vector<std::size_t> axes_in_summary(const CaseResults& results,
                                         const QuantityArray& quantity) {
  std::vector<std::size_t> axes = quantity.axes;
  if (contains(axes, results.axis("alternative"))) return axes;
  std::erase_if(axes, [&](std::size_t a) {
    if (!results.axes[a].name.starts_with("alternatives.")) return false;
    for (std::size_t i = 0; const double own : quantity.value) {
      Spot spot{&results, results.position(quantity.axes, i++)};
      spot.at[a] = 0;
      const double first = spot[quantity.name].value;
      if (own != first && !(std::isnan(own) && std::isnan(first))) return false;
    }
    return true;
  });
  return axes;
}

/// One number by several methods: the first that is known to a third of its size, marked if it is
/// not the first method.
Grid routes_grid(const CaseResults& results, const std::vector<const QuantityArray*>& methods,
                 const std::vector<std::size_t>& axes, std::string_view across,
                 std::size_t most_rows) {
  std::set<std::size_t> used;
  const auto entry = [&](const Spot& spot) {
    std::optional<std::size_t> best;
    for (std::size_t method = 0; method < methods.size(); ++method) {
      const Estimate estimate = spot[methods[method]->name];
      if (!estimate.known()) continue;
      const bool sharp = !(estimate.high - estimate.low > 4 * std::abs(estimate.value) / 3);
      if (sharp || !best) best = method;
      if (sharp) break;
    }
    if (!best) return Entry{};
    used.insert(*best);
    return Entry{std::string(*best, '*'), spot.shown(methods[*best]->name)};
  };
  Grid grid = pivot(results, axes, {methods[0]->name, entry}, across, most_rows);
  grid.title = titled(results, *methods[0]);
  for (const std::size_t method : used) {
    if (method > 0)
      grid.title += fmt::format(" ({} {}, where hits are too few)", std::string(method, '*'),
                                methods[method]->name);
  }
  return grid;
}

}  // namespace

Estimate Spot::operator[](const std::string& quantity) const {
  const QuantityArray* array = results->quantity(quantity);
  return array ? array->at(results->offset(array->axes, at)) : Estimate{};
}

bool Spot::has_underflowed(const std::string& quantity) const {
  return (*this)[quantity].value < 1e-290 && std::isfinite((*this)["log10_" + quantity].value);
}

Rounded Spot::shown(const std::string& quantity) const {
  return has_underflowed(quantity) ? rounded_from_log10((*this)["log10_" + quantity])
                                   : rounded((*this)[quantity]);
}

std::string goal_of(const CaseResults& results, const std::string& quantity) {
  constexpr std::string_view prefix = "goal_";
  for (const QuantityArray& own : results.quantities) {
    if (quantity != "n_needed" || !own.name.starts_with(prefix) || !all_equal(own.value)) continue;
    return fmt::format(" for {} <= {}", own.name.substr(prefix.size()), own.value[0]);
  }
  return "";
}

Grid summary_grid(const CaseResults& results, const SummaryTable& table, std::size_t most_rows,
                  bool fold_constants) {
  std::vector<const QuantityArray*> present;
  for (const std::string& name : table.quantities) {
    if (const QuantityArray* quantity = results.quantity(name)) present.push_back(quantity);
  }
  if (present.empty()) return {};
  const bool stands_alone = table.quantities.size() == 1 && present[0]->simulated();
  if (stands_alone || !table.across.empty())
    return routes_grid(results, present, axes_in_summary(results, *present[0]), table.across,
                       most_rows);

  std::set<std::size_t> axes;
  std::vector<Column> columns;
  std::vector<std::pair<std::string, Entry>> constants;
  for (const QuantityArray* quantity : present) {
    const auto entry = [quantity](const Spot& spot) {
      return Entry{"", spot.shown(quantity->name)};
    };
    const bool folds = fold_constants && all_equal(quantity->value);
    if (folds && quantity->name == "failures" && quantity->value[0] == 0) continue;
    if (folds &&
        (quantity->axes.empty() || (!quantity->simulated() && quantity->value.size() > 1))) {
      constants.emplace_back(quantity->name, entry({&results, Position(results.axes.size())}));
    } else {
      axes.insert(quantity->axes.begin(), quantity->axes.end());
      columns.push_back({quantity->name, entry});
    }
  }
  Grid grid = tabulate(results, {axes.begin(), axes.end()}, columns, most_rows);
  grid.constants = std::move(constants);
  return grid;
}

Grid quantity_grid(const CaseResults& results, const QuantityArray& quantity) {
  return routes_grid(results, {&quantity}, quantity.axes, "n", SIZE_MAX);
}

Grid claim_grid(const CaseResults& results, const Claim& claim) {
  const auto entry = [&](const Spot& spot) {
    const std::size_t offset = results.offset(claim.axes, spot.at);
    if (claim.verdict[offset] == Verdict::none) return Entry{};
    const std::string name = verdict_name(claim.verdict[offset]);
    const double margin = claim.margin[offset];
    return Entry{std::isnan(margin) ? name : fmt::format("{} ({:.2g})", name, margin)};
  };
  Grid grid = pivot(results, claim.axes, {"verdict (margin)", entry}, "n", SIZE_MAX);
  grid.title = titled(results, claim);
  return grid;
}

}  // namespace entrosim
