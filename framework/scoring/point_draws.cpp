#include "scoring/point_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace entrosim {

PointDraws::PointDraws(const CommonSettings& common, const NamedLaw& law, std::int64_t n)
    : law_(law.law.get()),
      n_(static_cast<std::size_t>(n)),
      realizations_(common.realizations),
      key_(fmt::format("{}; distribution={}; n={}", common.seed, law.identity, n)),
      stream_(key_ + "; points") {}

void PointDraws::draw(std::int64_t realization, std::span<double> points) const {
  RandomEngine engine(stream_, realization);
  law_->sample(engine, points);
  std::uint64_t overflow = 0;  // one more than the largest exponent carries into the sign
  for (const double x : points)
    overflow |= (std::bit_cast<std::uint64_t>(x) << 1 >> 1) + (std::uint64_t{1} << 52);
  if (overflow >> 63 != 0)
    throw RunError(
        "a point of the distribution is beyond the range of doubles; rescale or truncate it");
}

Task PointDraws::task(std::string name, double cost, std::span<const Buffers> needs) const {
  const auto coordinates = static_cast<double>(n_ * dimension());
  Task task{std::move(name), key_, {}};
  task.cost = 300 + 5 * coordinates + cost * static_cast<double>(n_);
  Buffers shared;
  for (const Buffers& own : needs) {
    for (const auto& [buffer, bytes] : own) shared[buffer] = std::max(shared[buffer], bytes);
  }
  task.memory = 8 * coordinates;
  for (const auto& entry : shared) task.memory += entry.second * static_cast<double>(n_);
  task.realizations = realizations_;
  task.block_size = static_cast<int>(
      std::bit_floor(static_cast<unsigned>(std::clamp(8192 / coordinates, 1.0, 64.0))));
  return task;
}

Moments PointDraws::moments(const Tally& tally, std::size_t variable, double step) const {
  constexpr double enough_points = 10;
  const Moments found(tally, variable, step);
  const double weight = law_->rarest_component();
  const bool unseen =
      weight < 0.01 && weight * static_cast<double>(n_) * found.count() < enough_points;
  return unseen ? found.withholding(Withheld::rare_component) : found;
}

Replay PointDraws::replay(std::int64_t realization) const {
  Replay replayed{{}, std::vector<double>(n_ * dimension()), {}};
  for (std::size_t axis = 1; axis <= dimension(); ++axis)
    replayed.columns.push_back(fmt::format("x{}", axis));
  draw(realization, replayed.sample);
  return replayed;
}

}  // namespace entrosim
