#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "app/commands.hpp"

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

void print_for_people(const FlatTable& table, std::span<const DataEstimate> found) {
  std::cout << fmt::format("Column{} {} ({}): {} used, {} skipped for missing values.\n",
                           table.names.size() > 1 ? "s" : "", join_some(table.names, 8),
                           table.reading, counted(table.rows(), "row"),
                           grouped_text(table.skipped));
  bool any_error = false;
  for (const DataEstimate& own : found) {
    any_error = any_error || !std::isnan(own.se);
    std::cout << fmt::format("{}: {:.7g}{}{}, {} ({})\n", own.label, own.value,
                             own.unit.empty() ? "" : " ", own.unit,
                             std::isnan(own.se) ? "with no sound standard error"
                                                : fmt::format("standard error {:.2g}", own.se),
                             own.target);
    for (const auto& [name, value] : own.details)
      std::cout << fmt::format("  {}: {:.10g}\n", name, value);
  }
  if (any_error)
    std::cout << "A standard error measures the spread between samples, and leaves out the "
                 "estimator's bias.\n";
}

}  // namespace

void EstimateCommand::execute() const {
  Node list = Node::list("estimators", {});
  for (const std::string& text : estimators)
    list.children.push_back(parse_yaml_value(text, "-e " + text));
  DataRequest request = data;
  request.path = or_shipped(data.path);
  request.hints = hints_of(*this);
  request.as_labels = options.discrete;
  if (missing_tokens != "\n") request.missing = split(missing_tokens, ",");
  const FlatTable table = read_data(request);
  const std::vector<DataEstimate> found = estimate(list, table, options);
  const auto cautious = std::ranges::max_element(found, {}, &DataEstimate::caution);
  if (cautious != found.end() && !cautious->caution.empty()) std::cerr << cautious->caution << '\n';
  if (format == Format::text) return print_for_people(table, found);
  print_results(std::cout, as_results(table, found), {format, false, {}});
}

}  // namespace entrosim
