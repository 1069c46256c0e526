#pragma once

#include "distributions/distribution.hpp"
#include "estimators/estimator.hpp"

/// From the setting `estimators` to objects, for one shape of sample.
namespace entrosim {

/// As it is named, with no bins. Refuses a shape that it cannot take.
Named<Estimator> read_estimator(const Node& node, SampleShape shape);

/// Where the samples come from.
struct SampleSource {
  SampleShape shape;
  bool discrete;
  const Distribution* law = nullptr;  // null for a user's data
  const Node* partition = nullptr;    // for estimators of counts that have none of their own
};

/// Each of a list, ready for samples: one of counts comes with its bins, which are shared where
/// they are equal.
std::vector<Named<Estimator>> read_estimators(const Node& list, const SampleSource& source);

/// Throws ValueError if the estimator is not for this kind of points. `remedy` is any other way out
/// for one that lacks bins.
void require_suited(const Estimator& estimator, const std::string& name, bool discrete,
                    const std::string& remedy = "");

/// The label of each estimator of a list in the results: its `name`, or else its type with the
/// parameters that tell it from others of that type, as in knn(k=3).
std::vector<std::string> estimator_labels(const Node& list);

}  // namespace entrosim
