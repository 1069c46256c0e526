#include "random/multinomial.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace entrosim {
namespace {

constexpr std::int64_t most_table_entries = 1 << 22;  // 16 MB

/// p_j + … + p_D for each j, and then 0.
std::vector<double> suffix_sums(std::span<const double> probabilities) {
  std::vector<double> sums(probabilities.size() + 1);
  long double sum = 0;
  for (std::size_t j = probabilities.size(); j-- > 0;) {
    sums[j] = static_cast<double>(sum += probabilities[j]);
  }
  return sums;
}

/// The table of each bin but the last; none if they would not fit.
std::vector<BinomialTable::Shape> table_shapes(std::int64_t n, std::span<const Chance> chain) {
  if (n >= BinomialTable::most_trials || Multinomial::block_size(n, chain.size() + 1) < 32)
    return {};
  std::vector<BinomialTable::Shape> shapes;
  std::int64_t entries = 0;
  Chance reaching{1, 0};
  for (const Chance chance : chain) {
    entries += shapes.emplace_back(n, reaching, chance).entries();
    if (entries > most_table_entries) return {};
    reaching = {reaching.p * chance.q, reaching.q + reaching.p * chance.p};
  }
  return shapes;
}

/// Lanes of the stream: two for each bin.
std::uint32_t direct_lane(std::size_t bin) { return static_cast<std::uint32_t>(2 * bin + 1); }
std::uint32_t table_lane(std::size_t bin) { return static_cast<std::uint32_t>(2 * bin + 2); }

}  // namespace

std::vector<Chance> conditional_chances(std::span<const double> probabilities) {
  const std::vector<double> rest = suffix_sums(probabilities);
  std::vector<Chance> chances;
  for (std::size_t j = 0; j + 1 < probabilities.size(); ++j) {
    chances.push_back({probabilities[j] / rest[j], rest[j + 1] / rest[j]});
  }
  return chances;
}

std::vector<Chance> marginal_chances(std::span<const double> probabilities) {
  const std::vector<double> rest = suffix_sums(probabilities);
  std::vector<Chance> chances;
  long double before = 0;
  for (std::size_t j = 0; j < probabilities.size(); ++j) {
    chances.push_back({probabilities[j], static_cast<double>(before + rest[j + 1])});
    before += probabilities[j];
  }
  return chances;
}

bool Multinomial::draws_by_bin(std::int64_t n, std::size_t bins) {
  return bins <= 64 || n >= 8 * static_cast<std::int64_t>(bins);
}

int Multinomial::block_size(std::int64_t n, std::size_t bins) {
  const std::size_t steps = draws_by_bin(n, bins) ? bins : static_cast<std::size_t>(n);
  return static_cast<int>(std::bit_floor(std::clamp<std::size_t>((1 << 17) / steps, 1, 512)));
}

Multinomial::Multinomial(std::int64_t n, std::vector<double> probabilities)
    : n_(n), bins_(probabilities.size()) {
  if (!draws_by_bin(n, bins_)) {
    bin_of_point_.emplace(probabilities);
    return;
  }
  chain_ = conditional_chances(probabilities);
  shapes_ = table_shapes(n, chain_);
  if (shapes_.empty()) return;
  // Switch once the direct draws have cost about a quarter of what the tables will, and never in a
  // run of a mere thousand.
  std::int64_t entries = 0;
  for (const BinomialTable::Shape& shape : shapes_) entries += shape.entries();
  const std::int64_t block = block_size(n, bins_);
  first_tabulated_ =
      std::max<std::int64_t>(1024, entries / (8 * std::ssize(shapes_))) / block * block;
}

const std::vector<BinomialTable>& Multinomial::tables() const {
  return tables_.get([&] { return std::vector<BinomialTable>(shapes_.begin(), shapes_.end()); });
}

