#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "background.hpp"
#include "bindings.hpp"
#include "columns.hpp"

namespace nb = nanobind;

namespace entrosim::python {
namespace {

/// Up to so many numbers, an estimate takes no second, and is not worth a thread of its own: if its
/// time grows about like their number, and if it may grow like its square.
constexpr std::size_t brief_if_linear = 300'000;
constexpr std::size_t brief_if_quadratic = 10'000;
/// The spanning tree's constant may have to be simulated in more dimensions than these.
constexpr std::size_t few_dimensions = 3;

/// The fields of an Answer in answers.py.
nb::list as_answers(std::span<const DataEstimate> estimates) {
  nb::list all;
  for (const DataEstimate& own : estimates) {
    all.append(nb::make_tuple(own.group, own.label, own.n, own.value, own.se, own.low, own.high,
                              own.unit, own.kind(), own.target, join(own.reading, "; "),
                              own.cautions, own.rows_used, own.rows_skipped, own.details,
                              own.posterior_sd, own.remarks));
  }
  return all;
}

/// The settings of an estimate, with its estimators once they are built. Python keeps it for the
/// next.
class Estimation {
 public:
  Estimation(const std::string& estimator, bool discrete, bool counts, bool each, double alphabet,
             std::vector<double> resolution, std::int64_t seed, std::string units,
             std::int64_t permutations)
      : estimators_(std::make_shared<EstimatorList>(estimator.empty()
                                                        ? Node::list("estimate", {})
                                                        : parse_yaml_value(estimator, "estimate"),
                                                    option_names())),
        options_{discrete,         counts, each,           alphabet, std::move(resolution), seed,
                 std::move(units), false,  option_names(), {},       permutations} {}

  nb::list of_table(nb::handle view, bool with_error, nb::handle make_progress) const {
    DataTable table = table_from(view);
    const std::size_t width = table.columns.size();
    const bool brief = is_brief(table.rows() * width,
                                {std::ssize(table.columns[0].values), options_.each ? 1 : width},
                                std::ranges::all_of(table.columns, &Column::has_labels));
    nb::list found = as_answers(done({brief, with_error, view, make_progress},
                                     [table = std::move(table)](auto& list, auto& options) mutable {
                                       return estimate(list, std::move(table), options);
                                     }));
    last_dimension_ = options_.each ? 1 : width;
    return found;
  }

  nb::list of_tally(nb::handle view, bool with_error, nb::handle make_progress) const {
    std::vector<DataSample> samples;
    DataSample& sample = samples.emplace_back(sample_from(view));
    if (options_.alphabet > 0) sample.alphabet = options_.alphabet;
    const bool brief = is_brief(sample.tally->counts.size(), {}, true);
    return as_answers(done({brief, with_error, view, make_progress},
                           [samples = std::move(samples)](auto& list, auto& options) mutable {
                             return estimate(list, std::move(samples), options);
                           }));
  }

  nb::tuple of_batch(nb::handle view, std::size_t enough_cautions, bool with_error,
                     nb::handle make_progress) const {
    const auto array = nb::cast<Array<double, 3>>(view, false);
    const SampleBatch batch{{array.data(), array.size()}, array.shape(1), array.shape(2)};
    const bool brief =
        is_brief(array.size(), {static_cast<std::int64_t>(batch.n), batch.dimension}, false);
    BatchEstimates found =
        done({brief, with_error, view, make_progress}, [=](auto& list, auto& options) {
          return estimate_batch(list, batch, options, enough_cautions);
        });
    return nb::make_tuple(as_answers(found.examples), handed_over(std::move(found.kinds)),
                          handed_over(std::move(found.values)));
  }

  /// The table has the columns of x, then so many of y, and so many that are given.
  nb::list of_blocks(nb::handle view, std::size_t y, std::size_t given, bool with_error,
                     nb::handle make_progress) const {
    DataTable table = table_from(view);
    AxisBlocks blocks;
    for (std::size_t c = 0, width = table.columns.size(); c < width; ++c)
      (c + y + given < width ? blocks.x : c + given < width ? blocks.y : blocks.given).push_back(c);
    const bool brief = is_brief_comparison(table.columns);
    return as_answers(done({brief, with_error, view, make_progress},
                           [table = std::move(table), blocks](auto& list, auto& options) {
                             return mutual_information(list, table, blocks, options);
                           }));
  }

