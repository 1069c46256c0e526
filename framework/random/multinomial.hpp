#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/aligned.hpp"
#include "core/lazy.hpp"
#include "core/numbers.hpp"
#include "random/alias.hpp"
#include "random/binomial_batch.hpp"
#include "random/binomial_table.hpp"
#include "random/equal_bins.hpp"

namespace entrosim {

struct Occupied {
  std::uint32_t bin;
  std::int64_t count;
};

/// Multinomial counts at a cost of O(min(D, n)) a realization, for n points and D bins.
///
/// A bin that expects a point or two has a *row*: its counts over a batch of realizations. The
/// other bins, if they are many, share one row, the *pool*, whose points then draw their bins one
/// by one. Rows are in descending order of probability, and come from halving: at first row 0 holds
/// all n points, and for m = 1, 2, 4, … row i < m gives a binomial share of its points to row
/// i + m. So row i then stands for all rows ≡ i (mod 2m), and no share is above ½. In a long run
/// the binomials come from tables, where those are small. Many bins of equal probability that are
/// mostly occupied all go in the pool, whose counts EqualBins then draws.
///
/// The method follows from n, p and the realization's index alone.
class Multinomial {
 public:
  /// In place of a row's bin.
  static constexpr std::uint32_t pool = UINT32_MAX;
  /// Tables are used only if (n + 1)·rows is at most this, so a function of the counts fits too.
  static constexpr std::int64_t most_table_entries = 1 << 20;

  /// The probabilities sum to 1, and outlive it. Those below 10⁻²⁹⁰ are taken as 0, and if all
  /// agree to 11 digits they may be taken as equal.
  Multinomial(std::int64_t n, std::span<const double> probabilities);

  /// These two build nothing, so that work can be planned cheaply. A block is whole batches.
  int block_size() const { return block_size_; }
  /// About the most memory that drawing takes, its tables included.
  double bytes() const { return 15e6 + 50 * as_real(probabilities_.size()) + 200 * as_real(rows_); }

  std::span<const std::uint32_t> bins_of_rows() const { return tree().bins; }
  bool is_pooled(std::size_t bin) const { return probabilities_[bin] < least_for_row_; }
  /// Tables pay only in a long run, so the realizations before this one draw directly.
  std::int64_t first_tabulated() const { return tree().first_tabulated; }
  /// Null unless it draws the counts.
  const EqualBins* equal_bins() const { return tree().equal_bins ? &*tree().equal_bins : nullptr; }

  class Sampler;

 private:
  struct Tree {
    std::vector<std::uint32_t> bins;
    std::vector<Split> splits;  // that make rows 1, 2, …
    std::vector<BinomialTable::Shape> shapes;
    std::int64_t first_tabulated = INT64_MAX;
    std::optional<AliasTable> bin_of_point;  // none if the pool is all the bins, equally likely
    std::optional<EqualBins> equal_bins;
    std::size_t pool_row = 0;
  };

  const Tree& tree() const;
  void plan_tables(Tree& tree, std::span<const double> reaching) const;
  const std::vector<BinomialTable>& tables() const;

  std::int64_t n_;
  std::span<const double> probabilities_;
  double least_for_row_;
  bool has_pool_;
  bool by_equal_bins_;
  std::size_t rows_;
  int block_size_;
  Lazy<Tree> tree_;
  Lazy<std::vector<BinomialTable>> tables_;
};

/// One thread's buffers, which hold a batch of realizations.
class Multinomial::Sampler {
 public:
  Sampler(const Multinomial& law, Stream stream);

  /// Draws the batch of that realization, unless it is at hand. Returns its index there.
  std::size_t seek(std::int64_t realization) {
    if (realization < first_ || realization >= first_ + static_cast<std::int64_t>(size_))
      draw(realization);
    return static_cast<std::size_t>(realization - first_);
  }
  /// The batch's realizations, a multiple of 16.
  std::size_t size() const { return size_; }
  /// Its rows, one after another. One of the two is empty.
  std::span<const double> direct_rows() const { return direct_; }
  std::span<const std::uint16_t> tabulated_rows() const { return tabulated_; }

  /// The non-empty bins of a realization: all of them, or those of the pool. Valid until the next
  /// call.
  std::span<const Occupied> occupied(std::int64_t realization);
  std::span<const Occupied> occupied_in_pool(std::int64_t realization);
  /// Its count in every bin, if the law has `equal_bins`. Valid until the next call.
  std::span<const std::uint32_t> equal_counts(std::int64_t realization);
  /// The same for any law.
  void write_counts(std::int64_t realization, std::span<double> counts);

 private:
  void draw(std::int64_t realization);
  void draw_directly();
  void draw_from_tables();
  /// Calls `visit(bin, count)` for each row but the pool's.
  void visit_rows(std::size_t index, const auto& visit) const;
  /// Calls `visit(bin)` for each point of the pool.
  void visit_pool(std::size_t index, const auto& visit);
  /// Draws the bins of that run of the pool's points.
  void draw_pool_run(std::size_t run);
  Occupied* list_pool(std::size_t index, Occupied* list);

  const Multinomial* law_;
  const Tree* tree_;
  Stream stream_;
  std::int64_t first_ = 0;
  std::size_t size_ = 0;
  AlignedVector<double> direct_;
  AlignedVector<std::uint16_t> tabulated_;
  AlignedVector<std::uint64_t> words_;

  std::vector<std::size_t> pool_starts_;    // the batch's pooled points are numbered in turn
  std::vector<std::uint32_t> pooled_bins_;  // the bins of one run of those
  std::size_t drawn_run_ = 0;
  std::vector<std::uint32_t> hits_;  // by bin: counts, or in a sparse law the numbers of entries
  std::uint32_t entries_ = 0;        // that a sparse law has listed
  std::vector<Occupied> occupied_;
};

/// p_j/(p_j + … + p_D) for each bin but the last.
std::vector<Chance> conditional_chances(std::span<const double> probabilities);

/// Each p_j with the sum of the others.
std::vector<Chance> marginal_chances(std::span<const double> probabilities);

}  // namespace entrosim
