#include "config/registry.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace entrosim {

const Node& type_of(const Node& component, std::string_view kind) {
  const Node* type = component.is_scalar() ? &component : component.find("type");
  if (!type || !type->is_scalar()) {
    component.fail(
        fmt::format("the {} has no type; write NAME or {{type: NAME, ...}}, with a name "
                    "from 'entrosim list'",
                    kind));
  }
  return *type;
}

void fail_unknown(const Node& type, std::string_view kind, std::span<const std::string> known) {
  const std::size_t bracket = type.text.find('(');
  type.fail(fmt::format("unknown {} '{}'; {}", kind, type.text,
                        bracket == std::string::npos
                            ? suggestion(type.text, known)
                            : fmt::format("write parameters as {{type: {}, NAME: VALUE}}",
                                          type.text.substr(0, bracket))));
}

}  // namespace entrosim
