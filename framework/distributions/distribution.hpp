#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/matrix.hpp"
#include "core/numbers.hpp"
#include "core/polymorphic.hpp"
#include "core/results.hpp"
#include "geometry/axis_blocks.hpp"
#include "geometry/box.hpp"
#include "random/stream.hpp"

/// Probability laws on ℝᵈ. They are immutable and thread-safe, and a method that cannot give a
/// sound answer throws ValueError.
namespace entrosim {

class Sampler;
class Distribution;
class Density;
struct Atoms;
struct Piecewise;
using SamplerPtr = std::shared_ptr<const Sampler>;
using DistributionPtr = std::shared_ptr<const Distribution>;
using DensityPtr = std::shared_ptr<const Density>;

/// The largest standard error of a true value that has to be simulated.
inline constexpr double truth_se = 0.002;

/// A law that can be drawn from, which is all that `accuracy` needs besides its entropy.
class Sampler : public Polymorphic {
 public:
  explicit Sampler(std::size_t dimension) : dimension_(dimension) {}

  std::size_t dimension() const { return dimension_; }
  /// Fills `points` with independent draws, one point after another.
  virtual void sample(RandomEngine& engine, std::span<double> points) const = 0;
  /// The same for one sample after another, of n points each.
  virtual void sample_many(RandomEngine& engine, std::size_t /*n*/,
                           std::span<double> points) const {
    sample(engine, points);
  }
  /// Whether the calling program draws it. A call is then costly, so studies make one for a block.
  virtual bool is_supplied() const { return false; }
  virtual bool is_discrete() const { return false; }
  /// Whether that axis holds labels, which is to say that its own law is discrete.
  virtual bool is_discrete_on(std::size_t /*axis*/) const { return is_discrete(); }
  /// Empty unless its points are those of independent laws, side by side.
  virtual std::vector<SamplerPtr> independent_parts() const { return {}; }

  /// The least closed box that holds all the mass; empty if that is not known.
  virtual Box known_support() const { return {}; }

  /// Whether studies draw through a table of its quantile function, in place of `sample`.
  virtual bool has_quantiles() const { return false; }
  /// That table, which is built on first use.
  virtual std::shared_ptr<const Piecewise> quantiles() const { return nullptr; }
  /// In nats; order 1 is Shannon's.
  virtual double renyi(double order) const = 0;
  /// The same; or where that is not known, a simulated value with a standard error of at most `se`.
  virtual Estimate renyi_estimate(double order, double /*se*/) const { return {renyi(order)}; }
  double entropy() const { return renyi(1); }
  double tsallis(double order) const;
  /// I(X; Y | Z) in nats, for blocks that pass their check; with an error, if it is simulated. By
  /// default from its independent parts or its marginals, in mutual_information.cpp.
  virtual Estimate information(const AxisBlocks& blocks) const;

  /// The least weight of a component, if the law has a mixture of densities in it; otherwise 1.
  virtual double rarest_component() const { return 1; }
  /// Null unless it is one.
  virtual const Distribution* as_distribution() const { return nullptr; }
  /// A Distribution has one of these two, and any other law neither.
  virtual const Atoms* atoms() const { return nullptr; }
  virtual const Density* as_density() const { return nullptr; }

  /// The normal form of the settings that it was first read from, or "". Equal keys mean one law.
  const std::string& key() const { return key_; }
  void set_key(const std::string& key) const {
    std::call_once(keyed_, [&] { key_ = key; });
  }

 private:
  std::size_t dimension_;
  mutable std::once_flag keyed_;
  mutable std::string key_;
};

/// The points of a discrete law in ascending order, one after another, with their probabilities.
struct Atoms {
  std::vector<double> points;
  std::vector<double> probabilities;
  bool underflowed = false;  // some probabilities of zero are truly positive
  /// They were cut from an infinite support, so their number is no real alphabet.
  bool unbounded = false;
  /// If so, and the law has one dimension: ln P[X = x], for the whole numbers that were cut too.
  std::function<double(double)> uncut{};

