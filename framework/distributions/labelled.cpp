#include <tuple>

#include "distributions/components.hpp"
#include "distributions/marginals.hpp"
#include "distributions/mutual_information.hpp"
#include "distributions/registry.hpp"

namespace entrosim {
namespace {

/// The number L of a component, and then a point of that component, which has a density.
class LabelledLaw final : public Sampler {
 public:
  explicit LabelledLaw(Components components)
      : Sampler(components.dimension() + 1),
        components_(std::move(components)),
        mixture_(mixture_of(components_.laws(), components_.weights())) {}

  const Components& components() const { return components_; }

  bool is_discrete_on(std::size_t axis) const override { return axis == 0; }
  double rarest_component() const override { return components_.rarest(); }
  void sample(RandomEngine& engine, std::span<double> points) const override {
    components_.sample(engine, points, /*labelled=*/true);
  }
  double renyi(double /*order*/) const override { refuse_entropy_of_partly_discrete(); }

  // H(L, S) = H(L) + Σ w_j·H(S under component j), and H(L) cancels.
  Estimate information(const AxisBlocks& blocks) const override {
    EntropySum sum;
    add_information_terms(blocks, [&](double sign, const AxisBlocks::Axes& axes) {
      const AxisBlocks::Axes others = axes_within(axes, 1, components_.dimension());
      if (others.size() == axes.size()) return sum.add(sign, mixture_, others);
      for (std::size_t j = 0; j < components_.size(); ++j)
        sum.add(sign * components_.weights()[j], components_.laws()[j], others);
    });
    return sum.information();
  }

 private:
  Components components_;
  DistributionPtr mixture_;
};

const Registry<DistributionKind>::Add labelled_kind(
    {{"labelled", "a mixture, with the number of the component as a first axis",
      Components::parameters(), "components: [normal, {type: normal, mean: 2}]"},
     [](Arguments& arguments) { return std::apply(labelled_law, Components::read(arguments)); }});

}  // namespace

const Components* components_by_label(const Sampler& law) {
  const auto* labelled = dynamic_cast<const LabelledLaw*>(&law);
  return labelled ? &labelled->components() : nullptr;
}

SamplerPtr labelled_law(const std::vector<DistributionPtr>& laws,
                        const std::vector<double>& weights) {
  Components components(laws, weights);
  require_allowed_dimension(components.dimension() + 1);
  const auto discrete = std::ranges::count_if(components.laws(), &Distribution::is_discrete);
  if (discrete == 0) return std::make_shared<LabelledLaw>(std::move(components));
  if (discrete < std::ssize(components.laws())) {
    throw ValueError("only some of the components are discrete; use discrete laws only, or none",
                     "components");
  }
  std::vector<DistributionPtr> rows;
  for (std::size_t j = 0; j < components.size(); ++j) {
    rows.push_back(
        product_of({discrete_law(1, {{components.numbers()[j]}, {1}}), components.laws()[j]}));
  }
  return mixture_of(rows, components.weights());
}

}  // namespace entrosim
