#pragma once

#include "config/arguments.hpp"
#include "distributions/distribution.hpp"
#include "random/alias.hpp"

namespace entrosim {

/// The laws of a mixture, without those of weight 0.
class Components {
 public:
  /// Throws ValueError unless the laws have one dimension, and a weight each, which sum to 1.
  Components(const std::vector<DistributionPtr>& laws, const std::vector<double>& weights);
  /// The laws and their weights.
  static std::pair<std::vector<DistributionPtr>, std::vector<double>> read(Arguments& arguments);
  static std::vector<Parameter> parameters();

  std::size_t size() const { return laws_.size(); }
  std::size_t dimension() const { return laws_[0]->dimension(); }
  const std::vector<DistributionPtr>& laws() const { return laws_; }
  const std::vector<double>& weights() const { return weights_; }
  /// The place of each among those that were given, from 1.
  const std::vector<double>& numbers() const { return numbers_; }
  /// The least weight, of these and of any components within them.
  double rarest() const;

  /// Draws each point from a component picked by its weight; if `labelled`, the component's number
  /// comes before each point.
  void sample(RandomEngine& engine, std::span<double> points, bool labelled = false) const;

 private:
  std::vector<DistributionPtr> laws_;
  std::vector<double> weights_;
  std::vector<double> numbers_;
  std::optional<AliasTable> choice_;
};

/// Null unless it is a `labelled` law of densities.
const Components* components_by_label(const Sampler& law);

}  // namespace entrosim
