#include "api/answers.hpp"

#include <fmt/format.h>

#include <chrono>
#include <mutex>

#include "core/interruption.hpp"
#include "engine/threads.hpp"

namespace entrosim {
namespace {

using namespace std::chrono_literals;

/// Starting and ending threads takes about a hundredth of this.
constexpr auto work_for_threads = 20ms;
/// Larger samples are taken one at a time, for the sake of memory.
constexpr std::size_t most_values_side_by_side = 2'000'000;
/// A sample of so many values takes a millisecond or more, so that its stages are worth telling.
constexpr std::size_t fewest_values_for_stages = 100'000;

}  // namespace

void check_options(const EstimateOptions& options) {
  const OptionNames& names = options.names;
  if (options.units != "nats" && options.units != "bits")
    throw InputError(fmt::format("units cannot be '{}'; use nats or bits", options.units));
  if (!std::ranges::all_of(options.resolution, [](double r) { return r >= 0 && r < infinity; })) {
    throw InputError(
        fmt::format("{} cannot be negative or infinite; give the step that the data were rounded "
                    "to, such as 0.1",
                    names.option("resolution")));
  }
  if (!(options.alphabet >= 0 && options.alphabet <= 1e15) ||
      options.alphabet != std::floor(options.alphabet)) {
    throw InputError(fmt::format("{} cannot be {}; give the number of possible symbols, up to 1e15",
                                 names.option("alphabet"), options.alphabet));
  }
}

void refuse_resolution(const EstimateOptions& options) {
  if (std::ranges::any_of(options.resolution, [](double r) { return r > 0; })) {
    throw InputError(
        fmt::format("{} is for measurements, and these data are labels or counts; leave it out",
                    options.names.option("resolution")));
  }
}

Requested as_requested(const Estimator& estimator, std::size_t dimension) {
  return {[&estimator, dimension](std::size_t n, std::size_t /*m*/) {
    estimator.check({static_cast<std::int64_t>(n), dimension});
    return borrowed(estimator);
  }};
}

Heading::Heading(const DataSample& sample)
    : group(sample.group),
      columns(sample.names),
      rows(static_cast<std::int64_t>(sample.rows())),
      skipped(sample.skipped),
      discrete(sample.is_discrete()) {}

std::vector<DataEstimate> Heading::completed(std::vector<DataEstimate> found,
                                             std::span<const Requested> asked,
                                             const EstimateOptions& options) const {
  for (std::size_t i = 0; DataEstimate & own : found) {
    own.group = group;
    own.label = asked[i++].label;
    own.columns = columns;
    own.rows_used = rows;
    own.rows_skipped = skipped;
    if (own.unit.empty() || options.units == "nats") continue;
    own.unit = options.units;
    own.Estimate::operator=(own.scaled(EstimateOptions::per_nat(own.unit)));
    own.posterior_sd *= EstimateOptions::per_nat(own.unit);
  }
  return found;
}

std::vector<DataEstimate> Heading::refusals(std::string reason,
                                            std::span<const Requested> asked) const {
  // Where an estimator was typed is no part of the reason why one sample has no estimate.
  for (const Requested& own : asked) {
    const std::string place = own.where().prefix();
    if (reason.starts_with(place)) reason.erase(0, place.size());
  }
  DataEstimate refused;
  refused.discrete = discrete;
  refused.refuse(reason);
  return completed(std::vector(asked.size(), refused), asked, {});
}

void for_each_piece(const SamplePieces& pieces, const EstimateOptions& options,
                    const std::function<void(std::size_t, const EstimateOptions&)>& estimate) {
  if (pieces.samples == 1) return estimate(0, options);
  const std::size_t size = pieces.samples_in_a_piece;
  const bool are_large = pieces.most_values >= fewest_values_for_stages;
  std::mutex telling;
  std::size_t begun = 0;
  const auto tell = [&](const std::string& stage) {
    const std::scoped_lock lock(telling);
    if (stage.empty()) begun = std::min(begun + size, pieces.samples);
    if (!options.on_progress) return;
    options.announce(fmt::format("sample {} of {}{}{}", begun, pieces.samples,
                                 stage.empty() ? "" : ": ", stage));
  };
  EstimateOptions in_turn = options;
  in_turn.on_progress = nullptr;
  if (are_large) in_turn.on_progress = tell;
  const auto estimate_piece = [&](std::size_t piece) {
    check_interruption();
    tell("");
    estimate(piece * size, in_turn);
  };

  // Small pieces show by their own pace whether the rest is worth threads.
  const std::size_t count = (pieces.samples + size - 1) / size;
  const auto start = std::chrono::steady_clock::now();
  const auto threads_pay = [&](std::size_t done) {
    if (done + 1 == count || pieces.most_values > most_values_side_by_side) return false;
    return are_large || (std::chrono::steady_clock::now() - start) * (count - done) >
                            work_for_threads * std::max<std::size_t>(done, 1);
  };
  std::size_t done = 0;
  while (done < count && !threads_pay(done)) estimate_piece(done++);
  if (done < count)
    Threads().for_each(count - done, [&](std::size_t i) { estimate_piece(done + i); });
}

std::vector<DataEstimate> answers_of_each(std::span<const std::size_t> values,
                                          const EstimateOptions& options, const Answerer& answer) {
  if (values.empty()) throw InputError("the data have no rows; give some");
  if (values.size() == 1) return answer(0, options);
  std::vector<std::vector<DataEstimate>> found(values.size());
  for_each_piece(
      {values.size(), 1, std::ranges::max(values)}, options,
      [&](std::size_t i, const EstimateOptions& in_turn) { found[i] = answer(i, in_turn); });
  std::vector<DataEstimate> all;
  for (std::vector<DataEstimate>& own : found) std::ranges::move(own, std::back_inserter(all));
  if (std::ranges::none_of(all, &DataEstimate::known))
    throw InputError(fmt::format("every sample is refused, the first being '{}'. {}", all[0].group,
                                 all[0].cautions[0]));
  return all;
}

std::vector<DataEstimate> with_reading(std::span<const std::string> phrases,
                                       std::vector<DataEstimate> estimates) {
  for (DataEstimate& own : estimates)
    own.reading.insert(own.reading.begin(), phrases.begin(), phrases.end());
  return estimates;
}

}  // namespace entrosim
