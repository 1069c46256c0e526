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
  [[nodiscard]] virtual double order() const { return 1; }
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

NamedEstimator read_estimator(const Node& node, const Variables& variables);

/// The label of each estimator of a list in the results: its `name`, or else its type with the
/// parameters that tell it from others of that type, as in knn(k=3).
std::vector<std::string> estimator_labels(const Node& list);

}  // namespace entrosim
