#include "config/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/fraction.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace entrosim {
namespace {

std::int64_t whole(double value, std::int64_t least, std::int64_t most, const Node& node) {
  const double nearest = std::round(value);
  const bool is_whole = std::abs(value - nearest) <= std::min(4 * 0x1p-52 * std::abs(value), 1e-3);
  if (is_whole && nearest >= as_real(least) && nearest <= as_real(most)) {
    return static_cast<std::int64_t>(nearest);
  }
  node.fail(fmt::format("'{}' cannot be {}; give a whole number from {} to {}", node.key,
                        number_text(value), least, grouped_text(most)));
}

/// The short decimal that a computed value misses only by rounding, if there is one.
double as_typed(double value) {
  const double decimal = evaluate(fmt::format("{:.11e}", value));
  return std::abs(decimal - value) <= 1e-14 * std::abs(value) ? decimal : value;
}

bool is_geometric(const Node& range) {
  const Node* scale = range.find("scale");
  return range.find("factor") ||
         (scale && read_choice(*scale, std::vector<std::string>{"linear", "log"}) == "log");
}

std::vector<double> read_range(const Node& node, const Variables& variables) {
  node.allow_only(std::vector<std::string>{"from", "to", "step", "factor", "count", "scale"},
                  fmt::format("the grid '{}'", node.key));
  const Node* step = node.find("step");
  const Node* factor = node.find("factor");
  const Node* count = node.find("count");
  const bool one_rule = (step != nullptr) + (factor != nullptr) + (count != nullptr) == 1;
  if (!node.find("from") || !node.find("to") || !one_rule || (node.find("scale") && !count)) {
    node.fail(
        fmt::format("the grid '{}' is not well defined; give 'from', 'to' and one of 'step', "
                    "'factor' or 'count' (which may take 'scale: log')",
                    node.key));
  }
  const bool geometric = is_geometric(node);
  const double from = read_number(*node.find("from"), geometric ? positive : Allowed{}, variables);
  const double to = read_number(*node.find("to"), Allowed::at_least(from), variables);
  const double stride = step     ? read_number(*step, positive, variables)
                        : factor ? read_number(*factor, Allowed::above(1), variables)
                                 : 0;
  const double steps =
      count ? as_real(read_integer(*count, 2, limit::grid_points, variables) - 1)
            : std::floor((step ? (to - from) / stride : std::log(to / from) / std::log(stride)) +
                         1e-9);
  if (!(steps < limit::grid_points)) {
    node.fail(fmt::format("the grid '{}' has more than {}; make it coarser", node.key,
                          counted(limit::grid_points, "point")));
  }
  const EvenPoints even =
      step ? EvenPoints::by_step(from, stride, steps) : EvenPoints(from, to, steps);
  std::vector<double> points{from};
  for (int index = 1; index <= static_cast<int>(steps); ++index) {
    const double i = index;
    const double point = !geometric ? even(i)
                         : factor   ? as_typed(from * std::pow(stride, i))
                                    : as_typed(from * std::pow(to / from, i / steps));
    points.push_back(i == steps && std::abs(point - to) <= 1e-9 * (point - points.back()) ? to
                                                                                          : point);
  }
  return points;
}

template <class T>
void sort_as_axis(std::vector<T>& points, const Node& node) {
  std::ranges::sort(points);
  if (const auto twice = std::ranges::adjacent_find(points); twice != points.end()) {
    node.fail(fmt::format("'{}' has {} twice; keep one", node.key, *twice));
  }
}

}  // namespace

double read_number(const Node& node, Allowed allowed, const Variables& variables) {
  return node.locate([&] { return checked(node.key, evaluate(node.word(), variables), allowed); });
}

std::int64_t read_integer(const Node& node, std::int64_t least, std::int64_t most,
                          const Variables& variables) {
  return whole(read_number(node, {}, variables), least, most, node);
}

std::vector<double> read_numbers(const Node& node, Allowed allowed, const Variables& variables) {
  std::vector<double> values;
  for (const Node& item : node.items()) {
    if (!item.is_map()) {
      values.push_back(read_number(item, allowed, variables));
      continue;
    }
    for (const double x : read_range(item, variables))
      values.push_back(item.locate([&] { return checked(item.key, x, allowed); }));
    if (std::ssize(values) > limit::config_values) {
      node.fail(fmt::format("'{}' has too many values; make its grids coarser", node.key));
    }
  }
  return values;
}

std::vector<double> read_grid(const Node& node, Allowed allowed) {
  std::vector<double> points = read_numbers(node, allowed);
  sort_as_axis(points, node);
  return points;
}

std::vector<std::int64_t> read_integer_grid(const Node& node, std::int64_t least,
                                            std::int64_t most) {
  std::vector<std::int64_t> points;
  for (const Node& item : node.items()) {
    const bool rounded = item.is_map() && is_geometric(item);
    for (const double value : read_numbers(item)) {
      const std::int64_t point = whole(rounded ? std::round(value) : value, least, most, item);
      if (!rounded || points.empty() || points.back() != point) points.push_back(point);
    }
    if (std::ssize(points) > limit::grid_points) {
      node.fail(fmt::format("'{}' has more than {}; make it coarser", node.key,
                            counted(limit::grid_points, "point")));
    }
  }
  sort_as_axis(points, node);
  return points;
}

const std::string& read_choice(const Node& node, std::span<const std::string> choices) {
  if (!contains(choices, node.word())) {
    node.fail(fmt::format("'{}' cannot be '{}'; {}", node.key, node.text,
                          suggestion(node.text, choices)));
  }
  return node.text;
}

}  // namespace entrosim
