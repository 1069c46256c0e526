#include "scoring/type_draws.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace entrosim {

NamedLaw read_finite_law(const Node& node) {
  NamedLaw named = read_distribution(node);
  if (!named.law->atoms() || named.law->atoms()->probabilities.size() > most_letters) {
    node.fail(fmt::format(
        "this experiment takes a discrete law of at most {} letters; use categorical or zipf",
        most_letters));
  }
  return named;
}

Axis letter_axis(const Distribution& law) {
  Axis axis{"x", {}};
  for (std::size_t x = 0; x < law.atoms()->probabilities.size(); ++x) {
    axis.labels.emplace_back(law.dimension() == 1 ? law.atoms()->points[x]
                                                  : static_cast<double>(x + 1));
  }
  return axis;
}

std::vector<double> read_statistic(const Node& node, const Distribution& law) {
  const Atoms& atoms = *law.atoms();
  const std::size_t letters = atoms.probabilities.size();
  std::vector<double> values = node.is_scalar() ? std::vector<double>{} : read_numbers(node);
  for (std::size_t x = 0; node.is_scalar() && x < letters; ++x) {
    Variables point;
    for (std::size_t axis = 0; axis < law.dimension(); ++axis) {
      point.emplace_back(law.dimension() == 1 ? "x" : fmt::format("x{}", axis + 1),
                         atoms.points[x * law.dimension() + axis]);
    }
    values.push_back(read_number(node, {}, point));
  }
  if (values.size() != letters) {
    node.fail(fmt::format(
        "there are {} values for {} letters; give one for each, in ascending order of the letters",
        values.size(), letters));
  }
  return values;
}

TypeDraws::TypeDraws(std::int64_t n, std::span<const double> law, const std::string& stream)
    : n_(n), letters_(law.size()), stream_(stream) {
  for (std::size_t x = 0; x < law.size(); ++x) {
    if (law[x] < 1e-290) continue;
    possible_.push_back(x);
    probabilities_.push_back(law[x]);
  }
}

Task TypeDraws::task(std::string name, std::string key, std::int64_t realizations) const {
  Task task{std::move(name), std::move(key), {}};
  task.cost = Multinomial::cost(n_, probabilities_) + 40 + 8 * static_cast<double>(letters_);
  task.memory = 25e6;
  task.realizations = realizations;
  task.block_size = Multinomial::block_size(n_, possible_.size());
  return task;
}

TypeDraws::Reader::Reader(const TypeDraws& draws)
    : draws_(&draws),
      sampler_(draws.multinomial_.get([&] { return Multinomial(draws.n_, draws.probabilities_); }),
               draws.stream_),
      counts_(draws.letters_) {}

std::span<const double> TypeDraws::Reader::counts(std::int64_t realization) {
  const int block = Multinomial::block_size(draws_->n_, draws_->possible_.size());
  const std::int64_t index = realization & (block - 1);  // a power of two
  if (realization - index != first_) sampler_.draw(first_ = realization - index, block);
  std::ranges::fill(counts_, 0);
  for (const auto [bin, count] : sampler_.occupied(static_cast<int>(index)))
    counts_[draws_->possible_[bin]] = static_cast<double>(count);
  return counts_;
}

Replay TypeDraws::replay(std::int64_t realization, const Axis& letters) const {
  Reader reader(*this);
  const std::span<const double> counts = reader.counts(realization);
  Replay replayed{{"x", "count"}, {}, {}};
  for (std::size_t x = 0; x < counts.size(); ++x)
    replayed.sample.insert(replayed.sample.end(), {std::get<double>(letters.labels[x]), counts[x]});
  return replayed;
}

}  // namespace entrosim
