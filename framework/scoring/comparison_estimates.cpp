#include "scoring/comparison_estimates.hpp"

#include "random/uniforms.hpp"

namespace entrosim {
namespace {

class ComparisonEstimates final : public BlockEstimates {
 public:
  explicit ComparisonEstimates(SampleReader reader) : reader_(std::move(reader)) {}

  void compute(Block block, Estimators estimators) override {
    start(block, estimators);
    of_atoms_.resize(estimators.size());
    std::vector<const Estimator*> from_points(estimators.begin(), estimators.end());
    std::vector<std::size_t> from_counts;
    for (std::size_t e = 0; reader_.has_counts() && e < estimators.size(); ++e) {
      const auto* const own = dynamic_cast<const FromCells*>(estimators[e]);
      if (!own) continue;
      if (!of_atoms_[e])
        of_atoms_[e] =
            own->of_atoms(reader_.p.draws->counts->atoms(),
                          reader_.q ? reader_.q->draws->counts->atoms() : PointSet{{}, 1});
      from_counts.push_back(e);
      from_points[e] = nullptr;
    }
    const bool takes_points =
        !reader_.has_counts() || std::ranges::any_of(from_points, std::identity());
    if (!takes_points || !from_counts.empty()) compute_from_counts(block, from_counts);
    if (!takes_points) return;
    std::size_t batch_end = 0;
    compute_from_points(block, from_points, [&](std::int64_t realization) {
      const auto i = static_cast<std::size_t>(realization - block.first);
      if (i == batch_end) batch_end = compute_batch(block, i, from_points);
      bool is_needed = std::ranges::none_of(from_points, std::identity());  // by the pilot
      for (std::size_t e = 0; e < from_points.size(); ++e)
        is_needed |= from_points[e] && std::isnan(columns_[e].estimates[i]);
      if (is_needed) reader_.draw(realization, observation_);
    });
  }

 private:
  /// Whether both laws are drawn as points, in batches of the same several samples.
  bool has_batches() const {
    const auto& [p, q] = reader_;
    const int batch = p.draws->points.batch_size();
    return batch > 1 && !p.counts && (!q || (!q->counts && q->draws->points.batch_size() == batch));
  }

  /// Offers the estimators the batch that holds sample i of the block, and returns where it ends.
  std::size_t compute_batch(Block block, std::size_t i, Estimators estimators) {
    if (!has_batches()) return size_;
    const std::int64_t realization = block.first + static_cast<std::int64_t>(i);
    const SampleGroup p = reader_.p.points.batch_around(realization);
    const SampleGroup q = reader_.q ? reader_.q->points.batch_around(realization) : SampleGroup{};
    const std::size_t place = static_cast<std::size_t>(realization) % p.count;
    const std::size_t taken = std::min(p.count - place, size_ - i);
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      std::array<double, most_interleaved> found;  // it is written before it is read
      if (estimators[e] && estimators[e]->apply_to_each(p, q, std::span(found).first(p.count)))
        std::copy_n(&found[place], taken, &columns_[e].estimates[i]);
    }
    return i + taken;
  }

  void compute_from_counts(Block block, std::span<const std::size_t> estimators) {
    for (std::size_t i = 0; i < size_; ++i) {
      const auto [p, q] = reader_.counts(block.first + static_cast<std::int64_t>(i));
      for (const std::size_t e : estimators) {
        try {
          columns_[e].estimates[i] = of_atoms_[e](p, q);
        } catch (const ValueError&) {
          columns_[e].estimates[i] = missing;
        }
      }
    }
  }

  SampleReader reader_;
  std::vector<FromCells::OfAtoms> of_atoms_;  // by estimator
};

}  // namespace

Draws::Draws(const CommonSettings& settings, const Named<Sampler>& law, std::int64_t n)
    : points(settings, law, n) {
  if (law->is_discrete() && law->as_distribution()) counts.emplace(settings, law, n);
}

SampleReader::Side::Side(const Draws& draws) : draws(&draws), points(draws.points) {
  if (draws.counts) counts.emplace(draws.counts->sampler());
}

void SampleReader::draw(std::int64_t realization, Observation& observation) {
  const auto draw_side = [&](Side& side, auto& target) {
    if (!side.counts) return side.points.draw(realization, target);
    side.draws->counts->spread(side.counts->occupied(realization), realization, target);
  };
  draw_side(p, observation);
  if (q) draw_side(*q, observation.second());
}

std::pair<CellTable::Rows, CellTable::Rows> SampleReader::counts(std::int64_t realization) {
  return {p.counts->occupied(realization),
          q ? q->counts->occupied(realization) : CellTable::Rows{}};
}

std::unique_ptr<BlockEstimates> comparison_estimates(SampleReader reader) {
  return std::make_unique<ComparisonEstimates>(std::move(reader));
}

}  // namespace entrosim
