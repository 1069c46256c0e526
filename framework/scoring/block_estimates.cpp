#include "scoring/block_estimates.hpp"

#include "estimators/supplied.hpp"

namespace entrosim {

void BlockEstimates::Column::put(std::size_t i, const Estimator& estimator,
                                 Observation& observation) try {
  if (sds.empty()) return put(i, {estimator.apply_or_fail(observation)});
  put(i, *estimator.of_counts(), observation.counts(estimator.binning()));
} catch (const ValueError&) {  // the points could not be put in bins
  put(i, {missing, missing});
}

void BlockEstimates::start(Block block, Estimators estimators, int spare) {
  size_ = static_cast<std::size_t>(block.size);
  gathered_.clear();
  columns_.resize(estimators.size());
  for (std::size_t e = 0; e < estimators.size(); ++e) {
    auto& [estimates, sds] = columns_[e];
    estimates.assign(size_ + static_cast<std::size_t>(spare), missing);
    if (!estimators[e]) continue;
    sds.resize(is_bayesian(*estimators[e]) ? estimates.size() : 0);
    const Needs needs = estimators[e]->needs();
    observation_.sample().expect_neighbours(needs.neighbours, needs.norm);
  }
}

void BlockEstimates::compute_from_points(Block block, Estimators estimators,
                                         const std::function<void(std::int64_t)>& draw) {
  constexpr std::size_t most_gathered = 1 << 16;  // a whole block of large samples would not fit
  const auto supplied = std::ranges::find_if(estimators, is_supplied);
  for (std::size_t i = 0, first = 0; i < size_; ++i) {
    draw(block.first + static_cast<std::int64_t>(i));
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      if (is_built_in(estimators[e]) && std::isnan(columns_[e].estimates[i]))
        columns_[e].put(i, *estimators[e], observation_);
    }
    if (supplied == estimators.end()) continue;
    const std::size_t n = (*supplied)->supplied()->append(observation_, gathered_);
    if (gathered_.size() < most_gathered && i + 1 < size_) continue;
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      if (!is_supplied(estimators[e])) continue;
      estimators[e]->supplied()->function.call(
          {gathered_, observation_.sample().dimension()}, n,
          std::span(columns_[e].estimates).subspan(first, i + 1 - first));
    }
    gathered_.clear();
    first = i + 1;
  }
}

}  // namespace entrosim
