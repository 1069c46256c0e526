#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "api/estimate.hpp"
#include "api/loading.hpp"
#include "app/commands.hpp"
#include "config/yaml.hpp"
#include "data/delimited.hpp"
#include "engine/recorder.hpp"
#include "estimators/estimator.hpp"

namespace entrosim {
namespace {

LayoutHints hints_of(const EstimateCommand& command) {
  LayoutHints hints;
  const std::string& delimiter = command.delimiter;
  if (delimiter == "tab" || delimiter == "\\t") {
    hints.delimiter = '\t';
  } else if (delimiter == "space" || delimiter == "none") {
    hints.delimiter = delimiter == "space" ? any_blanks : one_field;
  } else if (delimiter.size() > 1) {
    throw InputError(
        fmt::format("'{}' is not a delimiter; give one character, tab, space or none", delimiter));
  } else if (!delimiter.empty()) {
    hints.delimiter = delimiter[0];
  }
  if (!command.decimal.empty()) hints.decimal = command.decimal == "comma" ? ',' : '.';
  if (command.header != 0) hints.header = command.header > 0;
  return hints;
}

void print_for_people(const DataTable& table, std::span<const std::string> labels,
                      std::span<const DataEstimate> found) {
  std::cout << fmt::format("Column{} {} ({}): {} used, {} skipped for missing values.\n",
                           table.names.size() > 1 ? "s" : "", join_some(table.names, 8),
                           table.reading, counted(table.rows(), "row"),
                           grouped_text(table.skipped));
  bool any_error = false;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto& [target, unit, estimate, details, caution] = found[i];
    any_error = any_error || !std::isnan(estimate.se);
    std::cout << fmt::format(
        "{}: {:.7g}{}{}, {} ({})\n", labels[i], estimate.value, unit.empty() ? "" : " ", unit,
        std::isnan(estimate.se) ? "with no sound standard error"
                                : fmt::format("standard error {:.2g}", estimate.se),
        target);
    for (const auto& [name, value] : details)
      std::cout << fmt::format("  {}: {:.10g}\n", name, value);
  }
  if (any_error)
    std::cout << "A standard error measures the spread between samples, and leaves out the "
                 "estimator's bias.\n";
}

Results as_results(const DataTable& table, const std::vector<std::string>& labels,
                   std::span<const DataEstimate> found) {
  CaseBuilder builder(
      "default", {{"estimator", {labels.begin(), labels.end()}}, {"n", {table.rows()}}}, 0, "nats");
  const Recorder all = Recorder(builder, {}, 0).at("n", table.rows());
  all.put({"rows_skipped", "for missing values"}, static_cast<double>(table.skipped));
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Recorder out = all.at("estimator", labels[i]);
    out.put({"estimate", "the standard error leaves out bias"}, found[i].estimate);
    for (const auto& [name, value] : found[i].details) out.put({name, ""}, value);
  }
  return {"estimate", "", {builder.take()}, {{{"estimate"}, ""}}};
}

}  // namespace

void EstimateCommand::execute() const {
  Node list = Node::list("estimators", {});
  for (const std::string& text : estimators)
    list.children.push_back(parse_yaml_value(text, "-e " + text));
  const std::vector<std::string> labels = estimator_labels(list);
  const DataTable table = read_data({or_shipped(data), columns, dataset, hints_of(*this)});
  const std::vector<DataEstimate> found =
      estimate_from(table, list, {discrete, resolution, seed, units});
  const auto cautious = std::ranges::max_element(found, {}, &DataEstimate::caution);
  if (cautious != found.end() && !cautious->caution.empty()) std::cerr << cautious->caution << '\n';
  if (format == Format::text) return print_for_people(table, labels, found);
  print_results(std::cout, as_results(table, labels, found), {format, false, {}});
}

}  // namespace entrosim
