#include "core/results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/text.hpp"

namespace entrosim {

Estimate Estimate::scaled(double by) const {
  const auto times = [&](double x) { return std::isinf(x) ? x : x * by; };
  return {value * by, times(se), times(low), times(high), withheld};
}

Estimate Estimate::clamped(double least, double most) const {
  return {std::clamp(value, least, most), se, std::clamp(low, least, most),
          lacks_limits() ? high : std::clamp(high, least, most), withheld};
}

std::string label_text(const Label& label) {
  if (const auto* whole = std::get_if<std::int64_t>(&label)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&label)) return number_text(*real);
  return std::get<std::string>(label);
}

Axis numbered_axis(std::string name, std::size_t count) {
  Axis axis{std::move(name), {}};
  while (axis.labels.size() < count) axis.labels.emplace_back(std::ssize(axis.labels) + 1);
  return axis;
}

const QuantityArray* CaseResults::quantity(std::string_view wanted) const {
  return find_by(quantities, &QuantityArray::name, wanted);
}

Estimate CaseResults::at(const std::string& wanted, const std::vector<Label>& labels) const {
  if (const QuantityArray* found = quantity(wanted)) return found->at(offset(*found, labels));
  const auto names = mapped(quantities, &QuantityArray::name);
  throw InputError(fmt::format("there is no quantity '{}'; {}", wanted, suggestion(wanted, names)));
}

std::size_t CaseResults::offset(const Labelled& array, const std::vector<Label>& labels) const {
  const auto names = mapped(array.axes, [&](std::size_t a) { return axes[a].name; });
  if (labels.size() != names.size())
    throw InputError(fmt::format("'{}' has the axes [{}]; give a label for each", array.name,
                                 join(names, ", ")));
  Position at(axes.size());
  for (auto label = labels.begin(); const std::size_t a : array.axes) {
    const auto texts = mapped(axes[a].labels, label_text);
    const std::string text = label_text(*label++);
    at[a] = index_in(texts, text);
    if (at[a] == texts.size())
      throw InputError(
          fmt::format("there is no {} '{}'; {}", axes[a].name, text, suggestion(text, texts)));
  }
  return offset(array.axes, at);
}

std::optional<std::size_t> CaseResults::axis(std::string_view wanted) const {
  const auto found = std::ranges::find(axes, wanted, &Axis::name);
  if (found == axes.end()) return std::nullopt;
  return found - axes.begin();
}

std::size_t CaseResults::size(std::span<const std::size_t> over) const {
  std::size_t product = 1;
  for (const std::size_t a : over) product *= axes[a].labels.size();
  return product;
}

std::size_t CaseResults::offset(std::span<const std::size_t> over, const Position& at) const {
  std::size_t flat = 0;
  for (const std::size_t a : over) flat = flat * axes[a].labels.size() + at[a];
  return flat;
}

Position CaseResults::position(std::span<const std::size_t> over, std::size_t offset) const {
  Position at(axes.size());
  for (std::size_t i = over.size(); i-- > 0;) {
    const std::size_t length = axes[over[i]].labels.size();
    at[over[i]] = offset % length;
    offset /= length;
  }
  return at;
}

}  // namespace entrosim
