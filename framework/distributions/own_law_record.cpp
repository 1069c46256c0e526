#include <fmt/format.h>

#include "core/limits.hpp"
#include "distributions/own_law.hpp"
#include "distributions/record_nodes.hpp"
#include "geometry/partition.hpp"
#include "statistics/estimates.hpp"

// What a result's config keeps of a supplied law.
namespace entrosim {
namespace {

constexpr const char* no_version = "none";

SuppliedLaw recorded_law(const Node& record) {
  SuppliedLaw law;
  law.version = recorded(record, "version").word();
  law.dimension =
      static_cast<std::size_t>(read_integer(recorded(record, "dimension"), 1, limit::dimension));
  law.discrete = record.find("discrete") != nullptr;
  if (const Node* labels = record.find("labels")) {
    law.labels.resize(law.dimension);
    for (const Node& axis : labels->items())
      law.labels[static_cast<std::size_t>(read_integer(axis, 1, std::ssize(law.labels)) - 1)] =
          true;
  }
  if (const Node* support = record.find("support"))
    law.support = read_box(*support, 1, Allowed::with_infinities());
  if (const Node* points = record.find("points"))
    law.atoms = {read_numbers(*points), read_numbers(recorded(record, "probabilities"))};
  return law;
}

double recorded_number(const Node& entry, const char* key) {
  return entry.find(key) ? read_number(*entry.find(key)) : 0;
}

Estimate recorded_estimate(const Node& entry) {
  return with_error({read_number(recorded(entry, "nats"), Allowed::with_infinities())},
                    recorded_number(entry, "se"));
}

void put_estimate(Node& entry, const Estimate& estimate) {
  put_text(entry, "nats", number_text(estimate.value));
  if (estimate.se > 0) put_text(entry, "se", number_text(estimate.se));
}

}  // namespace

OwnLaw::OwnLaw(const Node& record)
    : Sampler(recorded_law(record).dimension),
      label_(recorded(record, "law").word()),
      law_(recorded_law(record)) {
  record.locate([&] { list_atoms(); });
  set_key(identity());
  for (const Node& entry : recorded_items(record, "entropies")) {
    entropies_[{recorded_number(entry, "order"), recorded_number(entry, "se_at_most")}] =
        recorded_estimate(entry);
  }
  for (const Node& entry : recorded_items(record, "truths"))
    truths_[recorded(entry, "of").word()] = recorded_estimate(entry);
}

Node OwnLaw::record() const {
  Node record = Node::map("laws", {});
  put_text(record, "law", label_);
  put_text(record, "version", law_.version.empty() ? no_version : law_.version);
  put_text(record, "dimension", std::to_string(dimension()));
  if (law_.discrete) put_text(record, "discrete", "true");
  std::vector<std::string> labels;
  for (std::size_t axis = 0; axis < law_.labels.size(); ++axis) {
    if (law_.labels[axis]) labels.push_back(std::to_string(axis + 1));
  }
  if (!labels.empty()) put_texts(record, "labels", labels);
  for (const Interval side : law_.support)
    put_texts(record, "support", mapped(std::array{side.low, side.high}, number_text));
  if (table_) {
    put_texts(record, "points", mapped(law_.atoms.points, number_text));
    put_texts(record, "probabilities", mapped(law_.atoms.probabilities, number_text));
  }
  const std::scoped_lock lock(finding_);
  Node entropies = Node::list("entropies", {});
  for (const auto& [asked, entropy] : entropies_) {
    Node& entry = entropies.children.emplace_back(Node::map("entropies", {}));
    put_text(entry, "order", number_text(asked.first));
    put_estimate(entry, entropy);
    if (asked.second > 0) put_text(entry, "se_at_most", number_text(asked.second));
  }
  if (!entropies_.empty()) record.put(std::move(entropies));
  Node truths = Node::list("truths", {});
  for (const auto& [name, truth] : truths_) {
    Node& entry = truths.children.emplace_back(Node::map("truths", {}));
    put_text(entry, "of", name);
    put_estimate(entry, truth);
  }
  if (!truths_.empty()) record.put(std::move(truths));
  return record;
}

std::string OwnLaw::identity() const {
  return fmt::format("external({}, version={})", label_,
                     law_.version.empty() ? no_version : law_.version);
}

}  // namespace entrosim
