#include "config/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace entrosim {

Arguments::Arguments(const Node& node, std::string owner, const std::vector<Parameter>& parameters,
                     Variables variables)
    : given_(&node),
      owner_(std::move(owner)),
      parameters_(&parameters),
      variables_(std::move(variables)) {
  std::vector<std::string> valid;
  for (const Parameter& parameter : parameters) {
    valid.push_back(parameter.name);
    if (!parameter.fallback.empty()) {
      defaults_.push_back(Node::scalar(parameter.name, parameter.fallback, node.where));
    }
  }
  node.allow_only(valid, fmt::format("'{}'", owner_));
}

const Node& Arguments::node(const std::string& name) const {
  if (const Node* given = given_->find(name)) return *given;
  const auto fallback = std::ranges::find(defaults_, name, &Node::key);
  if (fallback != defaults_.end()) return *fallback;
  const auto parameter = std::ranges::find(*parameters_, name, &Parameter::name);
  if (parameter == parameters_->end()) {
    throw std::logic_error(fmt::format("'{}' reads the undeclared parameter '{}'", owner_, name));
  }
  fail(fmt::format("'{}' needs '{}'; add it ({})", owner_, name, parameter->help));
}

std::string Arguments::one_of(const std::vector<std::string>& names) const {
  std::string found;
  for (const std::string& name : names) {
    if (!has(name)) continue;
    if (!found.empty()) {
      throw InputError(node(name).key_where,
                       fmt::format("'{}' has both '{}' and '{}'; keep one", owner_, found, name));
    }
    found = name;
  }
  return found;
}

double Arguments::variable(std::string_view name) const {
  const auto found = std::ranges::find(variables_, name, &Variables::value_type::first);
  if (found == variables_.end())
    throw std::logic_error(fmt::format("'{}' needs the variable {}", owner_, name));
  return found->second;
}

bool Arguments::flag(const std::string& name) {
  static const std::vector<std::string> spellings{"true", "false", "True", "False",
                                                  "TRUE", "FALSE", "yes",  "no"};
  const bool set =
      (std::ranges::find(spellings, read_choice(node(name), spellings)) - spellings.begin()) % 2 ==
      0;
  remember(name, set ? "true" : "false");
  return set;
}

double Arguments::number(const std::string& name, Allowed allowed) {
  const double value = read_number(node(name), allowed, variables_);
  remember(name, number_text(value));
  return value;
}

std::int64_t Arguments::integer(const std::string& name, std::int64_t least, std::int64_t most) {
  const std::int64_t value = read_integer(node(name), least, most, variables_);
  remember(name, std::to_string(value));
  return value;
}

std::vector<double> Arguments::numbers(const std::string& name, Allowed allowed) {
  std::vector<double> values = read_numbers(node(name), allowed, variables_);
  remember(name, list_text(values));
  return values;
}

std::vector<double> Arguments::weights(const std::string& name) {
  std::vector<double> values = numbers(name, Allowed::at_least(0));
  const double total = sum_of(values);
  if (!(total > 0 && total < infinity)) {
    node(name).fail(fmt::format("'{}' sums to {}; make the sum positive and finite", name, total));
  }
  for (double& value : values) value /= total;
  return values;
}

std::string Arguments::choice(const std::string& name, const std::vector<std::string>& choices) {
  const std::string& word = read_choice(node(name), choices);
  remember(name, word);
  return word;
}

void Arguments::remember(const std::string& name, std::string normal_form) {
  read_[name] = std::move(normal_form);
}

std::string Arguments::identity() const {
  std::vector<std::string> values;
  for (const auto& [name, value] : read_) values.push_back(fmt::format("{}={}", name, value));
  return values.empty() ? owner_ : fmt::format("{}({})", owner_, join(values, ", "));
}

}  // namespace entrosim
