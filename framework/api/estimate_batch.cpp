#include "api/estimate_batch.hpp"

#include <set>

#include "api/answers.hpp"
#include "inference/quick_estimates.hpp"

namespace entrosim {
namespace {

/// A piece of a batch holds about so many values: enough to spread the cost of its first sample.
constexpr std::size_t values_in_a_piece = 65'536;
/// An estimate is compared with so many of the latest examples.
constexpr std::ptrdiff_t examples_compared = 4;

/// Estimates that have standard errors or posterior SDs never share an example.
bool differ_in_value_alone(const DataEstimate& a, const DataEstimate& b) {
  const auto rest = [](const DataEstimate& own) {
    return std::tie(own.n, own.rows_used, own.rows_skipped, own.reading, own.cautions, own.details,
                    own.group, own.label);
  };
  return std::isnan(a.posterior_sd) && rest(a) == rest(b);
}

void add_estimate(BatchEstimates& all, DataEstimate own, bool may_share) {
  const auto first =
      all.examples.end() - (may_share ? std::min(std::ssize(all.examples), examples_compared) : 0);
  const auto like = std::find_if(first, all.examples.end(), [&](const DataEstimate& example) {
    return differ_in_value_alone(own, example);
  });
  all.values.push_back(own.value);
  all.kinds.push_back(static_cast<std::uint32_t>(like - all.examples.begin()));
  if (like == all.examples.end()) all.examples.push_back(std::move(own));
}

/// Of all the samples, one of which had those estimates. Empty if there are none.
std::vector<QuickEstimate> quick_estimates(const EstimatorList& estimators,
                                           const SampleBatch& piece,
                                           std::span<const DataEstimate> of_one,
                                           const EstimateOptions& options, double far) {
  if (piece.size() == 1 || piece.dimension > 1 || of_one.size() > 1 || !of_one[0].details.empty() ||
      !std::isnan(of_one[0].posterior_sd) || of_one[0].rows_skipped > 0 || options.with_error ||
      !options.resolution.empty() || (estimators.is_default() && options.alphabet > 0))
    return {};
  const Requested asked = estimators.for_entropy(of_one[0].discrete, 1)[0];
  if (of_one[0].discrete) return quick_from_symbols(asked, piece.coordinates, piece.n, options);
  return quick_from_measurements(*asked.for_sizes(piece.n, 0), piece.coordinates, piece.n, far);
}

/// The one column of a sample does not name it: its place in the batch does.
std::vector<DataEstimate> estimate_in_full(const EstimatorList& estimators, DataTable sample,
                                           const EstimateOptions& options) {
  const bool is_one_column = sample.columns.size() == 1;
  std::vector<DataEstimate> found = estimate_among_others(estimators, std::move(sample), options);
  if (!is_one_column) return found;
  for (DataEstimate& own : found) own.group.clear();
  return found;
}

/// The first sample of each likeness is estimated in full, and gives the example for the others.
BatchEstimates estimate_piece(const EstimatorList& estimators, const SampleBatch& piece,
                              const EstimateOptions& options, std::size_t enough_cautions) {
  BatchEstimates all;
  std::vector<QuickEstimate> quick;
  std::map<std::pair<double, double>, std::uint32_t> kinds;  // by likeness
  std::set<std::string> told;
  bool has_value = false;
  bool has_enough = false;
  double per_nat = 1;
  for (std::size_t i = 0, size = piece.size(); i < size; ++i) {
    const auto is_quick = [&] { return !quick.empty() && !std::isnan(quick[i].value); };
    if (const auto kind = is_quick() ? kinds.find(quick[i].likeness) : kinds.end();
        kind != kinds.end()) {
      all.values.push_back(quick[i].value * per_nat);
      all.kinds.push_back(kind->second);
      continue;
    }
    std::vector<DataEstimate> found =
        estimate_in_full(estimators, DataTable::borrowing(piece[i], piece.dimension), options);
    if (!has_value && found[0].known()) {
      has_value = true;
      per_nat = EstimateOptions::per_nat(found[0].unit);
      quick = quick_estimates(estimators, piece, found, options, threshold::far);
    }
    if (!has_enough && !found[0].discrete && !quick.empty()) {
      told.insert(found[0].cautions.begin(), found[0].cautions.end());
      has_enough = told.size() >= enough_cautions;
      if (has_enough) quick = quick_estimates(estimators, piece, found, options, infinity);
    }
    for (DataEstimate& own : found) add_estimate(all, std::move(own), !options.with_error);
    const bool may_be_far = has_enough && !all.examples[all.kinds.back()].cautions.empty();
    if (is_quick() && !may_be_far) kinds.emplace(quick[i].likeness, all.kinds.back());
  }
  return all;
}

}  // namespace

BatchEstimates estimate_batch(const EstimatorList& estimators, const SampleBatch& batch,
                              const EstimateOptions& options, std::size_t enough_cautions) {
  const std::size_t values = batch.n * batch.dimension;
  // Errors take a hundred times as long as the estimate.
  const std::size_t size =
      options.with_error ? 1 : std::max<std::size_t>(values_in_a_piece / values / 8 * 8, 1);
  std::vector<BatchEstimates> pieces((batch.size() + size - 1) / size);
  const auto estimate_from = [&](std::size_t first, const EstimateOptions& in_turn) {
    pieces[first / size] =
        estimate_piece(estimators, batch.part(first, size), in_turn, enough_cautions);
  };
  for_each_piece({batch.size(), size, values}, options, estimate_from);
  BatchEstimates all;
  for (BatchEstimates& piece : pieces) {
    for (std::uint32_t& kind : piece.kinds) kind += static_cast<std::uint32_t>(all.examples.size());
    all.values.insert(all.values.end(), piece.values.begin(), piece.values.end());
    all.kinds.insert(all.kinds.end(), piece.kinds.begin(), piece.kinds.end());
    std::ranges::move(piece.examples, std::back_inserter(all.examples));
  }
  if (!all.examples.empty() && std::ranges::none_of(all.examples, &DataEstimate::known))
    throw InputError("every sample of the batch is refused. " + all.examples[0].cautions.back());
  return all;
}

}  // namespace entrosim