Multinomial::Sampler::Sampler(const Multinomial& law, Stream stream) : law_(&law), stream_(stream) {
  if (law.bin_of_point_) counts_.resize(law.bins_);
  words_.resize(2 * static_cast<std::size_t>(std::max(16, block_size(law.n_, law.bins_))));
  occupied_.resize(std::min(law.bins_, static_cast<std::size_t>(law.n_)) + 1);
}

void Multinomial::Sampler::draw(std::int64_t first, int size) {
  first_ = first;
  if (law_->bin_of_point_) return;
  size_ = static_cast<std::size_t>(size);
  padded_ = (size_ + 15) / 16 * 16;
  // Either way, the last bin's row holds the points that are still to be placed.
  if (first >= law_->first_tabulated_) return draw_from_tables();
  tabulated_.clear();
  counts_.resize(law_->bins_ * padded_);
  std::ranges::fill(std::span(counts_).last(padded_), law_->n_);
  for (std::size_t bin = 0; bin + 1 < law_->bins_; ++bin) draw_directly(bin);
}

void Multinomial::Sampler::draw_directly(std::size_t bin) {
  const std::span<std::uint64_t> words(words_);
  const std::span<std::int64_t> rest = std::span(counts_).last(padded_);
  const std::span<std::int64_t> counts = std::span(counts_).subspan(bin * padded_, padded_);
  stream_.across(first_, direct_lane(bin), words.first(padded_), words.subspan(padded_, padded_));
  std::ranges::fill(counts.subspan(size_), 0);
  for (std::size_t i = 0; i < size_; ++i) {
    LaneEngine engine(stream_, first_ + static_cast<std::int64_t>(i), direct_lane(bin),
                      {words[i], words[padded_ + i]});
    rest[i] -= counts[i] = draw_binomial(rest[i], law_->chain_[bin], engine);
  }
}

void Multinomial::Sampler::draw_from_tables() {
  const std::span<std::uint64_t> words(words_);
  // A counter serves four draws.
  const std::size_t quarter = static_cast<std::size_t>(block_size(law_->n_, law_->bins_)) / 4;
  tabulated_.resize(law_->bins_ * padded_);
  const std::span<std::int32_t> rest = std::span(tabulated_).last(padded_);
  const auto n = static_cast<std::int32_t>(law_->n_);
  // -O2 vectorises this.
  for (std::size_t i = 0; i < rest.size(); i += 16) std::fill_n(&rest[i], 16, n);
  for (std::size_t bin = 0; const BinomialTable& table : law_->tables()) {
    std::int32_t* const counts = &tabulated_[bin * padded_];
    stream_.across(first_, table_lane(bin), words.first(quarter), words.subspan(quarter, quarter));
    for (const std::size_t i : table.look_up_many(rest, words.data(), counts)) {
      LaneEngine engine(stream_, first_ + static_cast<std::int64_t>(i), direct_lane(bin));
      const auto word = static_cast<std::uint32_t>(words[i / 2] >> i % 2 * 32);
      rest[i] -= counts[i] = static_cast<std::int32_t>(table.finish(rest[i], word, engine));
    }
    ++bin;
  }
}

std::span<const Occupied> Multinomial::Sampler::occupied(int index) {
  std::size_t found = 0;
  if (!law_->bin_of_point_) {
    for (std::uint32_t bin = 0; bin < law_->bins_; ++bin) {
      occupied_[found] = {bin, count(bin, static_cast<std::size_t>(index))};
      found += occupied_[found].count > 0 ? 1 : 0;
    }
    return std::span(occupied_).first(found);
  }
  RandomEngine engine(stream_, first_ + index);
  for (std::int64_t point = 0; point < law_->n_; ++point) {
    const auto bin = static_cast<std::uint32_t>(law_->bin_of_point_->pick(engine()));
    occupied_[found].bin = bin;
    found += counts_[bin]++ == 0 ? 1 : 0;
  }
  const std::span<Occupied> hit = std::span(occupied_).first(found);
  for (Occupied& entry : hit) entry.count = std::exchange(counts_[entry.bin], 0);
  return hit;
}

}  // namespace entrosim
