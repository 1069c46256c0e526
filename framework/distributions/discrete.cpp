#include "distributions/discrete.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/allowed.hpp"
#include "core/lazy.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "distributions/cut_tails.hpp"
#include "distributions/laws.hpp"
#include "information/entropy.hpp"
#include "random/alias.hpp"

namespace entrosim {
namespace {

class Discrete final : public Distribution {
 public:
  Discrete(Box hull, Atoms atoms, std::vector<DistributionPtr> factors)
      : Distribution(std::move(hull)), atoms_(std::move(atoms)), factors_(std::move(factors)) {}

  const Atoms* atoms() const override { return &atoms_; }
  double mass(BoxView box) const override { return sum_of(inside(box).probabilities); }
  bool has_mass_in(BoxView box) const override { return mass(box) > 0; }
  std::vector<SamplerPtr> independent_parts() const override {
    return {factors_.begin(), factors_.end()};
  }

  DistributionPtr truncated(BoxView box) const override {
    if (atoms_.unbounded && mass(box) < least_kept_with_cut) {
      throw ValueError(
          "this law's far tails are cut off, and matter in so little of its mass; truncate the "
          "laws that it is made of");
    }
    return discrete_law(dimension(), inside(box));
  }

  DistributionPtr marginal(const AxisBlocks::Axes& axes) const override {
    Atoms shadow{{}, atoms_.probabilities, atoms_.underflowed, atoms_.unbounded};
    for (std::size_t i = 0; i < atoms_.size(); ++i) {
      for (const std::size_t axis : axes) shadow.points.push_back(atoms_.point(i)[axis]);
    }
    return discrete_law(axes.size(), shadow);
  }

  double renyi(double order) const override {
    constexpr double lowest_with_cut = 0.7;  // a cut changes Σp^α by some (10⁻¹⁷)^α of it
    if (atoms_.unbounded && order < lowest_with_cut) return renyi_with_tails(order);
    // At most 10⁷ terms of 10^(−308·α) are lost, from a sum of at least 1.
    constexpr double lowest_with_underflow = 0.06;
    if (atoms_.underflowed && order < lowest_with_underflow) {
      throw ValueError(
          "some of this law's probabilities are too small for doubles, and matter at so low an "
          "order; choose an order nearer to 1");
    }
    return renyi_entropy(atoms_.probabilities, order);
  }

  void sample(RandomEngine& engine, std::span<double> points) const override {
    const AliasTable& table = table_.get([&] { return AliasTable(atoms_.probabilities); });
    const std::size_t d = dimension();
    for (auto out = points.begin(); out != points.end();)
      out = std::copy_n(&atoms_.points[table.pick(engine()) * d], d, out);
  }

 private:
  double renyi_with_tails(double order) const {
    if (atoms_.uncut) {
      const auto log_term = [&](double x) { return order * atoms_.uncut(x); };
      return log_sum_with_tails(atoms_, log_term, {atoms_.points.front(), atoms_.points.back()}) /
             (1 - order);
    }
    if (factors_.empty()) {
      throw ValueError(
          "this law's far tails are cut off, and matter at so low an order; choose an order of at "
          "least 0.7, or truncate the laws that it is made of");
    }
    return sum_of(mapped(factors_, [&](const DistributionPtr& own) { return own->renyi(order); }));
  }

  Atoms inside(BoxView box) const {
    Atoms kept{{}, {}, atoms_.underflowed, atoms_.unbounded};
    for (std::size_t i = 0; i < atoms_.size(); ++i) {
      if (holds(box, atoms_.point(i))) kept.add(atoms_.point(i), atoms_.probabilities[i]);
    }
    return kept;
  }

