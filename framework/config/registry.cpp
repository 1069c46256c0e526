#include "config/registry.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

namespace entrosim {

const Node& type_of(const Node& component, std::string_view kind) {
  const Node* type = component.is_scalar() ? &component : component.find("type");
  if (!type || !type->is_scalar()) {
    component.fail(fmt::format(
        "the {} has no type; write NAME or {{type: NAME, ...}}, with a name from 'entrosim list'",
        kind));
  }
  return *type;
}

// A line of help may name it, as that of student_t names Cauchy. The shortest is the most about it.
std::string nearest_component(const std::string& typed, std::span<const Description> known) {
  const Description* mentions = nullptr;
  for (const Description& about : known) {
    const bool named = typed.size() > 3 && (boost::icontains(about.help, " " + typed + " ") ||
                                            boost::icontains(about.help, typed + "'s"));
    if (named && (!mentions || about.help.size() < mentions->help.size())) mentions = &about;
  }
  return mentions ? fmt::format("did you mean '{}' ({})?", mentions->name, mentions->help)
                  : suggestion(typed, mapped(known, &Description::name));
}

void fail_unknown(const Node& type, std::string_view kind, std::span<const Description> known) {
  const std::size_t bracket = type.text.find('(');
  type.fail(fmt::format("unknown {} '{}'; {}", kind, type.text,
                        bracket == std::string::npos
                            ? nearest_component(type.text, known)
                            : fmt::format("write parameters as {{type: {}, NAME: VALUE}}",
                                          type.text.substr(0, bracket))));
}

}  // namespace entrosim
