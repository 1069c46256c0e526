#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/numbers.hpp"

namespace entrosim {

/// Numbers distinct labels from 0, in order of first appearance.
class LabelIndex {
 public:
  /// As a Column holds it.
  double index_of(const std::string& label) {
    const auto [entry, is_new] = indices_.try_emplace(label, as_real(labels_.size()));
    if (is_new) labels_.push_back(label);
    return entry->second;
  }

  const std::vector<std::string>& labels() const { return labels_; }
  std::vector<std::string> take() { return std::exchange(*this, {}).labels_; }

 private:
  std::unordered_map<std::string, double> indices_;
  std::vector<std::string> labels_;
};

}  // namespace entrosim