  Atoms atoms_;
  std::vector<DistributionPtr> factors_;  // if it is a product
  Lazy<AliasTable> table_;
};

DistributionPtr make_discrete(std::size_t dimension, const Atoms& atoms,
                              std::vector<DistributionPtr> factors) {
  if (dimension == 0 || atoms.points.size() != dimension * atoms.size())
    throw ValueError(
        "the points and probabilities differ in number; give a probability for each point");
  for (const double p : atoms.probabilities) {
    if (!(p >= 0)) checked("probabilities", p, Allowed::at_least(0));
  }
  for (const double x : atoms.points) {
    if (!std::isfinite(x)) checked("values", x);
  }
  std::vector<std::size_t> order(atoms.size());
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](std::size_t a, std::size_t b) {
    const Point x = atoms.point(a), y = atoms.point(b);
    return std::ranges::equal(x, y) ? a < b : std::ranges::lexicographical_compare(x, y);
  };
  if (!std::ranges::is_sorted(order, before)) std::ranges::sort(order, before);

  const double total =
      checked("the sum of the probabilities", sum_of(atoms.probabilities), positive);
  Atoms merged{{}, {}, atoms.underflowed, atoms.unbounded, atoms.uncut};
  Box hull(dimension, {infinity, -infinity});
  for (const std::size_t i : order) {
    const Point x = atoms.point(i);
    if (merged.points.empty() || !std::ranges::equal(x, Point(merged.points).last(dimension)))
      merged.add(x, 0);
    merged.probabilities.back() += atoms.probabilities[i] / total;
    for (std::size_t axis = 0; axis < dimension; ++axis) hull[axis].cover({x[axis], x[axis]});
  }
  return std::make_shared<Discrete>(std::move(hull), std::move(merged), std::move(factors));
}

}  // namespace

DistributionPtr discrete_law(std::size_t dimension, const Atoms& atoms) {
  return make_discrete(dimension, atoms, {});
}

double log_probability(const Atoms& atoms, Point x) {
  if (atoms.uncut) return atoms.uncut(x[0]);
  const auto indices = std::views::iota(std::size_t{0}, atoms.size());
  const auto found = std::ranges::partition_point(indices, [&](std::size_t i) {
    return std::ranges::lexicographical_compare(atoms.point(i), x);
  });
  return found != indices.end() && std::ranges::equal(atoms.point(*found), x)
             ? std::log(atoms.probabilities[*found])
             : -infinity;
}

std::vector<Gaussian> gaussians_or_atoms(const Distribution& law, std::size_t most_atoms) {
  const Atoms* atoms = law.atoms();
  if (!atoms) return law.gaussians();
  if (atoms->size() > most_atoms) return {};
  const Matrix none(law.dimension(), std::vector<double>(law.dimension()));
  std::vector<Gaussian> parts;
  for (std::size_t i = 0; i < atoms->size(); ++i)
    parts.push_back({atoms->probabilities[i], joined(atoms->point(i), {}), none});
  return parts;
}

std::vector<double> numbered_symbols(std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 1.0);
  return values;
}

DistributionPtr law_from_logs(std::vector<double> logs) {
  const double log_total = log_sum_exp(logs);
  Atoms atoms{numbered_symbols(logs.size()), std::move(logs)};
  for (double& p : atoms.probabilities) {
    p = std::exp(p - log_total);
    if (std::isnormal(p)) continue;
    p = 0;
    atoms.underflowed = true;
  }
  return discrete_law(1, atoms);
}

DistributionPtr product_of_atoms(const std::vector<DistributionPtr>& factors) {
  Atoms joint{{}, {1}};
  std::size_t dimension = 0;
  for (const DistributionPtr& factor : factors) {
    const Atoms& own = *factor->atoms();
    if (joint.size() * own.size() * (dimension + factor->dimension()) > 2 * limit::bins) {
      throw ValueError(
          "this discrete product has too many points to list; use fewer symbols or dimensions");
    }
    Atoms next{{}, {}, joint.underflowed || own.underflowed, joint.unbounded || own.unbounded};
    for (std::size_t i = 0; i < joint.size(); ++i) {
      for (std::size_t j = 0; j < own.size(); ++j) {
        const double p = joint.probabilities[i], q = own.probabilities[j];
        std::ranges::copy(joint.point(i), std::back_inserter(next.points));
        next.add(own.point(j), p * q);
        if (p > 0 && q > 0 && !std::isnormal(p * q)) next.underflowed = true;
      }
    }
    joint = std::move(next);
    dimension += factor->dimension();
  }
  return make_discrete(dimension, joint, factors);
}

}  // namespace entrosim
