#include "inference/estimator_list.hpp"

#include <fmt/format.h>

#include "estimators/read_estimators.hpp"

namespace entrosim {
namespace {

bool is_of_labels(const Question& question) {
  return !question.labels.empty() && !contains(question.labels, false);
}

}  // namespace

Node as_map(const Node& estimator) {
  if (!estimator.is_scalar()) return estimator;
  Node map = Node::map(estimator.key, estimator.where);
  map.put(Node::scalar("type", estimator.text, estimator.where));
  return map;
}

const Question& question_of_entropy(bool discrete) {
  static const Question of_labels{.labels = {true}}, of_measurements;
  return discrete ? of_labels : of_measurements;
}

std::string default_estimator(const ComparedData& data) {
  if (data.question.subject == Subject::divergence) return data.numbers() ? "knn" : "plugin";
  if (!data.numbers()) return "chao_wang_jost";
  if (data.has_atoms()) return "mixed_ksg";
  const AxisBlocks& blocks = data.question.blocks;
  const bool numbers_are_one_block =
      data.numeric_axes() == blocks.x || data.numeric_axes() == blocks.y;
  if (blocks.given.empty() && numbers_are_one_block) return "ross";
  const bool x_or_y_has_labels =
      !data.label_axes().empty() && data.label_axes()[0] < blocks.x.size() + blocks.y.size();
  return x_or_y_has_labels ? "mixed_ksg" : "ksg";
}

Node with_defaults_for(const Question& question, const Node& estimators) {
  Node list = with_each_value(estimators);
  const Subject subject = question.answered_by();
  if (subject == Subject::mutual_information) return list;
  const bool of_entropy = subject == Subject::entropy;
  for (Node& node : list.children) {
    const Description& kind =
        of_entropy ? Registry<Method>::find(node).about : describe_estimator(node, subject);
    if (node.find("rescale") || !find_by(kind.parameters, &Parameter::name, "rescale")) continue;
    node = as_map(node);
    node.put(Node::scalar("rescale", of_entropy ? "auto" : "standardise", node.where));
  }
  return list;
}

Named<Estimator> read_for_data(const Node& node, const Question& question, SampleShape shape,
                               const OptionNames& names) {
  const bool discrete = is_of_labels(question);
  const std::string& name = type_of(node, Method::kind).text;
  if (name == "ross" && question.subject == Subject::mutual_information &&
      !contains(question.labels, true)) {
    node.fail(
        "'ross' is for labels against numbers, and these columns are all numbers; name the labels, "
        "as in " +
        naming(names, "discrete", {"y"}) + ", or use ksg");
  }
  return node.locate([&] {
    if (question.subject != Subject::entropy) {
      const std::string remedy =
          ", or give " + names.flag("discrete") + " if the numbers are labels";
      return EstimatorReader(
          {.shape = shape, .discrete = discrete, .question = question, .besides_bins = remedy})(
          node);
    }
    Named<Estimator> estimator = EstimatorReader({shape, discrete})(node);
    if (!discrete) {
      require_suited(*estimator, name, false,
                     fmt::format(", or give {} if the numbers say how often each symbol was "
                                 "seen, or {} if they are labels",
                                 names.flag("counts"), names.flag("discrete")));
    }
    return estimator;
  });
}

std::vector<Requested> EstimatorList::for_entropy(bool discrete, std::size_t dimension,
                                                  bool by_nsb) const {
  return requested(question_of_entropy(discrete), dimension,
                   by_nsb     ? "nsb"
                   : discrete ? "chao_wang_jost"
                              : "knn");
}

std::vector<Requested> EstimatorList::for_comparison(const ComparedData& data) const {
  return requested(data.question, data.dimension(), default_estimator(data));
}

std::vector<Requested> EstimatorList::unchosen(Subject answered_by) const {
  if (is_default()) return {Requested{.label = "estimate"}};
  return mapped(estimator_labels(with_each_value(given_), answered_by),
                [](const std::string& label) { return Requested{.label = label}; });
}

std::vector<Requested> EstimatorList::requested(const Question& question, std::size_t dimension,
                                                const std::string& by_default) const {
  const std::scoped_lock lock(mutex_);
  const std::pair key(question.answered_by(), is_default() ? by_default : "");
  auto entry = entries_.find(key);
  if (entry == entries_.end()) {
    Node list = with_defaults_for(
        question, is_default() ? Node::scalar("estimators", by_default, {}) : given_);
    std::vector<std::string> labels = estimator_labels(list, key.first);
    entry = entries_.emplace(key, Entry{std::move(list), std::move(labels)}).first;
  }
  std::vector<Requested> all;
  for (const Node& node : entry->second.list.children) {
    const auto for_sizes = [this, &node, &question, dimension](std::size_t n, std::size_t m) {
      return built(node, question, dimension, n, m);
    };
    all.push_back({for_sizes, entry->second.labels[all.size()], &node});
  }
  return all;
}

EstimatorPtr EstimatorList::built(const Node& node, const Question& asked, std::size_t dimension,
                                  std::size_t n, std::size_t m) const {
  // Groups may come in any number of sizes, and an estimator on points may hold large tables.
  const std::size_t most_kept = is_of_labels(asked) ? 1024 : 64;
  Key key(&node, {n, m, dimension, asked.blocks.x.size(), asked.blocks.y.size()}, asked.labels,
          asked.reference.identity);
  const std::scoped_lock lock(mutex_);
  if (const auto known = built_.find(key); known != built_.end()) return known->second;
  if (built_.size() >= most_kept) built_.clear();
  Question question = asked;
  question.m = static_cast<std::int64_t>(m);
  const EstimatorPtr estimator =
      read_for_data(node, question, {static_cast<std::int64_t>(n), dimension}, names_).object;
  return built_[std::move(key)] = estimator;
}

}  // namespace entrosim
