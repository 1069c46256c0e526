#include "scoring/count_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "core/lists.hpp"
#include "estimators/from_cells.hpp"
#include "random/shuffle.hpp"
#include "scoring/point_draws.hpp"

namespace entrosim {
namespace {

bool takes_counts(const Estimator* own) { return own && !CountDraws::needs_points(*own); }

class CountEstimates final : public BlockEstimates {
 public:
  explicit CountEstimates(const CountDraws& draws) : draws_(&draws), sampler_(draws.sampler()) {}

  void compute(Block block, Estimators estimators) override {
    start(block, estimators);
    const auto from_points =
        mapped(estimators, [](const Estimator* own) { return takes_counts(own) ? nullptr : own; });
    const bool takes_points = std::ranges::any_of(from_points, std::identity());
    if (!takes_points || std::ranges::any_of(estimators, takes_counts))
      compute_from_counts(block, estimators);
    if (!takes_points) return;
    compute_from_points(block, from_points, [&](std::int64_t realization) {
      draws_->spread(sampler_.occupied(realization), realization, observation_);
    });
  }

 private:
  /// With two symbols one count is the whole sample, and the same few recur.
  struct Known {
    std::int64_t count = -1;
    Posterior estimate{};
  };
  struct Formula {
    const CountEstimator* estimator;
    SymbolBins* bins;  // null if it counts the symbols themselves
    Column* column;
    std::span<Known> known;  // by the count's last bits
  };

  void compute_from_counts(Block block, Estimators estimators) {
    constexpr double most_known = 8192;
    Counts symbols = draws_->counts_of({});
    // A run of one block would not repay the table.
    const bool recurs = symbols.bins == 2 && block.first > 0;
    formulas_.clear();
    known_.resize(estimators.size());
    for (std::size_t e = 0; e < estimators.size(); ++e) {
      if (!takes_counts(estimators[e])) continue;
      const Binning* const binning = estimators[e]->binning().get();
      SymbolBins* bins = nullptr;
      if (!binning->by_distinct_points()) {
        if (!bins_.contains(binning)) bins_.emplace(binning, draws_->bins_by(*binning));
        bins = &bins_.at(binning);
      }
      if (recurs)
        known_[e].resize(
            std::bit_ceil(static_cast<std::size_t>(std::min(symbols.n + 1, most_known))));
      formulas_.push_back({estimators[e]->of_counts(), bins, &columns_[e], known_[e]});
    }
    if (recurs) return compute_for_two_symbols(block);
    Counts binned = symbols;
    for (int i = 0; i < block.size; ++i) {
      symbols.occupied = sampler_.occupied(block.first + i);
      const SymbolBins* counted = nullptr;
      for (const auto& [estimator, bins, column, known] : formulas_) {
        if (bins && std::exchange(counted, bins) != bins)
          binned = bins->count(symbols.n, symbols.occupied);
        column->put(static_cast<std::size_t>(i), *estimator, bins ? binned : symbols);
      }
    }
  }

  void compute_for_two_symbols(Block block) {
    for (int i = 0; i < block.size; ++i) {
      const std::span<const Occupied> occupied = sampler_.occupied(block.first + i);
      const std::int64_t count =
          occupied[0].bin == 0 ? occupied[0].count : draws_->shape().n - occupied[0].count;
      for (const auto& [estimator, bins, column, known] : formulas_) {
        Known& own = known[static_cast<std::size_t>(count) & (known.size() - 1)];
        if (own.count != count) {
          const Counts symbols = draws_->counts_of(occupied);
          own = {count,
                 estimator->posterior_or_fail(bins ? bins->count(symbols.n, occupied) : symbols)};
        }
        column->put(static_cast<std::size_t>(i), own.estimate);
      }
    }
  }

  const CountDraws* draws_;
  Multinomial::Sampler sampler_;
  std::vector<std::vector<Known>> known_;  // by estimator
  std::vector<Formula> formulas_;
  std::map<const Binning*, SymbolBins> bins_;
};

}  // namespace

CountDraws::CountDraws(const CommonSettings& settings, const Named<Sampler>& law, std::int64_t n)
    : law_(&*law),
      atoms_(law->as_distribution()->atoms()),
      shape_{n, law->dimension()},
      multinomial_(n, atoms_->probabilities),
      counts_stream_(
          fmt::format("{}; distribution={}; n={}; counts", settings.seed, law.identity, n)),
      order_stream_(
          fmt::format("{}; distribution={}; n={}; order", settings.seed, law.identity, n)) {}

bool CountDraws::needs_points(const Estimator& estimator) {
  if (dynamic_cast<const FromCells*>(&estimator)) return false;
  return !estimator.of_counts() || estimator.binning()->depends_on_sample() ||
         estimator.binning()->has_widths();
}

Workload CountDraws::workload() const {
  const double n = as_real(shape_.n);
  return {std::min(n, as_real(atoms_->probabilities.size())), multinomial_.bytes(),
          multinomial_.block_size(), rare_points_among(n, *law_)};
}

Counts CountDraws::counts_of(std::span<const Occupied> occupied) const {
  const std::size_t symbols = atoms_->probabilities.size();
  const auto& zeros = log_widths_.get([&] { return std::vector<double>(symbols); });
  return {as_real(shape_.n), occupied, zeros, alphabet_of(law_->as_distribution()), 0, false};
}

template <class Target>
void CountDraws::spread(std::span<const Occupied> occupied, std::int64_t realization,
                        Target& target) const {
  const auto n = static_cast<std::size_t>(shape_.n);
  const std::size_t d = shape_.dimension;
  std::vector<std::uint32_t> symbols;
  symbols.reserve(n);
  for (const auto [symbol, count] : occupied)
    symbols.insert(symbols.end(), static_cast<std::size_t>(count), symbol);
  RandomEngine engine(order_stream_, realization);
  shuffle(symbols, engine);
  const std::span<double> points = target.reset(n, d);
  for (std::size_t axis = 0; axis < d; ++axis) {
    for (std::size_t i = 0; i < n; ++i)
      points[i * d + axis] = atoms_->points[symbols[i] * d + axis];
  }
}

template void CountDraws::spread(std::span<const Occupied>, std::int64_t, Observation&) const;
template void CountDraws::spread(std::span<const Occupied>, std::int64_t, Sample&) const;

std::unique_ptr<BlockEstimates> estimates_from_counts(const CountDraws& draws) {
  return std::make_unique<CountEstimates>(draws);
}

}  // namespace entrosim