  nb::list of_samples(nb::handle p, nb::handle q, bool with_error, nb::handle make_progress) const {
    TwoSamples both = TwoSamples::of(table_from(p), table_from(q), {"p", "q"}, options_);
    const bool brief =
        !options_.counts && is_brief_comparison(std::span(both.table.columns).subspan(1));
    return as_answers(done({brief, with_error, nb::none(), make_progress},
                           [both = std::move(both)](auto& list, auto& options) mutable {
                             return divergence(list, std::move(both), options);
                           }));
  }

  nb::list of_law(nb::handle view, const std::string& law, bool with_error,
                  nb::handle make_progress) const {
    DataTable table = table_from(view);
    const bool brief = table.columns.size() <= few_dimensions && is_brief_comparison(table.columns);
    return as_answers(done({brief, with_error, view, make_progress},
                           [table = std::move(table), law](auto& list, auto& options) {
                             return divergence(list, table,
                                               read_sampler(parse_yaml_value(law, "q")), options);
                           }));
  }

 private:
  struct Job {
    bool is_brief;  // without its errors
    bool with_error;
    nb::handle data;  // from which the work borrows
    nb::handle make_progress;
  };

  /// For so many values in all, in samples of that shape at most.
  bool is_brief(std::size_t values, SampleShape shape, bool are_labels) const {
    if (values > brief_if_linear) return false;
    const bool is_small = values <= brief_if_quadratic;
    const std::size_t d = shape.dimension;
    if (are_labels || options_.discrete || options_.counts ||
        (is_small && (d <= few_dimensions || d == last_dimension_)))
      return true;
    try {
      const EstimatorPtr estimator = estimators_->for_entropy(false, d)[0].for_size(shape.n);
      const Needs needs = estimator->needs();
      return estimator->of_counts() || (d == 1 ? needs.density : is_small && needs.neighbours > 0);
    } catch (const InputError&) {
      return false;  // the estimate says why, unless the data have a worse fault
    }
  }

  bool is_brief_comparison(std::span<const Column> columns) const {
    const bool is_linear =
        columns.size() <= 2 || std::ranges::all_of(columns, &Column::holds_labels);
    return options_.permutations == 0 && columns.size() * columns[0].values.size() <=
                                             (is_linear ? brief_if_linear : brief_if_quadratic);
  }

  /// The result of `work`. Unless it is brief it runs in the background.
  template <class Work>
  std::invoke_result_t<Work&, const EstimatorList&, const EstimateOptions&> done(const Job& job,
                                                                                 Work work) const {
    if (job.is_brief && !job.with_error) {
      decltype(work(*estimators_, options_)) found;
      without_gil([&] { found = work(*estimators_, options_); });
      return found;
    }
    const Stages stages("checking the data");
    const auto options = std::make_shared<EstimateOptions>(options_);
    options->with_error = job.with_error;
    if (job.with_error) options->permutations = 0;  // Python has the p-value from its first call
    options->on_progress = [stages](const std::string& stage) { stages.set(stage); };
    auto task = [work = std::move(work), estimators = estimators_, options]() mutable {
      return work(*estimators, std::as_const(*options));
    };
    try {
      return stages.shown_during(std::move(task), job.make_progress());
    } catch (const nb::python_error&) {
      keep_for_abandoned_work(job.data, options);
      throw;
    }
  }

  std::shared_ptr<const EstimatorList> estimators_;
  EstimateOptions options_;
  mutable std::size_t last_dimension_ = 0;  // for which any constant is known by now
};

}  // namespace

void bind_estimates(nb::module_& module) {
  nb::class_<Estimation>(module, "Estimation")
      .def(nb::init<const std::string&, bool, bool, bool, double, std::vector<double>, std::int64_t,
                    std::string, std::int64_t>())
      .def("of_table", &Estimation::of_table)
      .def("of_tally", &Estimation::of_tally)
      .def("of_batch", &Estimation::of_batch)
      .def("of_blocks", &Estimation::of_blocks)
      .def("of_samples", &Estimation::of_samples)
      .def("of_law", &Estimation::of_law);
}

}  // namespace entrosim::python
