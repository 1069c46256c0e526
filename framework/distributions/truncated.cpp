#include <fmt/format.h>

#include "core/error.hpp"
#include "distributions/cut_tails.hpp"
#include "distributions/laws.hpp"
#include "distributions/quantiles.hpp"

namespace entrosim {
namespace {

class Truncated final : public Density {
 public:
  Truncated(DensityPtr whole, BoxView box)
      : Density(intersection(box, whole->support())),
        whole_(std::move(whole)),
        kept_(whole_->mass(support())) {
    if (const double least = whole_->can_be_tabulated() ? 1e-280 : 1e-4; !(kept_ >= least)) {
      throw ValueError(
          fmt::format("truncation keeps less than {} of the mass, too little to work with; move "
                      "the interval nearer to the bulk of the law",
                      least));
    }
  }

  double log_density(Point x) const override {
    return holds(support(), x) ? whole_->log_density(x) - std::log(kept_) : -infinity;
  }
  bool power_diverges(double order, BoxView box) const override {
    return whole_->power_diverges(order, intersection(box, support()));
  }
  double mass(BoxView box) const override {
    return whole_->mass(intersection(box, support())) / kept_;
  }
  double rarest_component() const override { return whole_->rarest_component(); }
  bool has_mass_in(BoxView box) const override {
    return whole_->has_mass_in(intersection(box, support()));
  }
  std::vector<double> knots(Point earlier) const override {
    std::vector<double> all = whole_->knots(earlier);
    all.insert(all.end(), {support()[earlier.size()].low, support()[earlier.size()].high});
    return all;
  }
  double least_density(BoxView box) const override {
    return std::ranges::equal(intersection(box, support()), box)
               ? whole_->least_density(box) / kept_
               : 0;
  }
  DistributionPtr truncated(BoxView box) const override {
    return truncated_to(whole_, intersection(box, support()));
  }

  bool has_quantiles() const override { return whole_->can_be_tabulated(); }
  void sample(RandomEngine& engine, std::span<double> points) const override {
    if (has_quantiles()) return draw_by_quantiles(*quantiles(), engine, points);
    std::vector<double> tried;
    for (auto out = points.begin(); out != points.end();) {
      const double needed = as_real(points.end() - out) / as_real(dimension()) / kept_;
      tried.resize(dimension() *
                   static_cast<std::size_t>(std::min(needed + 2, as_real(points_at_once))));
      draw_points(*whole_, engine, tried);
      for (Point rest = tried; !rest.empty() && out != points.end();
           rest = rest.subspan(dimension())) {
        if (holds(support(), rest)) out = std::ranges::copy(rest.first(dimension()), out).out;
      }
    }
  }

 private:
  DensityPtr whole_;
  double kept_;
};

DistributionPtr truncated_product(std::span<const SamplerPtr> parts, BoxView box) {
  std::vector<DistributionPtr> factors;
  for (const SamplerPtr& part : parts) {
    const BoxView own = box.first(part->dimension());
    factors.push_back(truncated_to(distribution_of(part), {own.begin(), own.end()}));
    box = box.subspan(own.size());
  }
  return product_of(factors);
}

}  // namespace

DistributionPtr truncated_to(const DistributionPtr& law, const Box& box) {
  if (box.size() != law->dimension())
    throw ValueError("the box and the law differ in dimension; give an interval for each axis");
  const Atoms* atoms = law->atoms();
  if (atoms && atoms->uncut) return truncated_with_tails(*atoms, box[0]);
  const bool is_cut = atoms && atoms->unbounded;  // and so reaches beyond its support
  if (!is_cut && intersection(box, law->support()) == law->support()) return law;
  if (const std::vector<SamplerPtr> parts = law->independent_parts();
      !parts.empty() && (is_cut || !atoms))
    return truncated_product(parts, box);
  if (!law->has_mass_in(box))
    throw ValueError("the distribution has no mass there; truncate to where it has some");
  const DistributionPtr own = law->truncated(box);
  return own ? own : std::make_shared<Truncated>(density_of(law), box);
}

}  // namespace entrosim
