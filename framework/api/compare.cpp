#include "api/compare.hpp"

#include <fmt/format.h>

#include "api/answers.hpp"
#include "estimators/divergences/against_known.hpp"
#include "random/shuffle.hpp"

namespace entrosim {
namespace {

void check_options_for(std::span<const ComparedSample> all, const EstimateOptions& options) {
  const OptionNames& names = options.names;
  check_options(options);
  if (options.permutations < 0 || options.permutations > PermutationTest::most_shuffles) {
    throw InputError(
        fmt::format("{} cannot be {}; give the number of shuffles, such as 999, up to {}",
                    names.option("permutations"), options.permutations,
                    grouped_text(PermutationTest::most_shuffles)));
  }
  if (options.alphabet > 0) {
    throw InputError(fmt::format(
        "{} is for an entropy, and here each column's alphabet is the labels seen; leave it out",
        names.option("alphabet")));
  }
  if (std::ranges::all_of(all, [](const ComparedSample& own) { return own.sample.is_discrete(); }))
    refuse_resolution(options);
}

std::vector<DataEstimate> comparison_answers(ComparedSample comparison,
                                             const EstimatorList& estimators, bool is_alone,
                                             const EstimateOptions& options) {
  const Heading heading(comparison.sample);
  const std::string title = comparison.title;
  const Subject answered_by =
      comparison.has_two_samples() ? Subject::divergence : comparison.question.answered_by();
  std::vector<Requested> asked;
  try {
    options.announce("checking the data");
    const ComparedData data(std::move(comparison), options, estimators.is_default());
    asked = estimators.for_comparison(data);
    return heading.completed(from_comparison(data, asked, options), asked, options);
  } catch (const InputError& error) {
    if (is_alone) throw;
    if (asked.empty()) asked = estimators.unchosen(answered_by);
    std::vector<DataEstimate> refused = heading.refusals(error.what(), asked);
    for (DataEstimate& own : refused) {
      own.compared = title;
      own.columns_are = own.discrete ? "discrete" : "continuous";
    }
    return refused;
  }
}

std::vector<DataEstimate> compare(const EstimatorList& estimators, std::vector<ComparedSample> all,
                                  const EstimateOptions& options) {
  check_options_for(all, options);
  const auto values = mapped(all, [](const ComparedSample& own) { return own.sample.values(); });
  return answers_of_each(values, options, [&](std::size_t i, const EstimateOptions& in_turn) {
    return comparison_answers(std::move(all[i]), estimators, all.size() == 1, in_turn);
  });
}

/// By an estimator that is given as an object, or else by the default one.
DataEstimate compare_one(const Estimator* estimator, std::vector<ComparedSample> all,
                         const EstimateOptions& options) {
  if (options.each)
    throw InputError("'each' gives several estimates; give an EstimatorList and a DataTable");
  if (!estimator)
    return compare({Node::list("estimators", {}), options.names}, std::move(all), options)[0];
  check_options_for(all, options);
  const ComparedData data(std::move(all[0]), options, false);
  const std::array asked{as_requested(*estimator, data.dimension())};
  return Heading(data.sample).completed(from_comparison(data, asked, options), asked, options)[0];
}

/// With the columns numbered from 0.
DataTable table_of_variables(const std::vector<Variable>& variables) {
  DataTable table;
  for (const Variable& variable : variables) {
    for (Column& column : DataTable::of(variable.values, variable.dimension).columns) {
      if (!table.columns.empty() && column.values.size() != table.rows()) {
        throw InputError(
            fmt::format("the variables have {} and {}; give them one for each observation",
                        counted(table.rows(), "point"), column.values.size()));
      }
      column.name = std::to_string(table.columns.size());
      column.discrete = variable.discrete;
      table.columns.push_back(std::move(column));
    }
  }
  return table;
}

DataEstimate information_of(const std::vector<Variable>& variables,
                            const EstimateOptions& options) {
  AxisBlocks blocks;
  const std::array places{&blocks.x, &blocks.y, &blocks.given};
  const DataTable table = table_of_variables(variables);
  for (std::size_t i = 0, axis = 0; i < variables.size(); ++i) {
    while (places[i]->size() < variables[i].dimension) places[i]->push_back(axis++);
  }
  return compare_one(nullptr, comparisons_of(table, blocks, options), options);
}

DataEstimate of_two_samples(const Estimator* estimator, const Variable& p, const Variable& q,
                            const EstimateOptions& options) {
  return compare_one(estimator,
                     comparisons_of(TwoSamples::of(table_of_variables({p}), table_of_variables({q}),
                                                   {"p", "q"}, options),
                                    options),
                     options);
}

DataEstimate from_law(const Estimator* estimator, const Variable& p, const DistributionPtr& q,
                      const EstimateOptions& options) {
  return compare_one(
      estimator, comparisons_of(table_of_variables({p}), Named<Sampler>{q, "q"}, options), options);
}

}  // namespace

DataEstimate mutual_information(const Variable& x, const Variable& y,
                                const EstimateOptions& options) {
  return information_of({x, y}, options);
}

DataEstimate mutual_information(const Variable& x, const Variable& y, const Variable& given,
                                const EstimateOptions& options) {
  return information_of({x, y, given}, options);
}

DataEstimate divergence(const Variable& p, const Variable& q, const EstimateOptions& options) {
  return of_two_samples(nullptr, p, q, options);
}

DataEstimate divergence(const Variable& p, const DistributionPtr& q,
                        const EstimateOptions& options) {
  return from_law(nullptr, p, q, options);
}

DataEstimate mutual_information(const InformationEstimator& estimator,
                                const std::vector<Variable>& variables,
                                const EstimateOptions& options) {
  const DataTable table = table_of_variables(variables);
  const AxisBlocks::Axes axes = estimator.blocks.all();
  if (!std::ranges::equal(axes, indices_below(table.columns.size()))) {
    throw InputError(
        fmt::format("the estimator is for {}, and the variables have {}; let x, y and given number "
                    "all of them in turn",
                    estimator.blocks.key(), counted(table.columns.size(), "column")));
  }
  return compare_one(&estimator, comparisons_of(table, estimator.blocks, options), options);
}

DataEstimate divergence(const DivergenceEstimator& estimator, const Variable& p, const Variable& q,
                        const EstimateOptions& options) {
  return of_two_samples(&estimator, p, q, options);
}

DataEstimate divergence(const Estimator& of_entropy, const Variable& p, const DistributionPtr& q,
                        const EstimateOptions& options) {
  const AgainstKnown estimator(borrowed(of_entropy), q);
  return from_law(&estimator, p, q, options);
}

std::vector<DataEstimate> mutual_information(const EstimatorList& estimators,
                                             const DataTable& table, const AxisBlocks& blocks,
                                             const EstimateOptions& options) {
  return with_reading(table.reading,
                      compare(estimators, comparisons_of(table, blocks, options), options));
}

std::vector<DataEstimate> divergence(const EstimatorList& estimators, TwoSamples samples,
                                     const EstimateOptions& options) {
  const std::vector<std::string> reading = std::move(samples.table.reading);
  return with_reading(reading,
                      compare(estimators, comparisons_of(std::move(samples), options), options));
}

std::vector<DataEstimate> divergence(const EstimatorList& estimators, const DataTable& table,
                                     const Named<Sampler>& reference,
                                     const EstimateOptions& options) {
  return with_reading(table.reading,
                      compare(estimators, comparisons_of(table, reference, options), options));
}

}  // namespace entrosim
