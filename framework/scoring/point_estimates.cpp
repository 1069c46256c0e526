#include "scoring/point_estimates.hpp"

#include "estimators/divergences/against_known.hpp"
#include "estimators/supplied.hpp"
#include "scoring/images.hpp"

namespace entrosim {
namespace {

class PointEstimates : public BlockEstimates {
 public:
  explicit PointEstimates(const PointDraws& draws) : draws_(draws), reader_(draws) {}

  void compute(Block block, Estimators estimators) override {
    const int batch = draws_.batch_size();
    start(block, estimators, batch);  // the last batch is computed whole
    // A supplied function gets the whole block in one call. A supplied law has drawn it so.
    const std::span<const double> drawn = reader_.supplied(block);
    const bool gathers = drawn.empty() && std::ranges::any_of(estimators, is_supplied);
    if (drawn.empty() || std::ranges::any_of(estimators, is_built_in)) {
      for (int i = 0; i < block.size; i += batch)
        compute_batch({block.first + i, std::min(batch, block.size - i)},
                      static_cast<std::size_t>(i), estimators, gathers);
    }
    const auto [n, d] = draws_.shape();
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      if (!is_supplied(estimators[e])) continue;
      estimators[e]->supplied()->function.call({gathers ? gathered_ : drawn, d},
                                               static_cast<std::size_t>(n),
                                               std::span(columns_[e].estimates).first(size_));
    }
  }

 protected:
  const PointDraws& draws_;
  PointDraws::Reader reader_;

 private:
  /// The batch begins at the place `offset` of the columns.
  void compute_batch(Block batch, std::size_t offset, Estimators estimators, bool gathers) {
    SortedBatch* const sorted = reader_.sorted_batch(batch.first);
    const SampleGroup samples = reader_.batch_around(batch.first);
    one_by_one_.clear();
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      if (!is_built_in(estimators[e])) continue;
      const bool is_done = sorted ? put_sorted(*estimators[e], *sorted, columns_[e], offset)
                                  : put_each(*estimators[e], samples, columns_[e], offset);
      if (!is_done) one_by_one_.push_back(e);
    }
    if (samples.count > 1 && !gathers && one_by_one_.empty()) return;
    for (int i = 0; i < batch.size; ++i, ++offset) {
      reader_.draw(batch.first + i, observation_);
      for (const std::size_t e : one_by_one_) columns_[e].put(offset, *estimators[e], observation_);
      if (!gathers) continue;
      const std::span<const double> own = observation_.sample().points().coordinates;
      gathered_.insert(gathered_.end(), own.begin(), own.end());
    }
  }

  /// False if the estimator has no form for a sorted batch.
  static bool put_sorted(const Estimator& estimator, SortedBatch& samples, Column& column,
                         std::size_t offset) {
    if (column.sds.empty())
      return estimator.apply_to_batch(samples, {&column.estimates[offset], samples.count()});
    BatchCounts* const counts = samples.counts(*estimator.binning());
    for (std::uint32_t r = 0; counts && r < samples.count(); ++r)
      column.put(offset + r, *estimator.of_counts(), counts->of(r));
    return counts != nullptr;
  }

  /// For samples that are not sorted. False if they have to be taken one by one.
  bool put_each(const Estimator& estimator, const SampleGroup& samples, Column& column,
                std::size_t offset) try {
    if (samples.count == 1) return false;
    const CountEstimator* const formula = estimator.of_counts();
    if (!formula)
      return estimator.apply_to_each(samples, {}, {&column.estimates[offset], samples.count});
    if (formula->binning()->by_distinct_points()) return false;
    for (const Counts& counts : formula->binning()->count_each(samples, bins_))
      column.put(offset++, *formula, counts);
    return true;
  } catch (const ValueError&) {
    return false;
  }

  Binning::Workspace bins_;
  std::vector<std::size_t> one_by_one_;  // the estimators that took no batch
};

class EstimatesAgainstKnown final : public PointEstimates {
 public:
  using PointEstimates::PointEstimates;

  void compute(Block block, Estimators estimators) override {
    std::vector<const Estimator*> of_entropy(estimators.size());
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      const auto* const own = dynamic_cast<const AgainstKnown*>(estimators[e]);
      if (!own) continue;
      of_entropy[e] = own->of_entropy.get();
      if (!images_) reader_ = PointDraws::Reader(draws_, &images_.emplace(own->to_unit_cube));
    }
    reader_.forget();
    PointEstimates::compute(block, of_entropy);
    if (!images_) return;
    for (Column& column : columns_) {
      for (double& entropy : column.estimates) entropy = 0 - entropy;
    }
    PointDraws::Reader of_points(draws_);
    for (const std::int64_t realization : images_->take_extreme()) {
      const auto place = static_cast<std::size_t>(realization - block.first);
      if (place >= size_) continue;  // it was only drawn together with these
      of_points.draw(realization, observation_);
      for (std::size_t e = 0; e < estimators.size(); ++e) {
        if (of_entropy[e])
          columns_[e].estimates[place] = estimators[e]->apply_or_fail(observation_);
      }
    }
  }

 private:
  std::optional<Images> images_;
};

}  // namespace

std::unique_ptr<BlockEstimates> entropy_estimates(const PointDraws& draws) {
  return std::make_unique<PointEstimates>(draws);
}

std::unique_ptr<BlockEstimates> estimates_against_known(const PointDraws& draws) {
  return std::make_unique<EstimatesAgainstKnown>(draws);
}

}  // namespace entrosim
