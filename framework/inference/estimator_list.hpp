#pragma once

#include <map>
#include <mutex>

#include "inference/compared_data.hpp"
#include "inference/data_estimate.hpp"

namespace entrosim {

/// {type: NAME} for NAME, so that it can be given parameters.
Node as_map(const Node& estimator);

/// That for the entropy of labels or counts, or else of measurements.
const Question& question_of_entropy(bool discrete);

/// The estimator that suits the kinds of the columns.
std::string default_estimator(const ComparedData& data);

/// The list as `estimate` reads it for that question, with the `rescale` that suits data.
Node with_defaults_for(const Question& question, const Node& estimators);

/// Makes one of that list for data of that shape. Throws InputError if it is not for them.
Named<Estimator> read_for_data(const Node& node, const Question& question, SampleShape shape,
                               const OptionNames& names);

/// The estimators that a user lists for data, each built once for a question and a size. Any number
/// of threads may share it.
class EstimatorList {
 public:
  /// As a config would give them. An empty list stands for the estimator that suits each sample.
  EstimatorList(Node estimators, OptionNames names)
      : given_(std::move(estimators)), names_(std::move(names)) {}

  bool is_default() const { return given_.is_list() && given_.children.empty(); }
  /// With the defaults for such data. They are valid as long as this list. Throws InputError.
  /// `by_nsb` is for the default, on a sample that `calls_for_nsb`.
  std::vector<Requested> for_entropy(bool discrete, std::size_t dimension,
                                     bool by_nsb = false) const;
  /// Likewise, but they can build estimators only as long as the data last.
  std::vector<Requested> for_comparison(const ComparedData& data) const;
  /// With labels alone, for data that were refused before an estimator could be chosen.
  std::vector<Requested> unchosen(Subject answered_by) const;

 private:
  std::vector<Requested> requested(const Question& question, std::size_t dimension,
                                   const std::string& by_default) const;
  EstimatorPtr built(const Node& node, const Question& asked, std::size_t dimension, std::size_t n,
                     std::size_t m) const;

  struct Entry {
    Node list;
    std::vector<std::string> labels;
  };
  /// The estimator; the sizes of the samples, the points and the blocks x and y; the labels; the
  /// law.
  using Key = std::tuple<const Node*, std::array<std::size_t, 5>, std::vector<bool>, std::string>;

  Node given_;
  OptionNames names_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<Subject, std::string>, Entry> entries_;  // with the default's name
  mutable std::map<Key, EstimatorPtr> built_;
};

}  // namespace entrosim
