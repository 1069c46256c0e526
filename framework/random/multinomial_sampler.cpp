#include <algorithm>
#include <bit>
#include <utility>

#include "core/interruption.hpp"
#include "random/multinomial.hpp"
#include "random/uniforms.hpp"

namespace entrosim {
namespace {

/// A batch's words are at the address of its first realization. BinomialBatch has lanes 0 and 1.
constexpr std::uint32_t table_lane = 2;
constexpr std::uint32_t escape_lane = 3;
constexpr std::uint32_t pool_lane = 4;
constexpr std::uint32_t retry_lanes = 5;  // and on

/// The first block comes in batches no longer than this, since a short run needs no more.
constexpr std::size_t opening_batch = 64;
/// Pooled points draw their bins this many at a time.
constexpr std::size_t pool_run = 1024;

/// Lists the counts that are not 0, and returns the list's end.
Occupied* list_all(std::span<const std::uint32_t> counts, Occupied* end) {
  std::uint32_t bin = 0;
#pragma GCC unroll 4
  for (const std::uint32_t count : counts) {
    *end = {bin++, count};
    end += count > 0 ? 1 : 0;
  }
  return end;
}

}  // namespace

Multinomial::Sampler::Sampler(const Multinomial& law, Stream stream)
    : law_(&law), tree_(&law.tree()), stream_(stream) {
  const std::size_t bins = law.probabilities_.size();
  occupied_.resize(std::min(bins, law.rows_ + static_cast<std::size_t>(law.n_)) + 1);
  if (!law.has_pool_) return;
  hits_.resize(bins);
  pooled_bins_.resize(pool_run);
}

void Multinomial::Sampler::draw(std::int64_t realization) {
  size_ = static_cast<std::size_t>(law_->block_size_);
  if (realization < law_->block_size_) size_ = std::min(size_, opening_batch);
  first_ = realization - realization % static_cast<std::int64_t>(size_);
  if (first_ >= tree_->first_tabulated) {
    draw_from_tables();
  } else {
    draw_directly();
  }
  if (!law_->has_pool_) return;
  pool_starts_.resize(size_ + 1);
  for (std::size_t i = 0, place = tree_->pool_row * size_; i < size_; ++i, ++place) {
    pool_starts_[i + 1] =
        pool_starts_[i] +
        (direct_.empty() ? tabulated_[place] : static_cast<std::size_t>(direct_[place]));
  }
  drawn_run_ = SIZE_MAX;
}

void Multinomial::Sampler::draw_directly() {
  const std::size_t rows = law_->rows_;
  tabulated_.clear();
  direct_.resize(rows * size_);
  const std::span<double> counts(direct_);
  std::ranges::fill(counts.first(size_), as_real(law_->n_));
  BinomialBatch batch(stream_, first_);
  for (std::size_t m = 1; m < rows; m *= 2) {
    check_interruption();
    const std::size_t split = std::min(m, rows - m);
    batch.draw(std::span(tree_->splits).subspan(m - 1, split), counts.first(split * size_),
               counts.subspan(m * size_, split * size_));
  }
}

void Multinomial::Sampler::draw_from_tables() {
  const std::vector<BinomialTable>& tables = law_->tables();
  direct_.clear();
  tabulated_.resize(law_->rows_ * size_);
  const auto n = static_cast<std::uint16_t>(law_->n_);
  for (std::size_t i = 0; i < size_; i += 16) std::fill_n(&tabulated_[i], 16, n);  // in vectors
  words_.resize(tables.size() * size_ / 4);
  draw_words(stream_, first_, table_lane, 0, words_);
  const auto* words = reinterpret_cast<const std::uint16_t*>(words_.data());
  LaneEngine engine(stream_, first_, escape_lane);
  for (std::size_t row = 1; row < law_->rows_; ++row, words += size_) {
    const auto trials = std::span(tabulated_).subspan((row - std::bit_floor(row)) * size_, size_);
    tables[row - 1].draw(trials, words, &tabulated_[row * size_], engine);
  }
}

void Multinomial::Sampler::visit_rows(std::size_t index, const auto& visit) const {
  const auto visit_from = [&, stride = size_](const auto* counts) {
    for (std::size_t place = index; const std::uint32_t bin : tree_->bins) {
      if (bin != pool) visit(bin, counts[place]);
      place += stride;
    }
  };
  direct_.empty() ? visit_from(tabulated_.data()) : visit_from(direct_.data());
}

void Multinomial::Sampler::draw_pool_run(std::size_t run) {
  check_interruption();
  drawn_run_ = run;
  words_.resize(tree_->bin_of_point ? pool_run : pool_run / 2);
  draw_words(stream_, first_, pool_lane, run, words_);
  if (const std::optional<AliasTable>& table = tree_->bin_of_point) {
    std::ranges::transform(words_, pooled_bins_.begin(), [&](std::uint64_t word) {
      return static_cast<std::uint32_t>(table->pick(word));
    });
    return;
  }
  // Lemire, "Fast Random Integer Generation in an Interval", 2019: ⌊u·D/2³²⌋ for 32 bits u, with
  // another u in the few cases that would favour some bins.
  const auto bins = static_cast<std::uint32_t>(hits_.size());
  const std::uint32_t surplus = (0 - bins) % bins;
  if (scale_halves(words_, bins, pooled_bins_.data()) >= surplus) return;
  for (std::size_t i = 0; i < pool_run; ++i) {
    std::uint64_t product = (words_[i / 2] >> i % 2 * 32 & UINT32_MAX) * bins;
    for (std::uint32_t lane = retry_lanes; static_cast<std::uint32_t>(product) < surplus; ++lane)
      product = (stream_.at(first_, lane, run * pool_run + i)[0] >> 32) * bins;
    pooled_bins_[i] = static_cast<std::uint32_t>(product >> 32);
  }
}

void Multinomial::Sampler::visit_pool(std::size_t index, const auto& visit) {
  if (!law_->has_pool_) return;
  for (std::size_t point = pool_starts_[index], end = pool_starts_[index + 1]; point < end;) {
    const std::size_t run = point / pool_run;
    if (run != drawn_run_) draw_pool_run(run);
    const std::size_t points = std::min(end, (run + 1) * pool_run) - point;
    for (const std::uint32_t bin : std::span(pooled_bins_).subspan(point % pool_run, points))
      visit(bin);
    point += points;
  }
}

/// Returns the list's end.
Occupied* Multinomial::Sampler::list_pool(std::size_t index, Occupied* list) {
  Occupied* end = list;
  std::uint32_t* const hits = hits_.data();
  const auto bins = static_cast<std::uint32_t>(hits_.size());
  if (tree_->equal_bins) {
    equal_counts(first_ + static_cast<std::int64_t>(index));
    return list_all(hits_, list);
  }
  // Where repeats are rare, a branch is foreseen. A bin then keeps the number of its latest entry,
  // counted over all lists, so that nothing need be cleared.
  if (16 * law_->n_ < bins) {
    if (entries_ > INT32_MAX) std::ranges::fill(hits_, entries_ = 0);
    const std::uint32_t before = entries_;
    visit_pool(index, [&](std::uint32_t bin) {
      if (hits[bin] > before) {
        ++list[hits[bin] - before - 1].count;
      } else {
        *end++ = {bin, 1};
        hits[bin] = before + static_cast<std::uint32_t>(end - list);
      }
    });
    entries_ += static_cast<std::uint32_t>(end - list);
    return end;
  }
  // With a point for each bin, a pass over the bins is quicker.
  if (pool_starts_[index + 1] - pool_starts_[index] >= bins) {
    visit_pool(index, [hits](std::uint32_t bin) { ++hits[bin]; });
    end = list_all(hits_, list);
    std::ranges::fill(hits_, 0);
    return end;
  }
  visit_pool(index, [&](std::uint32_t bin) {
    end->bin = bin;
    end += hits[bin]++ == 0 ? 1 : 0;
  });
  for (Occupied& entry : std::span(list, end)) entry.count = std::exchange(hits[entry.bin], 0);
  return end;
}

std::span<const Occupied> Multinomial::Sampler::occupied(std::int64_t realization) {
  const std::size_t index = seek(realization);
  Occupied* end = occupied_.data();
  visit_rows(index, [&](std::uint32_t bin, auto count) {
    const auto whole = static_cast<std::int64_t>(count);
    *end = {bin, whole};
    end += whole > 0 ? 1 : 0;
  });
  return {occupied_.data(), law_->has_pool_ ? list_pool(index, end) : end};
}

std::span<const Occupied> Multinomial::Sampler::occupied_in_pool(std::int64_t realization) {
  if (!law_->has_pool_) return {};
  return {occupied_.data(), list_pool(seek(realization), occupied_.data())};
}

std::span<const std::uint32_t> Multinomial::Sampler::equal_counts(std::int64_t realization) {
  tree_->equal_bins->draw(stream_, realization, pool_lane, hits_);
  return hits_;
}

void Multinomial::Sampler::write_counts(std::int64_t realization, std::span<double> counts) {
  if (tree_->equal_bins) {
    std::ranges::copy(equal_counts(realization), counts.begin());
    return;
  }
  const std::size_t index = seek(realization);
  if (law_->has_pool_ || law_->rows_ < counts.size()) std::ranges::fill(counts, 0);
  visit_rows(index, [&](std::uint32_t bin, auto count) { counts[bin] = count; });
  visit_pool(index, [&](std::uint32_t bin) { ++counts[bin]; });
}

}  // namespace entrosim
