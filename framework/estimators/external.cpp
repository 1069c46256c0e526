#include "estimators/external.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace entrosim {
namespace {

/// The functions on loan, by identity.
struct Loans {
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<const ExternalFunction::Code>> calls;
};

Loans& loans() {
  static Loans all;
  return all;
}

class External final : public BatchEstimator {
 public:
  explicit External(Arguments& arguments) : order_(arguments.number("order", positive)) {
    for (const char* name : {"function", "source", "version"})
      arguments.remember(name, arguments.node(name).word());
    identity_ = arguments.identity();
  }

  double order() const override { return order_; }
  bool needs_density() const override { return false; }
  double cost() const override { return 200; }
  Buffers buffers(double d) const override { return {{"batch", 8 * d}, {identity_, 16 * d}}; }

  bool available() const override {
    const std::scoped_lock lock(loans().mutex);
    return loans().calls.contains(identity_);
  }

  void estimate_all(const PointSet& samples, std::size_t n,
                    std::span<double> estimates) const override {
    code()->call(samples, n, estimates);
  }

  /// Two calls tell whether it is random, and if so a few more tell how much.
  Probe probe(const PointSet& samples, std::size_t n) const override {
    constexpr std::size_t enough_differences = 8;
    Probe found{std::vector<double>(samples.size() / n)};
    std::vector<double> again = found.values;
    estimate_all(samples, n, found.values);
    for (std::size_t seen = 0; seen < enough_differences && (seen == 0 || found.noise > 0);
         seen += again.size()) {
      estimate_all(samples, n, again);
      found.noise = std::max(found.noise, largest_difference(found.values, again));
    }
    if (found.noise > 0) found.settings = static_cast<double>(digest(code()->settings()) >> 11);
    return found;
  }

 private:
  std::shared_ptr<const ExternalFunction::Code> code() const {
    const std::scoped_lock lock(loans().mutex);
    const auto found = loans().calls.find(identity_);
    if (found == loans().calls.end())
      throw InputError("it is written in Python, so only entrosim.run there can call it");
    return found->second;
  }

  double order_;
  std::string identity_;
};

const Registry<Method>::Add external_method(
    {{"external",
      "a function of your own; entrosim.run in Python fills this in",
      {{"function", "", "its name"},
       {"version", "none", "as its author declares it"},
       {"source", "", "a digest of its code"},
       {"order", "1", "of the Renyi entropy that it estimates"}}},
     [](Arguments& arguments) { return std::make_shared<External>(arguments); }});

}  // namespace

ExternalFunction::ExternalFunction(Description description, Code code)
    : description_(std::move(description)), identity_(read_estimator(settings(), 1, 1).identity) {
  const std::scoped_lock lock(loans().mutex);
  if (!loans().calls.emplace(identity_, std::make_shared<const Code>(std::move(code))).second) {
    throw InputError(fmt::format(
        "another run is using an estimator named '{}'; wait for it, or use another name",
        description_.name));
  }
}

ExternalFunction::~ExternalFunction() {
  const std::scoped_lock lock(loans().mutex);
  loans().calls.erase(identity_);
}

Node ExternalFunction::settings() const {
  const Location where = Location::in(fmt::format("the estimator '{}'", description_.name));
  Node node = Node::map("estimators", where);
  for (const auto& [key, value] : std::initializer_list<std::pair<const char*, std::string>>{
           {"type", "external"},
           {"name", description_.name},
           {"function", description_.name},
           {"version", description_.version.empty() ? "none" : description_.version},
           {"source", description_.source},
           {"order", number_text(description_.order)}}) {
    node.put(Node::scalar(key, value, where));
  }
  return node;
}

void ExternalFunction::add_to(Node& config) const {
  const auto append = [&](Node& owner) {
    const Node* present = owner.find("estimators");
    Node list = Node::list("estimators", owner.where);
    if (present) list.children = present->is_list() ? present->children : std::vector{*present};
    std::erase_if(list.children, [&](const Node& item) {
      const Node* function = item.find("function");
      return (function ? *function : item).text == description_.name &&
             !Registry<Method>::all().contains(item.text);
    });
    list.children.push_back(settings());
    owner.put(std::move(list));
  };
  if (!config.is_map()) return;  // reported when the config is read
  append(config);
  if (Node* cases = config.find("cases")) {
    for (Node& own : cases->children) {
      if (own.find("estimators")) append(own);
    }
  }
}

std::function<bool(const std::string&)> ExternalFunction::supersedes() const {
  return [own = description_, identity = identity_](const std::string& part) {
    const std::size_t start = part.find(fmt::format("external(function={}, order=", own.name));
    if (start == std::string::npos) return false;
    if (own.version.empty()) return true;
    if (part.compare(start, identity.size(), identity) == 0) return false;
    if (!std::string_view(part)
             .substr(part.find(", version=", start))
             .starts_with(fmt::format(", version={})", own.version)))
      return true;
    fail_changed_estimator(part.substr(start));
  };
}

std::string supplied_estimator_in(const std::string& part) {
  const std::string name = split(split(part, "external(function=").at(1), ", order=")[0];
  return fmt::format("the estimator '{}'", name);
}

void fail_changed_estimator(const std::string& part) {
  throw InputError(fmt::format(
      "{} has changed since its stored work was done, but its version has not; give it a new "
      "version to redo that work, or undo the change",
      supplied_estimator_in(part)));
}

}  // namespace entrosim
