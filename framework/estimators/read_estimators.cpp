#include "estimators/read_estimators.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "binning/read_partition.hpp"
#include "config/reuse.hpp"
#include "core/lists.hpp"
#include "distributions/laws.hpp"
#include "distributions/own_law.hpp"
#include "estimators/divergences/against_known.hpp"
#include "estimators/from_cells.hpp"
#include "estimators/supplied.hpp"

namespace entrosim {
namespace {

template <class Entry>
const Entry* registered(const std::string& name) {
  const auto found = Registry<Entry>::all().find(name);
  return found == Registry<Entry>::all().end() ? nullptr : &found->second;
}

/// "a mutual information or a divergence", as far as that name has an estimator of each.
std::string subjects_of(const std::string& name) {
  std::vector<std::string> subjects;
  if (registered<Method>(name)) subjects.emplace_back("an entropy");
  if (registered<InformationMethod>(name)) subjects.emplace_back("a mutual information");
  if (registered<DivergenceMethod>(name))
    subjects.emplace_back("a divergence from a second sample");
  return join(subjects, " or ");
}

template <class Entry>
[[noreturn]] void fail_other_subject(const Node& node, std::string_view wanted,
                                     std::string_view also = "") {
  const Node& type = type_of(node, Method::kind);
  if (!names_an_estimator(type.text)) Registry<Entry>::find(node);
  const auto names = mapped(Registry<Entry>::all(), [](const auto& entry) { return entry.first; });
  type.fail(fmt::format("'{}' estimates {}, but {} is asked for; ask for the former, or use {}{}",
                        type.text, subjects_of(type.text), wanted,
                        std::is_same_v<Entry, Method>
                            ? "an estimator from 'entrosim list estimators'"
                            : "one of " + join(names, ", "),
                        also));
}

[[noreturn]] void fail_no_information(const Node& node) {
  fail_other_subject<InformationMethod>(node, "a mutual information",
                                        ", or an estimator of counts");
}

EstimatorPtr made(Arguments& arguments, const std::string& name, const Question& question) {
  if (question.answered_by() == Subject::divergence)
    return registered<DivergenceMethod>(name)->make(arguments, question);
  const auto* const own = registered<InformationMethod>(name);
  if (own && question.subject == Subject::mutual_information) return own->make(arguments, question);
  return registered<Method>(name)->make(arguments);
}

/// All of a question that an estimator may be made from.
std::string context_of(const Question& question) {
  if (question.answered_by() == Subject::entropy) return "";
  return fmt::format("{}; m={}; labels={}", question.blocks.key(), question.m,
                     fmt::join(question.labels, ""));
}

[[noreturn]] void fail_without_bins(const std::string& name, const std::string& example,
                                    const std::string& remedy) {
  throw ValueError(fmt::format(
      "'{0}' counts points in bins; give it some, as in '{{type: {0}, partition: {1}}}'{2}", name,
      example, remedy));
}

void require_in_unit_cube(const Binning& binning, std::size_t dimension) {
  for (std::size_t axis = 0; axis < dimension; ++axis) {
    const AxisBins& own = binning.axis(axis);
    const Interval range = own.rule ? own.range.value_or(Interval{0, 1})
                                    : Interval{own.edges.front(), own.edges.back()};
    if (range.low >= 0 && range.high <= 1) continue;
    throw ValueError(
        "against a known law the bins are for the values of its distribution function, from 0 to "
        "1; give {bins: N} alone, for N bins that are equally probable under that law");
  }
}

Named<Binning> binning_for(const Node* partition, const SampleSource& source) {
  if (!partition) {
    const bool of_data = !source.law && !source.simulated;
    return {std::make_shared<Binning>(of_data ? 0 : alphabet_of(source.law)), "none"};
  }
  if (source.discrete && !source.law)
    partition->fail("categories need no bins; remove 'partition'");
  return read_binning(*partition, source.law, source.shape.dimension, source.shape.variables());
}

// Labels are cells already, so the bins are for the other axes; but those of a discrete law add up
// its symbols, as they do for an entropy.
Named<Estimator> with_cells(const Node& node, const Named<Estimator>& named, const Node* partition,
                            const SampleSource& source) {
  const Question& question = source.question;
  const std::size_t dimension = source.shape.dimension;
  AxisBlocks::Axes axes = question.blocks.all();
  if (question.subject == Subject::divergence) {
    axes.resize(dimension);
    std::iota(axes.begin(), axes.end(), 0);
  }
  if (!(partition && source.law && source.law->atoms()))
    std::erase_if(axes,
                  [&](std::size_t axis) { return source.discrete || question.is_label(axis); });
  if (!partition && !axes.empty())
    fail_without_bins(type_of(node, Method::kind).text,
                      source.law ? "{quantiles: 8, range: sample}" : "{quantiles: 8}",
                      source.besides_bins);
  if (axes.empty() && node.find("partition"))
    partition->fail("labels need no bins; remove 'partition'");
  const DistributionPtr second = law_for_bins(question.reference.object);
  if (axes.empty() && named->needs().alphabet && source.simulated && source.discrete &&
      (std::isinf(alphabet_of(source.law)) ||
       (question.reference.object && std::isinf(alphabet_of(second.get()))))) {
    throw ValueError(fmt::format(
        "'{}' needs the number of possible symbols, and a law states none; use an estimator "
        "that needs none, such as plugin",
        type_of(node, Method::kind).text));
  }
  const NamedCells cells = axes.empty() ? NamedCells{{}, "none"}
                                        : read_cells(*partition, axes, source.law, second.get(),
                                                     dimension, source.shape.variables());
  const std::string identity = named.identity + " on " + cells.identity;
  if (const auto* own = dynamic_cast<const CountDivergence*>(&*named))
    return {std::make_shared<CountDivergence>(own->divergence, own->added, cells.bins), identity};
  if (const Node* alphabet = node.find("alphabet"))
    alphabet->fail(
        "x, y and their pairs each have an alphabet of their own, from their labels or bins; "
        "remove 'alphabet'");
  const auto estimator = std::make_shared<CountInformation>(
      question.blocks, std::shared_ptr<const CountEstimator>(named.object, named->of_counts()),
      cells.bins);
  estimator->check(source.shape);
  return {estimator, identity};
}

// The images lie in the unit cube, which is then what any bins cover.
Named<Estimator> read_against_known(const Node& node, const SampleSource& source) {
  const DistributionPtr cube =
      product_of(std::vector<DistributionPtr>(source.shape.dimension, uniform_law()));
  const Named<Estimator> of_entropy =
      EstimatorReader({source.shape, false, cube.get(), source.partition})(node);
  return node.locate([&] {
    require_suited(*of_entropy, type_of(node, Method::kind).text, false);
    if (of_entropy->binning()) require_in_unit_cube(*of_entropy->binning(), source.shape.dimension);
    const auto estimator =
        std::make_shared<AgainstKnown>(of_entropy.object, source.question.reference.object);
    estimator->check(source.shape);
    return Named<Estimator>{estimator, of_entropy.identity};
  });
}

}  // namespace

bool names_an_estimator(const std::string& name) { return !subjects_of(name).empty(); }

const Description& describe_estimator(const Node& node, Subject subject) {
  const std::string& name = type_of(node, Method::kind).text;
  const auto* const of_entropy = registered<Method>(name);
  if (subject == Subject::divergence && name != "external") {
    if (const auto* own = registered<DivergenceMethod>(name)) return own->about;
    fail_other_subject<DivergenceMethod>(node, "a divergence from a second sample");
  }
  if (subject == Subject::mutual_information) {
    if (const auto* own = registered<InformationMethod>(name)) return own->about;
    if (!of_entropy) fail_no_information(node);
  }
  if (!of_entropy) fail_other_subject<Method>(node, "an entropy");
  return of_entropy->about;
}

Named<Estimator> read_estimator(const Node& node, SampleShape shape, const Question& question) {
  if (auto supplied = read_if_supplied(node, shape, question)) return std::move(*supplied);
  const Variables variables = shape.variables();
  const std::string context = context_of(question);
  return RecentComponents::reused({node, variables, context}, [&] {
    const Description& about = describe_estimator(node, question.answered_by());
    Arguments arguments(node, about.name, about.parameters, variables);
    return arguments.locate([&] {
      const EstimatorPtr estimator = made(arguments, about.name, question);
      if (question.subject == Subject::mutual_information && !estimator->of_counts() &&
          !registered<InformationMethod>(about.name))
        fail_no_information(node);
      estimator->check(shape);
      return Named<Estimator>{estimator, arguments.identity()};
    });
  });
}

Named<Estimator> EstimatorReader::operator()(const Node& node) {
  const Question& question = source_.question;
  if (question.knows_reference()) return read_against_known(node, source_);
  Named<Estimator> named = read_estimator(node, source_.shape, question);
  const Node* const own = node.find("partition");
  const Node* const partition = own ? own : source_.partition;
  if (named->of_counts() && question.subject == Subject::entropy)
    return node.locate([&] { return with_bins(std::move(named), partition); });
  if (named->of_counts() || dynamic_cast<const CountDivergence*>(&*named))
    return node.locate([&] { return with_cells(node, named, partition, source_); });
  if (!own) return named;
  throw InputError(own->key_where,
                   fmt::format("'{}' works on the points themselves; remove 'partition'",
                               type_of(node, Method::kind).text));
}

Named<Estimator> EstimatorReader::with_bins(Named<Estimator> named, const Node* partition) {
  const Named<Binning> bins = binning_for(partition, source_);
  return {std::make_shared<Binned>(
              std::shared_ptr<const CountEstimator>(named.object, named->of_counts()),
              bins_.emplace(bins.identity, bins.object).first->second),
          std::move(named.identity) + " on " + bins.identity};
}

void require_suited(const Estimator& estimator, const std::string& name, bool discrete,
                    const std::string& remedy) {
  if (discrete && estimator.needs().density) {
    throw ValueError(
        fmt::format("'{}' is for a density, and these points are discrete; use an estimator of "
                    "counts, such as plugin",
                    name));
  }
  if (!discrete && estimator.binning() && estimator.binning()->by_distinct_points())
    fail_without_bins(name, "{bins: scott}", remedy);
}

}  // namespace entrosim
