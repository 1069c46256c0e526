#pragma once

#include <map>

#include "estimands/question.hpp"
#include "estimators/estimator.hpp"
#include "estimators/estimator_labels.hpp"

/// From the setting `estimators` to objects, for one shape of sample.
namespace entrosim {

/// Whether an estimator of any subject has that name.
bool names_an_estimator(const std::string& name);

/// The description of the estimator that a node names, among those of that subject. For a mutual
/// information, those are also the estimators of an entropy from counts.
const Description& describe_estimator(const Node& node, Subject subject = Subject::entropy);

/// As it is named, with no bins. Refuses a shape that it cannot take.
Named<Estimator> read_estimator(const Node& node, SampleShape shape, const Question& question = {});

/// Where the samples come from.
struct SampleSource {
  SampleShape shape;
  bool discrete;
  const Distribution* law = nullptr;  // null for a user's data
  const Node* partition = nullptr;    // for estimators of counts that have none of their own
  Question question{};
  bool simulated = false;      // tells a law that can only be drawn from apart from a user's data
  std::string besides_bins{};  // any other way out for a comparison of counts that lacks them
};

/// Makes estimators ready for samples: one of counts comes with its bins, which are shared where
/// they are equal.
class EstimatorReader {
 public:
  explicit EstimatorReader(SampleSource source) : source_(std::move(source)) {}
  Named<Estimator> operator()(const Node& node);

 private:
  Named<Estimator> with_bins(Named<Estimator> named, const Node* partition);

  SampleSource source_;
  std::map<std::string, BinningPtr> bins_;
};

/// Throws ValueError if the estimator is not for this kind of points. `remedy` is any other way out
/// for one that lacks bins.
void require_suited(const Estimator& estimator, const std::string& name, bool discrete,
                    const std::string& remedy = "");

}  // namespace entrosim
