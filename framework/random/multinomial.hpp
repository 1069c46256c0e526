#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/aligned.hpp"
#include "core/lazy.hpp"
#include "core/numbers.hpp"
#include "random/alias.hpp"
#include "random/binomial_table.hpp"

namespace entrosim {

struct Occupied {
  std::uint32_t bin;
  std::int64_t count;
};

/// Multinomial counts at a cost of O(min(D, n)) a realization, for n points and D bins.
///
/// With many points a bin, k_j ~ Binomial(n − k₁ − … − k_{j−1}, p_j/(p_j + … + p_D)), one bin at a
/// time over a whole block; the binomials come from tables where those fit. With few points a bin,
/// each point draws its bin. The method follows from n, p and the realization's index alone.
class Multinomial {
 public:
  /// The probabilities are positive and sum to 1.
  Multinomial(std::int64_t n, std::vector<double> probabilities);

  /// These depend on the sizes alone, so that work can be planned before any table is built.
  static bool draws_by_bin(std::int64_t n, std::size_t bins);
  static int block_size(std::int64_t n, std::size_t bins);
  /// About the most memory that drawing takes, its tables included.
  static double bytes(std::size_t bins) { return 25e6 + 150 * as_real(bins); }

  /// Tables pay only in a long run, so the realizations before this one draw directly.
  std::int64_t first_tabulated() const { return first_tabulated_; }

  /// One thread's buffers.
  class Sampler {
   public:
    Sampler(const Multinomial& law, Stream stream);

    /// Draws up to a block of realizations from `first`, a multiple of the block size.
    void draw(std::int64_t first, int size);
    /// The realizations drawn, padded to a multiple of 16 with valid counts. These three are only
    /// for a law that `draws_by_bin`.
    std::size_t padded() const { return padded_; }
    std::int64_t count(std::size_t bin, std::size_t index) const {
      return tabulated_.empty() ? counts_[bin * padded_ + index]
                                : tabulated_[bin * padded_ + index];
    }
    /// All the counts, one bin after another, if they came from tables; otherwise none.
    std::span<const std::int32_t> tabulated() const { return tabulated_; }
    /// The non-empty bins of one realization of the block. Valid until the next call.
    std::span<const Occupied> occupied(int index);

   private:
    void draw_directly(std::size_t bin);
    void draw_from_tables();

    const Multinomial* law_;
    Stream stream_;
    std::int64_t first_ = 0;
    std::size_t size_ = 0;
    std::size_t padded_ = 0;
    AlignedVector<std::int64_t> counts_;
    AlignedVector<std::int32_t> tabulated_;
    AlignedVector<std::uint64_t> words_;
    std::vector<Occupied> occupied_;
  };

 private:
  const std::vector<BinomialTable>& tables() const;

  std::int64_t n_;
  std::size_t bins_;
  std::vector<Chance> chain_;
  std::vector<BinomialTable::Shape> shapes_;
  std::int64_t first_tabulated_ = INT64_MAX;
  std::optional<AliasTable> bin_of_point_;
  Lazy<std::vector<BinomialTable>> tables_;
};

/// p_j/(p_j + … + p_D) for each bin but the last.
std::vector<Chance> conditional_chances(std::span<const double> probabilities);

/// Each p_j with the sum of the others.
std::vector<Chance> marginal_chances(std::span<const double> probabilities);

}  // namespace entrosim