  std::size_t size() const { return probabilities.size(); }
  Point point(std::size_t index) const {
    const std::size_t dimension = points.size() / size();
    return Point(points).subspan(index * dimension, dimension);
  }
  void add(Point x, double probability) {
    points.insert(points.end(), x.begin(), x.end());
    probabilities.push_back(probability);
  }
};

/// A weighted normal part of a law.
struct Gaussian {
  double weight;
  std::vector<double> mean;
  Matrix covariance;
};

/// A law whose probabilities are known. It is discrete, or else a Density.
class Distribution : public Sampler {
 public:
  explicit Distribution(Box support) : Sampler(support.size()), support_(std::move(support)) {}

  /// The least closed box that holds all the mass.
  const Box& support() const { return support_; }
  /// The probability of a closed box, with its relative accuracy kept far into a tail.
  virtual double mass(BoxView box) const = 0;
  /// Whether that probability is truly positive, even if it underflows.
  virtual bool has_mass_in(BoxView box) const;
  /// The law given that the point is in `box`, where it has mass. Null without a form of its own.
  virtual DistributionPtr truncated(BoxView /*box*/) const { return nullptr; }
  /// The law of some, but not all, of its axes, which ascend. Null without a form of its own.
  virtual DistributionPtr marginal(const AxisBlocks::Axes& /*axes*/) const { return nullptr; }

  Box known_support() const final { return support_; }
  const Distribution* as_distribution() const final { return this; }
  bool is_discrete() const final { return atoms() != nullptr; }
  /// Empty unless the law is a normal or a mixture of normals.
  virtual std::vector<Gaussian> gaussians() const { return {}; }

 private:
  Box support_;
};

class Density : public Distribution {
 public:
  using Distribution::Distribution;

  /// It keeps its digits where the density itself is beyond the range of doubles.
  virtual double log_density(Point x) const = 0;
  double density(Point x) const { return std::exp(log_density(x)); }
  /// Where the density peaks, bends or jumps along the next axis, given the `earlier` coordinates.
  virtual std::vector<double> knots(Point earlier) const = 0;

  /// By default from a checked quadrature, in quadrature.cpp.
  double renyi(double order) const override;
  /// Simulated from `log_density` where that would need too many dimensions, or too much work.
  Estimate renyi_estimate(double order, double se) const override;
  /// Whether ∫f^order over the box is infinite, by a heavy tail or a pole. No quadrature can tell
  /// that of a part whose weight is small.
  virtual bool power_diverges(double /*order*/, BoxView /*box*/) const { return false; }
  /// The infimum of the density on a bounded box. By default from a search between the knots.
  virtual double least_density(BoxView box) const;

  bool has_quantiles() const override { return dimension() == 1; }
  /// Whether such a table would be accurate, even if the law finds it too costly for itself.
  virtual bool can_be_tabulated() const { return has_quantiles(); }
  /// Made from `mass` and `knots`, in quantiles.cpp.
  std::shared_ptr<const Piecewise> quantiles() const override;

  /// The law of shift + scale·X, for an X of a standard law that lives as long as the program.
  struct Moved {
    const Density* standard = nullptr;
    double shift = 0;
    double scale = 1;
  };
  /// With one, all the laws of a sweep owe their quantiles to one table.
  virtual Moved as_moved() const { return {}; }

  const Density* as_density() const final { return this; }

 private:
  mutable std::mutex tabulating_;
  mutable std::weak_ptr<const Piecewise> quantiles_;
};

/// Null for a law that can only be drawn from.
inline DistributionPtr distribution_of(const SamplerPtr& law) {
  return {law, law->as_distribution()};
}
/// Null for a discrete law.
inline DensityPtr density_of(const DistributionPtr& law) { return {law, law->as_density()}; }
/// Empty if all are discrete. Refuses an empty list, and one in which only some are.
std::vector<DensityPtr> densities_of(std::span<const DistributionPtr> laws);

}  // namespace entrosim
