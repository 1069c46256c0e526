#pragma once

#include <memory>
#include <string>
#include <vector>

#include "config/registry.hpp"
#include "distributions/distribution.hpp"

namespace entrosim {

/// An estimator is immutable and thread-safe. Derive from CountEstimator or PointEstimator.
class Estimator {
 public:
  Estimator() = default;
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;
  virtual ~Estimator() = default;

  /// The order of the Rényi entropy that it estimates; 1 is Shannon's.
  virtual double order() const { return 1; }
  /// What it estimates, in words, and its value for a law. By default that entropy.
  virtual std::string target() const;
  virtual double truth(const Distribution& law) const { return law.renyi(order()); }
  /// Whether the target is a logarithm, and so is in nats or bits.
  virtual bool has_units() const { return true; }
};

/// A kind of estimator. Add one with a Registry<Method>::Add in a file of its own.
struct Method {
  Description about;
  std::function<std::shared_ptr<const Estimator>(Arguments&)> make;

  static constexpr std::string_view kind = "estimator";
  static std::vector<Parameter> common_parameters();
};

struct NamedEstimator {
  std::shared_ptr<const Estimator> estimator;
  std::string identity;  // the normal form of its settings, which its stored work is keyed by
};

/// n and d, for formulas in settings.
Variables size_variables(std::int64_t n, std::size_t dimension);

/// Makes an estimator for samples of n points in d dimensions; it refuses sizes that it cannot
/// take.
NamedEstimator read_estimator(const Node& node, std::int64_t n, std::size_t dimension);

/// The label of each estimator of a list in the results: its `name`, or else its type with the
/// parameters that tell it from others of that type, as in knn(k=3).
std::vector<std::string> estimator_labels(const Node& list);

}  // namespace entrosim
