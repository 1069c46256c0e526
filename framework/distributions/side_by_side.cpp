#include "core/lists.hpp"
#include "distributions/laws.hpp"
#include "distributions/quantiles.hpp"
#include "distributions/simulated_entropy.hpp"

namespace entrosim {
namespace {

/// A product that is no Distribution: a part can only be drawn from, or only some are discrete.
class SideBySide final : public Sampler {
 public:
  SideBySide(std::size_t dimension, std::vector<SamplerPtr> parts)
      : Sampler(dimension), parts_(std::move(parts)) {}

  std::vector<SamplerPtr> independent_parts() const override { return parts_; }
  bool is_discrete() const override { return std::ranges::all_of(parts_, &Sampler::is_discrete); }
  bool is_supplied() const override { return std::ranges::any_of(parts_, &Sampler::is_supplied); }
  bool is_discrete_on(std::size_t axis) const override {
    auto part = parts_.begin();
    for (; axis >= (*part)->dimension(); ++part) axis -= (*part)->dimension();
    return (*part)->is_discrete_on(axis);
  }
  double rarest_component() const override {
    return std::ranges::min(mapped(parts_, &Sampler::rarest_component));
  }

  Box known_support() const override {
    Box all;
    for (const SamplerPtr& part : parts_)
      std::ranges::copy(part->known_support(), std::back_inserter(all));
    return all.size() == dimension() ? all : Box();
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    sample_many(engine, points.size() / dimension(), points);
  }
  void sample_many(RandomEngine& engine, std::size_t n, std::span<double> points) const override {
    // Consecutive draws of one law make up a point of its copies.
    if (all_equal(parts_)) return parts_[0]->sample_many(engine, n * parts_.size(), points);
    std::vector<double> own;
    for (std::size_t first = 0; const SamplerPtr& part : parts_) {
      own.resize(points.size() / dimension() * part->dimension());
      part->is_supplied() ? part->sample_many(engine, n, own) : draw_points(*part, engine, own);
      fill_axes(own, part->dimension(), points.subspan(first), dimension());
      first += part->dimension();
    }
  }

  double renyi(double order) const override { return renyi_estimate(order, truth_se).value; }
  Estimate renyi_estimate(double order, double se) const override {
    if (!is_discrete() && std::ranges::any_of(parts_, &Sampler::is_discrete))
      refuse_entropy_of_partly_discrete();
    return sum_over(parts_, [&](const SamplerPtr& part) {
      return part->renyi_estimate(order, se / as_real(parts_.size()));
    });
  }

 private:
  std::vector<SamplerPtr> parts_;
};

}  // namespace

SamplerPtr side_by_side(const std::vector<SamplerPtr>& parts) {
  if (parts.size() == 1) return parts[0];
  std::vector<DistributionPtr> alike;
  std::size_t dimension = 0;
  for (const SamplerPtr& part : parts) {
    dimension += part->dimension();
    if (part->as_distribution() && part->is_discrete() == parts[0]->is_discrete())
      alike.push_back(distribution_of(part));
  }
  require_allowed_dimension(dimension);
  if (alike.size() == parts.size()) return product_of(alike);
  return std::make_shared<SideBySide>(dimension, parts);
}

SamplerPtr copies_of(const SamplerPtr& law, std::size_t copies) {
  return side_by_side(std::vector(copies, law));
}

std::vector<SamplerPtr> finest_parts(const SamplerPtr& law) {
  std::vector<SamplerPtr> finest;
  for (const SamplerPtr& part : law->independent_parts())
    std::ranges::copy(finest_parts(part), std::back_inserter(finest));
  return finest.empty() ? std::vector{law} : finest;
}

}  // namespace entrosim
