#include <fmt/format.h>

#include <boost/tokenizer.hpp>
#include <iostream>

#include "app/commands.hpp"
#include "app/progress.hpp"

namespace entrosim {
namespace {

char delimiter_named(const std::string& word) {
  if (word == "tab" || word == "\\t") return '\t';
  if (word == "space") return any_blanks;
  if (word == "none") return one_field;
  if (word.size() == 1) return word[0];
  throw InputError(
      fmt::format("'{}' is not a delimiter; give one character, tab, space or none", word));
}

DataRequest request_of(const EstimateCommand& command, StageDisplay& display) {
  DataRequest request = command.data;
  request.path = or_shipped(request.path);
  if (!command.delimiter.empty()) request.hints.delimiter = delimiter_named(command.delimiter);
  if (!command.decimal.empty()) request.hints.decimal = command.decimal == "comma" ? ',' : '.';
  if (command.header != 0) request.hints.header = command.header > 0;
  if (command.missing_tokens) request.missing = split(*command.missing_tokens, ",");
  for (const std::string& columns : command.discrete) {
    request.as_labels = request.as_labels || columns == "true";
    if (columns != "true")
      std::ranges::copy(split(columns, ","), std::back_inserter(request.labelled));
  }
  request.as_counts = command.options.counts;
  request.on_progress = [&display](std::size_t rows) {
    display.show("reading, " + counted(rows, "row"));
  };
  return request;
}

/// Refuses options that ask for two things at once.
void require_one_question(const EstimateCommand& command) {
  std::vector<std::string> asked;
  if (!command.x.empty() || !command.y.empty() || !command.given.empty())
    asked.emplace_back(!command.x.empty() ? "--x" : !command.y.empty() ? "--y" : "--given");
  if (command.against) asked.emplace_back("--against");
  if (command.between) asked.emplace_back("--between");
  if (command.reference) asked.emplace_back("--reference");
  if (asked.size() > 1)
    throw InputError(
        fmt::format("{} and {} ask for different estimates; give one of them", asked[0], asked[1]));
}

void require_apart(const EstimateCommand& command) {
  std::map<std::string, std::string> blocks;  // by column
  for (const auto& [block, columns] :
       {std::pair("--x", &command.x), {"--y", &command.y}, {"--given", &command.given}}) {
    for (const std::string& column : *columns) {
      const auto [earlier, is_new] = blocks.emplace(column, block);
      if (is_new || earlier->second == block) continue;
      throw InputError(
          fmt::format("the column '{}' is named in both {} and {}; the blocks must not overlap, so "
                      "name it once",
                      column, earlier->second, block));
    }
  }
}

std::vector<DataEstimate> information_in(const EstimateCommand& command, DataRequest request,
                                         const EstimatorList& list,
                                         const EstimateOptions& options) {
  if (command.y.empty() || (command.x.empty() && !options.each)) {
    throw InputError(
        "a mutual information needs two blocks of columns; give --x and --y, or --y and --each to "
        "try every other column");
  }
  if (!command.x.empty() && !request.columns.empty())
    throw InputError("--x and --y choose the columns already; leave out --columns");
  require_apart(command);
  AxisBlocks blocks;
  std::vector<std::string>& named = options.each ? request.leading : request.columns;
  const auto name = [&](const std::vector<std::string>& columns, AxisBlocks::Axes& axes) {
    for (const std::string& column : columns) {
      axes.push_back(named.size());
      named.push_back(column);
    }
  };
  if (!options.each) name(command.x, blocks.x);
  if (options.each && !command.x.empty()) request.columns = command.x;
  name(command.y, blocks.y);
  name(command.given, blocks.given);
  return mutual_information(list, read_data(request), blocks, options);
}

std::vector<DataEstimate> divergence_between(const std::string& choice, DataRequest request,
                                             const EstimatorList& list,
                                             const EstimateOptions& options) {
  const std::size_t sign = choice.find('=');
  const std::string listed = choice.substr(sign + 1);
  const boost::tokenizer fields(listed, boost::escaped_list_separator<char>("", ",", "\""));
  const std::vector<std::string> labels(fields.begin(), fields.end());
  if (sign == std::string::npos || labels.size() != 2 || labels[0] == labels[1]) {
    throw InputError(
        fmt::format("--between cannot be '{}'; give a column and two of its labels, as in "
                    "species=Adelie,Gentoo; put a label that has a comma in double quotes",
                    choice));
  }
  request.leading = {choice.substr(0, sign)};
  request.labelled.push_back(request.leading[0]);
  return divergence(list, TwoSamples::between(read_data(request), labels[0], labels[1]), options);
}

std::vector<DataEstimate> divergence_against(const std::string& own_name, const std::string& other,
                                             DataRequest request, const EstimatorList& list,
                                             const EstimateOptions& options) {
  DataTable first = read_data(request);
  if (options.counts && !request.columns.empty() &&
      std::ranges::none_of(first.columns, &Column::holds_labels)) {
    throw InputError(
        "--columns leaves no column that names the symbols, by which the two files' counts are "
        "matched; add it, with --discrete=NAME if it holds numbers, or give files of counts alone");
  }
  request.path = or_shipped(other);
  return divergence(
      list, TwoSamples::of(std::move(first), read_data(request), {own_name, other}, options),
      options);
}

std::vector<DataEstimate> estimates_asked(const EstimateCommand& command,
                                          const DataRequest& request, const Node& estimators,
                                          const EstimateOptions& options) {
  const EstimatorList list(estimators, options.names);
  if (command.between) return divergence_between(*command.between, request, list, options);
  if (command.reference) {
    const Node law = parse_yaml_value(*command.reference, "--reference " + *command.reference);
    const Named<Sampler> reference = read_sampler(law);
    return divergence(list, read_data(request), reference, options);
  }
  if (command.against)
    return divergence_against(command.data.path, *command.against, request, list, options);
  if (!command.x.empty() || !command.y.empty() || !command.given.empty())
    return information_in(command, request, list, options);
  return estimate(list, read_data(request), options);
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
  require_one_question(*this);
  Node list = Node::list("estimators", {});
  for (const std::string& text : estimators)
    list.children.push_back(parse_yaml_value(text, "-e " + text));
  const std::vector<DataEstimate> found = [&] {
    StageDisplay display;
    EstimateOptions chosen = options;
    const DataRequest request = request_of(*this, display);
    chosen.discrete = request.as_labels;
    chosen.with_error = !no_errors;
    chosen.on_progress = display.on_stage();
    return estimates_asked(*this, request, list, chosen);
  }();
  if (format != Format::text) repeat_cautions(found);
  print_estimates(std::cout, found, format);
}

}  // namespace entrosim
