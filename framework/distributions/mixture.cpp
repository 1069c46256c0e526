#include <algorithm>
#include <tuple>

#include "distributions/components.hpp"
#include "distributions/discrete.hpp"
#include "distributions/marginals.hpp"
#include "distributions/normal_mixture.hpp"
#include "distributions/quadrature.hpp"
#include "distributions/registry.hpp"
#include "distributions/simulated_entropy.hpp"
#include "information/entropy.hpp"
#include "statistics/running_sums.hpp"

namespace entrosim {
namespace {

Box hull_of(const Components& parts) {
  Box hull(parts.dimension(), {infinity, -infinity});
  for (const DistributionPtr& law : parts.laws()) {
    for (std::size_t axis = 0; axis < hull.size(); ++axis) hull[axis].cover(law->support()[axis]);
  }
  return hull;
}

class Mixture final : public Density {
 public:
  explicit Mixture(Components parts)
      : Density(hull_of(parts)),
        parts_(std::move(parts)),
        components_(densities_of(parts_.laws())) {
    for (const double weight : parts_.weights()) log_weights_.push_back(std::log(weight));
  }

  double log_density(Point x) const override {
    LogSum sum;
    for (std::size_t i = 0; i < components_.size(); ++i)
      sum.add(log_weights_[i] + components_[i]->log_density(x));
    return sum.value();
  }

  double renyi(double order) const override {
    if (dimension() != 3) return Density::renyi(order);
    const std::vector<Gaussian> normals = normals_for(order);
    const auto found = normals.empty() ? std::nullopt : renyi_on_grid(normals, order);
    return found ? *found : Density::renyi(order);
  }

  Estimate renyi_estimate(double order, double se) const override {
    const std::vector<Gaussian> normals = normals_for(order);
    if (normals.empty()) return Density::renyi_estimate(order, se);
    const std::optional<double> exact = within_quadrature_budget([&] { return renyi(order); });
    return exact ? Estimate{*exact} : simulated_renyi(normals, order, se);
  }

  // f^α lies between the largest (w·f_i)^α and a constant times their sum.
  bool power_diverges(double order, BoxView box) const override {
    return std::ranges::any_of(components_, [&](const DensityPtr& law) {
      return law->has_mass_in(box) && law->power_diverges(order, box);
    });
  }

  double mass(BoxView box) const override {
    double sum = 0;
    for (std::size_t i = 0; i < components_.size(); ++i)
      sum += parts_.weights()[i] * components_[i]->mass(box);
    return sum;
  }
  bool has_mass_in(BoxView box) const override {
    return std::ranges::any_of(components_, [&](const auto& law) { return law->has_mass_in(box); });
  }

  // A table takes time quadratic in the components to make.
  bool has_quantiles() const override {
    constexpr std::size_t most_components = 32;
    return components_.size() <= most_components && can_be_tabulated();
  }
  bool can_be_tabulated() const override {
    return std::ranges::all_of(components_, &Density::can_be_tabulated);
  }

  double rarest_component() const override { return parts_.rarest(); }

  DistributionPtr marginal(const AxisBlocks::Axes& axes) const override {
    return mixture_of(
        mapped(parts_.laws(), [&](const DistributionPtr& law) { return marginal_of(law, axes); }),
        parts_.weights());
  }

  std::vector<Gaussian> gaussians() const override {
    std::vector<Gaussian> all;
    for (std::size_t i = 0; i < components_.size(); ++i) {
      const std::vector<Gaussian> own = components_[i]->gaussians();
      if (own.empty()) return {};
      for (const Gaussian& part : own)
        all.push_back({parts_.weights()[i] * part.weight, part.mean, part.covariance});
    }
    return all;
  }

  std::vector<double> knots(Point earlier) const override {
    std::vector<double> all;
    for (const DensityPtr& law : components_)
      std::ranges::copy(law->knots(earlier), std::back_inserter(all));
    return all;
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    parts_.sample(engine, points);
  }

