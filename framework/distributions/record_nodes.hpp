#pragma once

#include "config/values.hpp"
#include "core/text.hpp"

/// Writing and reading the entries that entrosim itself adds to a config.
namespace entrosim {

inline void put_text(Node& map, const std::string& key, std::string text) {
  map.put(Node::scalar(key, std::move(text), {}));
}

inline void put_texts(Node& map, const std::string& key, std::span<const std::string> texts) {
  map.put(Node::list(key, {})).children =
      mapped(texts, [&](const std::string& text) { return Node::scalar(key, text, {}); });
}

inline const Node& recorded(const Node& map, std::string_view key) {
  if (const Node* entry = map.find(key)) return *entry;
  map.fail("this record lacks '" + std::string(key) +
           "'; entrosim writes it, so restore it or remove it whole");
}

/// Those of a list that is left out when it is empty.
inline std::span<const Node> recorded_items(const Node& map, std::string_view key) {
  return map.find(key) ? map.find(key)->items() : std::span<const Node>();
}

}  // namespace entrosim
