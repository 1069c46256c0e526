#include "estimators/estimator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/yaml.hpp"

namespace entrosim {
namespace {

std::string typed_value(const Node& estimator, const Parameter& parameter) {
  const Node* given = estimator.find(parameter.name);
  return given ? yaml_line(*given) : parameter.fallback;
}

std::string label_among(const Node& estimator, std::span<const Node> all) {
  if (const Node* name = estimator.find("name")) {
    if (name->word().empty()) name->fail("the name is empty; give one, or remove it");
    return name->text;
  }
  const Method& method = Registry<Method>::find(estimator);
  std::vector<std::string> differences;
  for (const Parameter& parameter : method.about.parameters) {
    const std::string value = typed_value(estimator, parameter);
    const auto differs = [&](const Node& other) {
      return !other.find("name") && &Registry<Method>::find(other) == &method &&
             typed_value(other, parameter) != value;
    };
    if (parameter.name != "type" && !value.empty() && std::ranges::any_of(all, differs)) {
      differences.push_back(parameter.name + "=" + value);
    }
  }
  return differences.empty() ? method.about.name
                             : fmt::format("{}({})", method.about.name, join(differences, ", "));
}

}  // namespace

std::vector<Parameter> Method::common_parameters() {
  return {{"type", "", "the name of the estimator"},
          {"name", "", "its label in the results"},
          {"partition", "", "for an estimator of counts: bins of its own"}};
}

std::string Estimator::target() const {
  return order() == 1 ? "Shannon entropy" : fmt::format("Renyi entropy of order {:.6g}", order());
}

Variables size_variables(std::int64_t n, std::size_t dimension) {
  return {{"n", static_cast<double>(n)}, {"d", static_cast<double>(dimension)}};
}

NamedEstimator read_estimator(const Node& node, std::int64_t n, std::size_t dimension) {
  const Method& method = Registry<Method>::find(node);
  Arguments arguments(node, method.about.name, method.about.parameters,
                      size_variables(n, dimension));
  auto estimator = node.locate([&] { return method.make(arguments); });
  return {std::move(estimator), arguments.identity()};
}

std::vector<std::string> estimator_labels(const Node& list) {
  std::vector<std::string> labels;
  for (const Node& estimator : list.items()) {
    std::string label = label_among(estimator, list.items());
    if (std::ranges::find(labels, label) != labels.end()) {
      estimator.fail(
          fmt::format("two estimators are labelled '{}'; remove one, or give it a 'name'", label));
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace entrosim
