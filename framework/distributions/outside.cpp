#include "distributions/outside.hpp"

#include <fmt/format.h>

#include "core/limits.hpp"
#include "distributions/record_nodes.hpp"

namespace entrosim {
namespace {

constexpr const char* counts_section = "recorded_counts";
constexpr const char* laws_section = "recorded_distributions";

std::int64_t values_in(const Node& node) {
  std::int64_t values = node.is_map() ? 1 + std::ssize(node.children) : 1;  // keys count too
  for (const Node& child : node.children) values += values_in(child);
  return values;
}

}  // namespace

CountFiles::CountFiles(const Node* record) {
  if (!record) return;
  for (const Node& entry : record->items()) {
    const Node* column = entry.find("column");
    Frequencies& frequencies =
        recorded_[{recorded(entry, "file").word(), column ? column->word() : ""}];
    for (const Node& symbols : recorded(entry, "symbols_by_count").children) {
      const Node count = Node::scalar("count", symbols.key, symbols.key_where);
      frequencies[read_integer(count, 0, limit::sample_size)] =
          read_integer(symbols, 0, limit::sample_size);
    }
  }
}

Frequencies CountFiles::at(const Node& file, const std::string& column) {
  const std::scoped_lock lock(reading_);
  const std::pair key(file.text, column);
  if (used_.contains(key)) return used_[key];
  if (!recorded_.contains(key) && !read)
    file.fail("the counts of this file are not in the config; give them as a list");
  Frequencies found = recorded_.contains(key) ? recorded_[key] : read(file, column);
  return used_[key] = std::move(found);
}

Node CountFiles::record() const {
  const std::scoped_lock lock(reading_);
  Node list = Node::list("", {});
  for (const auto& [key, frequencies] : used_) {
    Node& entry = list.children.emplace_back(Node::map("file", {}));
    put_text(entry, "file", key.first);
    if (!key.second.empty()) put_text(entry, "column", key.second);
    Node& table = entry.put(Node::map("symbols_by_count", {}));
    for (const auto& [count, symbols] : frequencies)
      table.children.push_back(Node::scalar(std::to_string(count), std::to_string(symbols), {}));
  }
  return list;
}

OwnLaws::OwnLaws(const Node* record) {
  if (!record) return;
  for (const Node& entry : record->children) {
    Family family{{entry.key, mapped(recorded_items(entry, "parameters"), &Node::word), nullptr}};
    for (const Node& own : recorded(entry, "laws").items()) {
      const auto law = std::make_shared<const OwnLaw>(own);
      family.recorded[law->label()] = law;
    }
    families_.insert_or_assign(entry.key, std::move(family));
  }
}

void OwnLaws::supply(SuppliedDistribution distribution) {
  const std::string name = distribution.name;
  families_.insert_or_assign(name, Family{std::move(distribution)});
}

std::shared_ptr<const OwnLaw> OwnLaws::at(const std::string& name, const Variables& given) {
  const auto settings = mapped(given, [](const Variables::value_type& own) {
    return own.first + "=" + number_text(own.second);
  });
  const std::string label =
      given.empty() ? name : fmt::format("{}({})", name, join(settings, ", "));
  const std::scoped_lock lock(making_);
  Family& family = families_.at(name);
  if (family.used.contains(label)) return family.used[label];
  if (family.recorded.contains(label)) return family.used[label] = family.recorded[label];
  if (!family.supplied.make) throw ValueError(only_python_draws(label));
  auto law = std::make_shared<const OwnLaw>(label, family.supplied.make(given));
  return family.used[label] = std::move(law);
}

std::vector<std::shared_ptr<const OwnLaw>> OwnLaws::used() const {
  const std::scoped_lock lock(making_);
  std::vector<std::shared_ptr<const OwnLaw>> all;
  for (const auto& [name, family] : families_) {
    for (const auto& [label, law] : family.used) all.push_back(law);
  }
  return all;
}

Node OwnLaws::record() const {
  const std::scoped_lock lock(making_);
  Node record = Node::map("", {});
  for (const auto& [name, family] : families_) {
    if (family.used.empty()) continue;
    Node& entry = record.put(Node::map(name, {}));
    if (!family.supplied.parameters.empty())
      put_texts(entry, "parameters", family.supplied.parameters);
    entry.put(Node::list("laws", {})).children =
        mapped(family.used, [](const ByLabel::value_type& own) { return own.second->record(); });
  }
  return record;
}

Outside::Outside(const Node& config)
    : count_files(config.find(counts_section)), own_laws(config.find(laws_section)) {}

std::shared_ptr<Outside> Outside::of(Node& config) {
  if (!config.supplied.has_value()) config.supplied = std::make_shared<Outside>(config);
  return std::any_cast<std::shared_ptr<Outside>>(config.supplied);
}

Outside* Outside::marking(const Node& node) {
  const auto* outside = std::any_cast<Outside*>(&node.supplied);
  return outside ? *outside : nullptr;
}

void Outside::mark(Node& node) {
  for (Node& child : node.children) mark(child);
  if (!node.is_scalar() || node.supplied.has_value()) return;
  const bool names_file =
      (node.key == "counts" || node.key.ends_with(".counts")) && !plain_number<double>(node.text);
  if (names_file || own_laws.has(node.text)) node.supplied = this;
}

Node Outside::settings(Node config) {
  for (const char* section : {counts_section, laws_section}) config.erase(section);
  mark(config);
  return config;
}

void Outside::record_in(Node& config) const {
  bool has_grown = false;
  const auto put = [&](const char* section, Node record) {
    config.erase(section);
    if (record.children.empty()) return;
    config.put(std::move(record)).key = section;
    has_grown = true;
  };
  put(counts_section, count_files.record());
  put(laws_section, own_laws.record());
  if (has_grown && values_in(config) > limit::config_values) {
    config.fail(fmt::format(
        "with the counts and tables of its laws, the config has more than {}; split the study",
        counted(limit::config_values, "value")));
  }
}

}  // namespace entrosim
