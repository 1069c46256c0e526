#pragma once

#include <string>

#include "config/node.hpp"

namespace entrosim {

/// Parses one YAML document. Refuses what yaml-cpp lets pass: duplicate keys, keys without a value,
/// second documents, text that is not UTF-8, and aliases that blow up.
Node parse_yaml(const std::string& text, const std::string& source);

/// Parses a value typed on the command line; errors name `source` and no line.
Node parse_yaml_value(const std::string& text, const std::string& source);

Node load_yaml(const std::string& path);

/// A document that parses back to the same tree.
std::string yaml_text(const Node& node);

/// The same on one line.
std::string yaml_line(const Node& node);

}  // namespace entrosim
