#pragma once

#include <optional>
#include <string>

#include "config/node.hpp"

namespace entrosim {

/// Sets the value at a dotted path under `root`, or removes it if `value` is empty. A number in the
/// path indexes a list from 0. `asked` is where the change was typed.
void set_path(Node& root, const std::string& path, const std::optional<Node>& value,
              const Location& asked);

/// Applies one `--set KEY=VALUE` to a config.
void apply_override(Node& config, const std::string& assignment);

}  // namespace entrosim
