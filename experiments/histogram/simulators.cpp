#include "histogram/simulators.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "histogram/omega.hpp"
#include "histogram/scores.hpp"
#include "information/union_sampler.hpp"

namespace entrosim::histogram {
namespace {

class CountsSimulator final : public Simulator {
 public:
  explicit CountsSimulator(const HistogramCell& cell)
      : cell_(&cell),
        model_(&cell.model()),
        by_bin_(Multinomial::draws_by_bin(model_->n, model_->size())),
        sampler_(cell.multinomial(), cell.stream("counts")),
        estimates_(cell.rivals().size()) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    const auto size = static_cast<std::size_t>(block.size);
    sampler_.draw(block.first, block.size);
    if (by_bin_) {
      scores_.resize(sampler_.counts(0).size());
      score_block(*model_, sampler_.counts(0).data(), cell_->deviances(), scores_);
    }
    visit_realizations(block, tallies);

    const auto errors = std::span<const double>(scores_.error).first(size);
    if (Tally* tally = tallies[part::plugin]) {
      tally->count(block.size);
      tally->add_to(variable::error, errors);
      tally->add_to(variable::minus_kl, std::span(scores_.minus_kl).first(size));
      tally->add_to(variable::chi4, std::span(scores_.chi4).first(size));
    }
    tally_etas(errors, tallies.subspan(part::first_eta));
  }

 private:
  /// The work that needs a realization's counts side by side.
  void visit_realizations(Block block, std::span<Tally* const> tallies) {
    const std::vector<Rival>& rivals = cell_->rivals();
    const auto wanted = [&](const Rival& rival) {
      return rival.part != part::plugin && tallies[rival.part];
    };
    if (by_bin_ && std::ranges::none_of(rivals, wanted)) return;
    if (!by_bin_) scores_.resize(static_cast<std::size_t>(block.size));
    for (std::size_t i = 0; i < static_cast<std::size_t>(block.size); ++i) {
      const std::span<const Occupied> occupied = sampler_.occupied(static_cast<int>(i));
      if (!by_bin_) {
        const Score score = score_of(*model_, occupied);
        scores_.error[i] = score.error;
        scores_.minus_kl[i] = score.minus_kl;
        scores_.chi4[i] = score.chi4;
        scores_.level[i] = score.level;
      }
      for (std::size_t r = 0; r < rivals.size(); ++r) {
        if (wanted(rivals[r]))
          estimates_[r].push_back(rivals[r].estimator->estimate(cell_->counts_of(occupied)) -
                                  rivals[r].projected);
      }
    }
    for (std::size_t r = 0; r < rivals.size(); ++r) {
      if (wanted(rivals[r])) tallies[rivals[r].part]->add(estimates_[r], block.first);
      estimates_[r].clear();
    }
  }

  /// Each η has sums of its own, so that its bits do not depend on the rest of the grid.
  void tally_etas(std::span<const double> errors, std::span<Tally* const> tallies) {
    const std::vector<double>& etas = cell_->settings().etas;
    const auto size = std::ssize(errors);
    SelectedSums inside{{}, 0};
    for (std::size_t e = 0; e < etas.size(); ++e) {
      if (!tallies[e]) continue;
      if (inside.selected < size)
        inside = power_sums_up_to(errors, scores_.level, etas[e]);  // Ω grows with η
      tallies[e]->count(size);
      tallies[e]->increase(0, size - inside.selected);
      if (inside.selected == 0 || !loses_digits(inside.sums, errors.size())) {
        tallies[e]->add_to(0, inside.sums);
        continue;
      }
      restricted_.assign(errors.begin(), errors.end());
      for (std::size_t i = 0; i < errors.size(); ++i)
        restricted_[i] *= scores_.level[i] <= etas[e] ? 1 : 0;
      tallies[e]->add_to(0, restricted_);
    }
  }

  const HistogramCell* cell_;
  const Model* model_;
  bool by_bin_;
  Multinomial::Sampler sampler_;
  Scores scores_;
  std::vector<double> restricted_;
  std::vector<std::vector<double>> estimates_;  // of each rival
};

class ImportanceSimulator final : public Simulator {
 public:
  explicit ImportanceSimulator(const HistogramCell& cell)
      : cell_(&cell), samplers_(cell.settings().etas.size()) {}

  void run(Block block, std::span<Tally* const> tallies) override {
    for (std::size_t e = 0; e < tallies.size(); ++e) {
      if (!tallies[e]) continue;
      const double eta = cell_->settings().etas[e];
      const UnionSampler& sampler = samplers_[e].get([&] {
        return UnionSampler(omega_limits(cell_->model().n, cell_->model().bins.probabilities, eta));
      });
      const Stream stream = cell_->stream("importance; eta=" + number_text(eta));
      scores_.clear();
      for (int i = 0; i < block.size; ++i)
        scores_.push_back(sampler.score(stream, block.first + i));
      tallies[e]->add(scores_, block.first);
    }
  }

 private:
  const HistogramCell* cell_;
  std::vector<Lazy<UnionSampler>> samplers_;
  std::vector<double> scores_;
};

}  // namespace

std::unique_ptr<Simulator> make_counts_simulator(const HistogramCell& cell) {
  return std::make_unique<CountsSimulator>(cell);
}

std::unique_ptr<Simulator> make_importance_simulator(const HistogramCell& cell) {
  return std::make_unique<ImportanceSimulator>(cell);
}

}  // namespace entrosim::histogram
