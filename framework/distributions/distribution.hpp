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
using Law = std::shared_ptr<const Distribution>;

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

  [[nodiscard]] std::size_t dimension() const { return support_.size(); }
  /// The least closed box that holds all the mass.
  [[nodiscard]] const Box& support() const { return support_; }
  /// Null unless the law is discrete.
  [[nodiscard]] virtual const Atoms* atoms() const { return nullptr; }
  /// Empty unless the law is a normal or a mixture of normals.
  [[nodiscard]] virtual std::vector<Gaussian> gaussians() const { return {}; }
  /// Empty unless the law is a product of densities.
  [[nodiscard]] virtual std::span<const Law> factors() const { return {}; }
  /// The least weight of a component, if the law has a mixture of densities in it; otherwise 1.
  [[nodiscard]] virtual double rarest_component() const { return 1; }

  /// It keeps its digits where the density itself is beyond the range of doubles.
  [[nodiscard]] virtual double log_density(Point x) const = 0;
  [[nodiscard]] double density(Point x) const { return std::exp(log_density(x)); }
  /// The probability of a closed box, with its relative accuracy kept far into a tail.
  [[nodiscard]] virtual double mass(BoxView box) const = 0;
  /// Whether that probability is truly positive, even if it underflows.
  [[nodiscard]] virtual bool charges(BoxView box) const;
  /// Fills `points` with independent draws, one point after another.
  virtual void sample(RandomEngine& engine, std::span<double> points) const = 0;

  /// Whether ∫f^order over the box is infinite, by a heavy tail or a pole. No quadrature can tell
  /// that of a part whose weight is small.
  [[nodiscard]] virtual bool power_diverges(double /*order*/, BoxView /*box*/) const {
    return false;
  }
  /// In nats; order 1 is Shannon's. By default from a checked quadrature.
  [[nodiscard]] virtual double renyi(double order) const;
  [[nodiscard]] double entropy() const { return renyi(1); }
  [[nodiscard]] double tsallis(double order) const;

  /// The infimum of the density on a bounded box. By default from a search between the knots.
  [[nodiscard]] virtual double least_density(BoxView box) const;
  /// Where the density peaks, bends or jumps along the next axis, given the `earlier` coordinates.
  [[nodiscard]] virtual std::vector<double> knots(Point earlier) const = 0;
  /// The law given that the point is in `box`, which it charges.
  [[nodiscard]] virtual Law truncated(BoxView box) const;

 private:
  Box support_;
};

/// A family of laws. Add one with a Registry<Family>::Add in a file of its own.
struct Family {
  Description about;
  std::function<Law(Arguments&)> make;

  static constexpr std::string_view kind = "distribution";
  static std::vector<Parameter> common_parameters();
};

/// A law with the normal form of its settings, which keys and random streams are named by.
struct NamedLaw {
  Law law;
  std::string identity;
};

NamedLaw read_distribution(const Node& node);

/// Reads a list of laws, and remembers them in `arguments`.
std::vector<Law> read_distributions(Arguments& arguments, const std::string& name);

}  // namespace entrosim
