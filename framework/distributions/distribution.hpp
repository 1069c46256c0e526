#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/registry.hpp"
#include "core/matrix.hpp"
#include "geometry/box.hpp"
#include "random/stream.hpp"

namespace entrosim {

class Distribution;
using DistributionPtr = std::shared_ptr<const Distribution>;

/// The points of a discrete law in ascending order, one after another, with their probabilities.
struct Atoms {
  std::vector<double> points;
  std::vector<double> probabilities;
  bool underflowed = false;  // some probabilities of zero are truly positive
};

/// A weighted normal part of a law.
struct Gaussian {
  double weight;
  std::vector<double> mean;
  Matrix covariance;
};

/// A probability law on ℝᵈ, with a density or else discrete. It is immutable and thread-safe.
/// Methods that cannot give a sound answer throw ValueError.
class Distribution : public std::enable_shared_from_this<Distribution> {
 public:
  explicit Distribution(Box support) : support_(std::move(support)) {}
  Distribution(const Distribution&) = delete;
  Distribution& operator=(const Distribution&) = delete;
  virtual ~Distribution() = default;

  std::size_t dimension() const { return support_.size(); }
  /// The least closed box that holds all the mass.
  const Box& support() const { return support_; }
  /// Null unless the law is discrete.
  virtual const Atoms* atoms() const { return nullptr; }
  /// Empty unless the law is a normal or a mixture of normals.
  virtual std::vector<Gaussian> gaussians() const { return {}; }
  /// Empty unless the law is a product of densities.
  virtual std::span<const DistributionPtr> factors() const { return {}; }
  /// The least weight of a component, if the law has a mixture of densities in it; otherwise 1.
  virtual double rarest_component() const { return 1; }

  /// It keeps its digits where the density itself is beyond the range of doubles.
  virtual double log_density(Point x) const = 0;
  double density(Point x) const { return std::exp(log_density(x)); }
  /// The probability of a closed box, with its relative accuracy kept far into a tail.
  virtual double mass(BoxView box) const = 0;
  /// Whether that probability is truly positive, even if it underflows.
  virtual bool has_mass_in(BoxView box) const;
  /// Fills `points` with independent draws, one point after another.
  virtual void sample(RandomEngine& engine, std::span<double> points) const = 0;

  /// Whether ∫f^order over the box is infinite, by a heavy tail or a pole. No quadrature can tell
  /// that of a part whose weight is small.
  virtual bool power_diverges(double /*order*/, BoxView /*box*/) const { return false; }
  /// In nats; order 1 is Shannon's. By default from a checked quadrature.
  virtual double renyi(double order) const;
  double entropy() const { return renyi(1); }
  double tsallis(double order) const;

  /// The infimum of the density on a bounded box. By default from a search between the knots.
  virtual double least_density(BoxView box) const;
  /// Where the density peaks, bends or jumps along the next axis, given the `earlier` coordinates.
  virtual std::vector<double> knots(Point earlier) const = 0;
  /// The law given that the point is in `box`, where it has mass.
  virtual DistributionPtr truncated(BoxView box) const;

 private:
  Box support_;
};

/// A family of laws. Add one with a Registry<DistributionKind>::Add in a file of its own.
struct DistributionKind {
  Description about;
  std::function<DistributionPtr(Arguments&)> make;

  static constexpr std::string_view kind = "distribution";
  static std::vector<Parameter> common_parameters();
};

/// A law with the normal form of its settings, which keys and random streams are named by.
struct NamedLaw {
  DistributionPtr law;
  std::string identity;
};

NamedLaw read_distribution(const Node& node);

/// Reads a list of laws, and remembers them in `arguments`.
std::vector<DistributionPtr> read_distributions(Arguments& arguments, const std::string& name);

}  // namespace entrosim