 private:
  /// Its components, if they are normal and their overlap is a good way to that entropy. The terms
  /// of the overlap reach k^(α−1) for k components, so rare points rule it at high orders.
  std::vector<Gaussian> normals_for(double order) const {
    constexpr double highest_order = 4;
    return order <= highest_order ? gaussians() : std::vector<Gaussian>();
  }

  Components parts_;
  std::vector<DensityPtr> components_;
  std::vector<double> log_weights_;
};

DistributionPtr mixture_of_atoms(const Components& parts) {
  Atoms atoms;
  bool knows_tails = parts.dimension() == 1;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Atoms& own = *parts.laws()[i]->atoms();
    atoms.underflowed = atoms.underflowed || own.underflowed;
    atoms.unbounded = atoms.unbounded || own.unbounded;
    knows_tails = knows_tails && (own.uncut || !own.unbounded);
    atoms.points.insert(atoms.points.end(), own.points.begin(), own.points.end());
    for (const double p : own.probabilities) atoms.probabilities.push_back(parts.weights()[i] * p);
  }
  if (atoms.unbounded && knows_tails) {
    atoms.uncut = [parts](double x) {
      LogSum sum;
      for (std::size_t i = 0; i < parts.size(); ++i)
        sum.add(std::log(parts.weights()[i]) + log_probability(*parts.laws()[i]->atoms(), {&x, 1}));
      return sum.value();
    };
  }
  return discrete_law(parts.dimension(), atoms);
}

/// A mixture of one discrete law and one density.
class AtomsAmidDensity final : public Sampler {
 public:
  explicit AtomsAmidDensity(Components both) : Sampler(both.dimension()), both_(std::move(both)) {}

  double rarest_component() const override { return both_.rarest(); }
  void sample(RandomEngine& engine, std::span<double> points) const override {
    both_.sample(engine, points);
  }
  double renyi(double /*order*/) const override { refuse_entropy_of_partly_discrete(); }

  // Every coordinate tells which of the two a point came from. That adds the entropy of the
  // weights, unless Z is given and so has told it already.
  Estimate information(const AxisBlocks& blocks) const override {
    Estimate sum{blocks.given.empty() ? shannon_entropy(both_.weights()) : 0};
    for (std::size_t j = 0; j < both_.size(); ++j)
      sum = with_term(sum, both_.weights()[j], both_.laws()[j]->information(blocks));
    return sum;
  }

 private:
  Components both_;
};

const Registry<DistributionKind>::Add mixture_kind(
    {{"mixture", "a draw from one of several laws", Components::parameters(),
      "components: [normal, uniform]"},
     [](Arguments& arguments) { return std::apply(mixed_law, Components::read(arguments)); }});

}  // namespace

DistributionPtr mixture_of(const std::vector<DistributionPtr>& laws,
                           const std::vector<double>& weights) {
  Components components(laws, weights);
  if (components.size() == 1) return components.laws()[0];
  if (densities_of(components.laws()).empty()) return mixture_of_atoms(components);
  return std::make_shared<Mixture>(std::move(components));
}

SamplerPtr mixed_law(const std::vector<DistributionPtr>& laws, const std::vector<double>& weights) {
  const Components all(laws, weights);
  const auto discrete = std::ranges::count_if(all.laws(), &Distribution::is_discrete);
  if (discrete == 0 || discrete == std::ssize(all.laws())) return mixture_of(laws, weights);
  std::vector<DistributionPtr> kinds;
  std::vector<double> totals;
  for (const bool is_discrete : {true, false}) {
    std::vector<DistributionPtr> alike;
    std::vector<double> shares;
    for (std::size_t j = 0; j < all.size(); ++j) {
      if (all.laws()[j]->is_discrete() != is_discrete) continue;
      alike.push_back(all.laws()[j]);
      shares.push_back(all.weights()[j]);
    }
    totals.push_back(sum_of(shares));
    for (double& share : shares) share /= totals.back();
    kinds.push_back(mixture_of(alike, shares));
  }
  return std::make_shared<AtomsAmidDensity>(Components(kinds, totals));
}

}  // namespace entrosim
