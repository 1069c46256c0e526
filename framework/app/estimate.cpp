#include <fmt/format.h>

#include <iostream>

#include "app/commands.hpp"
#include "app/progress.hpp"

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

DataRequest request_of(const EstimateCommand& command, StageDisplay& display) {
  DataRequest request = command.data;
  request.path = or_shipped(request.path);
  request.hints = hints_of(command);
  if (command.missing_tokens) request.missing = split(*command.missing_tokens, ",");
  request.as_labels = command.options.discrete;
  request.as_counts = command.options.counts;
  request.on_progress = [&display](std::size_t rows) {
    display.show("reading, " + counted(rows, "row"));
  };
  return request;
}

/// Rows and tables go to programs, so a person is told of cautions apart from them.
void repeat_cautions(std::span<const DataEstimate> found) {
  constexpr std::size_t most = 5;
  std::vector<std::string> told;
  for (const DataEstimate& own : found) {
    for (const std::string& caution : own.cautions) {
      if (told.size() == most || contains(told, caution)) continue;
      told.push_back(caution);
      std::cerr << (own.group.empty() ? "" : own.group + ", ") << own.label << ": " << caution
                << '\n';
    }
  }
}

}  // namespace

void EstimateCommand::execute() const {
  Node list = Node::list("estimators", {});
  for (const std::string& text : estimators)
    list.children.push_back(parse_yaml_value(text, "-e " + text));
  const std::vector<DataEstimate> found = [&] {
    StageDisplay display;
    EstimateOptions chosen = options;
    chosen.with_error = !no_errors;
    chosen.on_progress = [&](const std::string& stage) { display.show(stage); };
    return estimate(list, read_data(request_of(*this, display)), chosen);
  }();
  if (format != Format::text) repeat_cautions(found);
  print_estimates(std::cout, found, format);
}

}  // namespace entrosim
